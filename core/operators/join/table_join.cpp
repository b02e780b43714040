// Two tables by their own keys.
#include "core/operators/join/join.h"
#include "core/operators/materialize.h"

namespace weir {
namespace {

struct TableJoinSide {
    Joiner joiner;
    bool isLeft;
    std::shared_ptr<const TableView> otherTable;

    void operator()(Context& context, const Record& record) const {
        if (!record.latest) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const auto [other, otherTime] = otherTable->find(context, record.key, kNever);
        if (other.isNull() && (!joiner.keepsUnmatched(isLeft) || (record.value.isNull() && record.oldValue.isNull()))) {
            context.stop(Cause::NoPartner, record);
            return;
        }
        const bool deleted = record.value.isNull() && (other.isNull() || !joiner.keepsUnmatched(!isLeft));
        context.forward({record.key, deleted ? Datum() : joiner.joinFrom(isLeft, context, record, record.value, other),
                         other.isNull() ? record.timestamp : std::max(record.timestamp, otherTime), record.headers,
                         record.origin});
    }
};

}  // namespace

void planTableTableJoin(NodePlanner& node, const Joiner& joiner) {
    const Edge& left = node.table(0);
    const Edge& right = node.table(1);
    node.coPartition({left, right});
    if (joiner.keepsUnmatched(true)) node.requestOldValues(left);
    if (joiner.keepsUnmatched(false)) node.requestOldValues(right);
    const Edge fromLeft = node.add(node.id() + "-join-this", left, processorOf(TableJoinSide{joiner, true, right.view}),
                                   right.viewStores);
    const Edge fromRight = node.add(node.id() + "-join-other", right,
                                    processorOf(TableJoinSide{joiner, false, left.view}), left.viewStores);

    const StoreId storeId = addTableStore(node, {left.formats.key, joiner.format});
    const auto write = [storeId](Context& context, const Record& record) {
        Store store = context.store(storeId);
        const std::string_view key = *record.key.bytes(context.arena());
        publish(context, store, key, record.value, store.spec().cached ? std::nullopt : store.get(key),
                record.timestamp, record);
    };
    node.output(node.asTable(node.addMerging(node.id(), {withValueFormat(fromLeft, joiner.format), fromRight},
                                             processorOf(write), {storeId}),
                             storeId));
}

}  // namespace weir
