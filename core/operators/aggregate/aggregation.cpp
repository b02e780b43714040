#include "core/operators/aggregate/aggregation.h"

namespace weir {
namespace {

std::shared_ptr<const Processor> unwindowedAggregator(StoreId storeId, Fold how) {
    return processorOf([storeId, fold = std::move(how)](Context& context, const Record& record) {
        if (record.key.isNull() || record.value.isNull()) {
            context.stop(record.key.isNull() ? Cause::NullKey : Cause::NullValue, record);
            return;
        }
        Store store = context.store(storeId);
        const std::string_view key = *record.key.bytesAs(store.spec().formats.key, context.arena());
        const auto old = store.get(key);
        const Datum result = fold.add(context, record, record.value, store.use(old));
        publish(context, store, key, result, old, std::max(record.timestamp, old ? old->timestamp : 0), record);
    });
}

}  // namespace

AggregateStore addAggregateStore(NodePlanner& node, const Formats& formats, const std::optional<Windows>& windows) {
    if (!windows) return {addTableStore(node, formats), windows};
    if (formats.key.windowed())
        NodePlanner::refuse("window", "its keys have a window already. Give them plain keys with 'groupBy'.");
    return {node.addStore(windows->store(node.id(), formats)), windows};
}

Edge addStreamAggregator(NodePlanner& node, const std::string& name, const Edge& from, const AggregateStore& store,
                         Fold fold) {
    if (!store.windows) return node.add(name, from, unwindowedAggregator(store.id, std::move(fold)), {store.id});
    const Windows& windows = *store.windows;
    const auto aggregator = windows.type == Windows::Type::Session   ? sessionWindowAggregator
                            : windows.type == Windows::Type::Sliding ? slidingWindowAggregator
                                                                     : timeWindowAggregator;
    const ClockId streamTime = node.addClock(name + "/time");
    const ClockId emittedUpTo = windows.emitOnClose ? node.addClock(name + "/emitted") : streamTime;
    if (windows.emitOnClose) node.builder().plan().stores[store.id].emittedUpTo = emittedUpTo;
    return node.add(name, from,
                    aggregator({std::move(fold), windows, from.formats.key, store.id, streamTime, emittedUpTo}),
                    {store.id});
}

Edge asAggregateTable(NodePlanner& node, const Edge& edge, const AggregateStore& store) {
    Edge table = node.asTable(edge, store.id);
    if (store.windows) table.windowClosesAfter = store.windows->closesAfter();
    return table;
}

void compileInitialAndMerge(NodePlanner& node, const Formats& grouped, const std::optional<Windows>& windows,
                            Fold& fold) {
    const bool sessions = windows && windows->type == Windows::Type::Session;
    sessions ? node.require("merge", "Say how two sessions combine, for example: left + right")
             : node.forbid("merge", "only sessions are merged.");
    fold.initial = node.formula("initial", 0);
    fold.merger = node.optionalFormula("merge", sees::key(grouped) | sees::kSides);
}

}  // namespace weir
