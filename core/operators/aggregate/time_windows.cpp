#include "core/operators/aggregate/windows.h"

namespace weir {

std::shared_ptr<const Processor> timeWindowAggregator(WindowedAggregate aggregate) {
    return processorOf([self = std::move(aggregate)](Context& context, const Record& record) {
        const Bytes key = self.keyOf(context, record);
        if (!key) return;
        const Windows& windows = self.windows;
        Store store = context.store(self.storeId);
        const Millis now = context.advance(self.streamTime, record.timestamp);
        const Millis lastClosed = now - windows.grace - windows.size;
        Millis start =
            std::max<Millis>(0, record.timestamp - windows.size + windows.advance) / windows.advance * windows.advance;
        bool taken = false, missed = false;
        for (; start <= record.timestamp; start += windows.advance) {
            const std::string_view rowKey = store.windowKey(*key, start);
            if (start <= lastClosed || self.hasLeftStore(store, rowKey, start)) {
                missed = true;
                continue;
            }
            taken = true;
            const auto old = store.get(rowKey);
            const Datum result = self.fold.add(context, record, record.value, store.use(old));
            publish(context, store, rowKey, result, old, std::max(record.timestamp, old ? old->timestamp : 0), record);
        }
        if (missed)
            taken ? context.stop(Cause::Late, record)
                  : context.late(record, start - windows.advance + windows.size + windows.grace, now);
        if (taken && windows.emitOnClose) context.hold(record, start - windows.advance + windows.size + windows.grace);
        self.emitClosed(context, store, lastClosed, record);
    });
}

}  // namespace weir
