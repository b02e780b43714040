#pragma once

#include <cstdint>
#include <string_view>

#include "core/plan/plan.h"

namespace weir {

/// Why a record went no further, for now or for good.
enum class Cause : std::uint8_t {
    Filtered,
    NullKey,
    NullValue,
    NoBranch,
    EmptyList,
    NotForwarded,
    NoPartner,
    NoPartition,
    NegativeTimestamp,
    Late,
    Superseded,
    MergedInCache,
    NeverStored,
    Held,
    Skipped,
    DeadLettered,
};
inline constexpr std::size_t kCauseCount = static_cast<std::size_t>(Cause::DeadLettered) + 1;

/// A few words, such as "merged in the cache".
std::string_view causeText(Cause cause);

struct Event {
    enum class Kind : std::uint8_t {
        Received,    ///< `node` is given the record by `from`, or by its topic.
        Stopped,     ///< For `cause`.
        Cached,      ///< Its update waits in the record cache.
        Flushed,     ///< An update leaves the cache.
        Sent,        ///< To the topic that `detail` names.
        Logged,      ///< A `log` node says `detail`.
        Punctuated,  ///< A timer of `node` fires.
    };

    Kind kind = Kind::Received;
    NodeId node = kNoNode;
    NodeId from = kNoNode;
    std::int32_t partition = 0;      ///< Of the task.
    const Record* record = nullptr;  ///< Valid during the call; its origin is the input that it came from.
    Cause cause = Cause::Filtered;
    std::string_view detail;
    const Plan* plan = nullptr;
    std::uint32_t tag = 0;  ///< At a source: that of the record in its topic.
};

/// How a processor touches a store, for an observer that traces where data came from.
struct RowEvent {
    RowAccess access = RowAccess::Use;
    const StoreSpec* store = nullptr;
    std::int32_t partition = 0;
    Bytes key;                 ///< Of the row. Null with Use: the result starts from nothing.
    std::string_view userKey;  ///< The key without times; with Open, the topic that it is rebuilt from.
};

/// Follows a run record by record. Without one, events are only counted.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void observe(const Event& event) = 0;
    /// Ends the work that a Received or Punctuated event, or a row's Resume, began.
    virtual void leave() {}
    virtual void observeRow(const RowEvent& /*event*/) {}
    /// The present record has moved a clock of that pipeline node.
    virtual void observeClock(std::string_view /*node*/, std::int32_t /*partition*/) {}
    /// The mark for a record that is written now.
    virtual std::uint32_t tag() { return 0; }
    /// The mark for a record that comes from outside, at this line of a scenario.
    virtual std::uint32_t tagInput(std::int64_t /*line*/) { return 0; }
};

/// Takes what a user should read even when nobody traces: `log` nodes, the first skips of each node, and recoveries.
class Journal {
public:
    virtual ~Journal() = default;
    virtual void write(std::string_view line) = 0;
};

}  // namespace weir
