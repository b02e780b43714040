// Two streams, within a window.
#include "core/operators/join/join.h"
#include "core/operators/join/unmatched_records.h"

namespace weir {
namespace {

/// Joins first and stores afterwards, so that a stream joined with itself pairs each record once.
std::shared_ptr<const Processor> windowKeeper(StoreId storeId, ClockId sequence) {
    return processorOf([=](Context& context, const Record& record) {
        context.forward(record);
        if (record.key.isNull() || record.value.isNull()) return;
        Store store = context.store(storeId);
        const Formats& formats = store.spec().formats;
        store.put(store.windowKey(*record.key.bytesAs(formats.key, context.arena()), record.timestamp,
                                  context.nextSequence(sequence)),
                  record.value.bytesAs(formats.value, context.arena()), record.timestamp, record);
    });
}

struct StreamJoinSide {
    Joiner joiner;
    bool isLeft;
    Millis before;  ///< From this side's point of view.
    Millis after;
    Millis grace;
    StoreId ownStore;
    StoreId otherStore;
    ClockId streamTime;
    std::optional<UnmatchedRecords> unmatched;

    void operator()(Context& context, const Record& record) const {
        const Millis now = context.advance(streamTime, record.timestamp);
        if (record.value.isNull() || (record.key.isNull() && !joiner.keepsUnmatched(isLeft))) {
            context.stop(record.value.isNull() ? Cause::NullValue : Cause::NullKey, record);
        } else if (record.key.isNull()) {
            emitAlone(context, record, isLeft);
        } else {
            if (unmatched && record.timestamp == now) releaseDue(context, record);
            match(context, record, now);
        }
    }

    void emitAlone(Context& context, const Record& record, bool side) const {
        context.forward(record.withValue(joiner.joinFrom(side, context, record, record.value, {})));
    }

    void releaseDue(Context& context, const Record& trigger) const {
        for (const UnmatchedRecords::Entry& entry : unmatched->takeDue(context, isLeft, trigger)) {
            const Arena::Scope oneEntry(context.arena());
            const Formats& formats = context.store(entry.isLeft == isLeft ? ownStore : otherStore).spec().formats;
            const Record held{Datum::ofBytes(entry.key, formats.key), Datum::ofBytes(entry.value, formats.value),
                              entry.time, trigger.headers, trigger.origin};
            context.release(context.store(unmatched->storeId), entry.rowKey, held,
                            [&] { emitAlone(context, held, entry.isLeft); });
        }
    }

    void match(Context& context, const Record& record, Millis now) const {
        Store others = context.store(otherStore);
        const StoreSpec& spec = others.spec();
        const std::string_view key = *record.key.bytesAs(spec.formats.key, context.arena());
        // Kafka Streams hides the oldest millisecond even from a record that is within its grace.
        const Millis oldestVisible = others.clock() - spec.retention + (record.timestamp >= now - grace ? 0 : 1);
        bool matched = false;
        others.scanKey(
            key, {record.timestamp - before, record.timestamp + after, oldestVisible}, [&](const StoredRow& row) {
                matched = true;
                if (joiner.keepsUnmatched(!isLeft))
                    unmatched->cancel(context, others.timeOf(row), !isLeft, key, record);
                Record result =
                    record.withValue(joiner.joinFrom(isLeft, context, record, record.value, others.use(row)));
                result.timestamp = std::max(record.timestamp, others.timeOf(row));
                context.forward(result);
                return true;
            });
        if (matched) return;
        others.note(RowAccess::Miss, key, key);
        if (!joiner.keepsUnmatched(isLeft)) {
            context.stop(Cause::NoPartner, record);
        } else if (record.timestamp + after + grace < now) {
            emitAlone(context, record, isLeft);
        } else {
            const std::string_view value =
                *record.value.bytesAs(context.store(ownStore).spec().formats.value, context.arena());
            unmatched->hold(context, {record.timestamp, isLeft, key, value}, record);
            context.hold(record, record.timestamp + after + grace + 1);
        }
    }
};

}  // namespace

void planStreamStreamJoin(NodePlanner& node, const Joiner& joiner) {
    node.require("window",
                 R"(Two streams join within a time, for example: {"before": "5m", "after": "5m", "grace": "1m"})");
    const Millis before = NodePlanner::duration(node["window"]["before"]),
                 after = NodePlanner::duration(node["window"]["after"]),
                 grace = NodePlanner::duration(node["window"]["grace"]);
    const std::string& id = node.id();
    const Edge left = node.repartitionIfRekeyed(id + "-left", node.stream(0));
    const Edge right = node.repartitionIfRekeyed(id + "-right", node.stream(1));
    node.coPartition({left, right});

    const std::string leftName = id + (joiner.type == JoinType::Outer ? "-outer" : "") + "-this-join";
    const std::string rightName = id + (joiner.type == JoinType::Inner ? "" : "-outer") + "-other-join";
    const auto addWindowStore = [&](const std::string& name, const Edge& side) {
        return node.addStore({.name = name + "-store",
                              .layout = StoreSpec::Layout::Window,
                              .formats = side.formats,
                              .retention = before + after + grace,
                              .scanned = true,
                              .logsHeaders = true,
                              .keepsDuplicates = true});
    };
    const StoreId leftStore = addWindowStore(leftName, left), rightStore = addWindowStore(rightName, right);
    const Edge leftKept =
        node.add(id + "-this-windowed", left, windowKeeper(leftStore, node.addClock(id + "/left")), {leftStore});
    const Edge rightKept =
        node.add(id + "-other-windowed", right, windowKeeper(rightStore, node.addClock(id + "/right")), {rightStore});

    const ClockId streamTime = node.addClock(id + "/time");
    std::optional<UnmatchedRecords> unmatched;
    if (joiner.type != JoinType::Inner) {
        const StoreId store =
            node.addStore({.name = id + (joiner.type == JoinType::Left ? "-left" : "-outer") + "-shared-join-store",
                           .scanned = true,
                           .opaque = true,
                           .holdsBack = true});
        unmatched = {store,
                     node.addClock(id + "/gate"),
                     node.addClock(id + "/spills"),
                     {node.addClock(id + "/right-due"), node.addClock(id + "/left-due")},
                     {before + grace, after + grace}};
    }
    const auto addSide = [&](const std::string& name, const Edge& from, const StreamJoinSide& side) {
        std::vector<StoreId> stores{side.otherStore};
        if (unmatched) stores.push_back(unmatched->storeId);
        return withValueFormat(node.add(name, from, processorOf(side), std::move(stores)), joiner.format);
    };
    const Edge fromLeft =
        addSide(leftName, leftKept, {joiner, true, before, after, grace, leftStore, rightStore, streamTime, unmatched});
    const Edge fromRight = addSide(rightName, rightKept,
                                   {joiner, false, after, before, grace, rightStore, leftStore, streamTime, unmatched});
    const Edge joined = node.addMerging(id + "-merge", {fromLeft, fromRight}, passThrough());
    if (unmatched) node.builder().acceptNullKeys(joined.node);
    node.output(joined);
}

}  // namespace weir
