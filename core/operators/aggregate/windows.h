#pragma once

#include <optional>

#include "core/operators/aggregate/fold.h"
#include "core/operators/materialize.h"

namespace weir {

/// A node's `window`, with `emit`.
struct Windows {
    enum class Type : std::uint8_t { Tumbling, Hopping, Sliding, Session };

    Type type = Type::Tumbling;
    Millis size = 0;  ///< For sessions, the gap.
    Millis advance = 0;
    Millis grace = 0;
    Millis retention = 0;
    bool emitOnClose = false;

    static std::optional<Windows> of(const NodePlanner& node);
    /// From a window's end to the first stream time at which it takes no more records.
    [[nodiscard]] Millis closesAfter() const;
    [[nodiscard]] StoreSpec store(std::string name, Formats formats) const;
};

SettingSpec windowSetting();
SettingSpec onLateSetting();

/// What the three kinds of windowed aggregate share.
struct WindowedAggregate {
    Fold fold;
    Windows windows;
    Format keyFormat;  ///< Of the input.
    StoreId storeId;
    ClockId streamTime;
    ClockId emittedUpTo;

    /// The key's bytes; null after stopping a record that has none.
    Bytes keyOf(Context& context, const Record& record) const;
    /// The earliest window start, or session end, that reads still see.
    [[nodiscard]] Millis oldestVisible(const Store& store) const;
    /// True if another input of a cogroup has moved the store past this row.
    [[nodiscard]] bool hasLeftStore(Store& store, std::string_view rowKey, Millis time) const;
    /// With `emit: close`, emits the windows up to `lastClosed` (a start, or a session's end) that it has not yet.
    void emitClosed(Context& context, Store& store, Millis lastClosed, const Record& trigger) const;
};

std::shared_ptr<const Processor> timeWindowAggregator(WindowedAggregate aggregate);
std::shared_ptr<const Processor> slidingWindowAggregator(WindowedAggregate aggregate);
std::shared_ptr<const Processor> sessionWindowAggregator(WindowedAggregate aggregate);

}  // namespace weir
