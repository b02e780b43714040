// Two tables by their own keys.
#include "core/operators/join/join.h"
#include "core/operators/materialize.h"

namespace weir {
namespace {

struct TableJoinSide {
    Joiner joiner;
    bool isLeft;
    std::shared_ptr<const TableView> otherTable;
    StoreId results;

    void operator()(Context& context, const Record& record) const {
        if (!record.latest) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const auto [other, otherTime] = otherTable->find(context, record.key, kNever);
        if (!other.isNull()) otherTable->noteGlimpse(context, record.key);
        Arena& arena = context.arena();
        const auto standingResult = [&] {
            return context.store(results).read(*record.key.bytes(arena)).transform([](const StoredRow& row) {
                return row.value;
            });
        };
        const bool silent =
            other.isNull() && (!joiner.keepsUnmatched(isLeft) || (record.value.isNull() && record.oldValue.isNull()));
        // When both rows go between two flushes, neither update finds the other, and the result must still go.
        if (silent && !(record.value.isNull() && standingResult())) {
            context.stop(Cause::NoPartner, record);
            return;
        }
        const bool deleted = record.value.isNull() && (other.isNull() || !joiner.keepsUnmatched(!isLeft));
        const Datum result = deleted ? Datum() : joiner.joinFrom(isLeft, context, record, record.value, other);
        if (record.glimpse == Glimpse::Withdrawn && result.bytes(arena) == standingResult()) return;
        context.forward({record.key, result, other.isNull() ? record.timestamp : std::max(record.timestamp, otherTime),
                         record.headers, record.origin});
    }
};

}  // namespace

void planTableTableJoin(NodePlanner& node, const Joiner& joiner) {
    const Edge& left = node.table(0);
    const Edge& right = node.table(1);
    node.coPartition({left, right});
    if (joiner.keepsUnmatched(true)) node.requestOldValues(left);
    if (joiner.keepsUnmatched(false)) node.requestOldValues(right);
    const StoreId storeId = addTableStore(node, {left.formats.key, joiner.format});
    const auto addSide = [&](const char* name, bool isLeft, const Edge& own, const Edge& other) {
        return node.takingWithdrawals(node.add(
            node.id() + name, own, processorOf(TableJoinSide{joiner, isLeft, other.view, storeId}), other.viewStores));
    };
    const Edge fromLeft = addSide("-join-this", true, left, right),
               fromRight = addSide("-join-other", false, right, left);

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
