#pragma once

#include <array>
#include <vector>

#include "core/plan/processor.h"

namespace weir {

/// The records of a left or outer stream join that have no partner yet. Arrays are by side: right, then left.
/// A row's key is a time, a side and a key, and its value the list of that key's values at that time.
/// So that a list is never long to rewrite, its older items move to spill rows, which Kafka Streams does not have.
struct UnmatchedRecords {
    struct Entry {
        Millis time;
        bool isLeft;
        std::string_view key;
        std::string_view value;
        std::string_view rowKey;  ///< Of those that are due.
    };

    StoreId storeId;
    ClockId gate;  ///< Kafka Streams looks for due records only once stream time is well past this; kNoTime stands for
                   ///< none.
    ClockId spills;
    std::array<ClockId, 2> releasedBefore;
    std::array<Millis, 2> waits;  ///< A side's reach plus the grace.

    void hold(Context& context, const Entry& entry, const Record& cause) const;
    void cancel(Context& context, Millis time, bool isLeft, std::string_view key, const Record& cause) const;
    /// Removes and returns those that are due when `trigger`, of side `isLeft`, has moved stream time.
    [[nodiscard]] std::vector<Entry> takeDue(Context& context, bool isLeft, const Record& trigger) const;

private:
    [[nodiscard]] Millis nextGate(Context& context, Store& store, Millis now) const;
};

}  // namespace weir
