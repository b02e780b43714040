#include <absl/container/inlined_vector.h>

#include "core/operators/aggregate/windows.h"

namespace weir {

std::shared_ptr<const Processor> sessionWindowAggregator(WindowedAggregate aggregate) {
    return processorOf([self = std::move(aggregate)](Context& context, const Record& record) {
        const Bytes key = self.keyOf(context, record);
        if (!key) return;
        Store store = context.store(self.storeId);
        const Millis time = record.timestamp, gap = self.windows.size;
        const Millis now = context.advance(self.streamTime, time);
        const Millis lastClosed = now - self.windows.closesAfter();

        absl::InlinedVector<StoredRow, 2> merged;
        Window session{time, time};
        Datum agg = self.fold.start(context, record);
        store.scanKey(*key, {.from = time - gap, .oldestVisible = self.oldestVisible(store), .lastStart = time + gap},
                      [&](const StoredRow& row) {
                          const Window other = *store.keyOf(row.key).window();
                          session = {std::min(session.start, other.start), std::max(session.end, other.end)};
                          agg = self.fold.merge(context, record, agg, store.use(row));
                          merged.push_back(row);
                          return true;
                      });
        const std::string_view rowKey = store.sessionKey(*key, session);
        if (session.end <= lastClosed || (merged.empty() && self.hasLeftStore(store, rowKey, session.end))) {
            context.late(record, session.end + self.windows.closesAfter(), now);
            return;
        }
        // Computed first, so that a failure does not lose the sessions that it would have replaced.
        const Datum result = self.fold.add(context, record, record.value, agg);
        std::ignore = result.bytesAs(store.spec().formats.value, context.arena());
        const bool inPlace = session.start == session.end;
        for (const StoredRow& row : merged) {
            if (!inPlace) publish(context, store, row.key, {}, row, time, record);
        }
        publish(context, store, rowKey, result, inPlace && !merged.empty() ? std::optional(merged[0]) : std::nullopt,
                time, record);
        if (self.windows.emitOnClose) context.hold(record, session.end + self.windows.closesAfter());
        self.emitClosed(context, store, lastClosed, record);
    });
}

}  // namespace weir
