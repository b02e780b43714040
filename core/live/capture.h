#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/exchange/record_text.h"
#include "core/live/job.h"

namespace weir {

struct CaptureOptions {
    enum class Range : std::uint8_t {
        UpToPresentEnd,   ///< Partitions are merged by timestamp, as a task would take them.
        FollowFromStart,  ///< Until stopped, in order of arrival. Waits for topics that do not exist yet.
        FollowFromEnd,    ///< Likewise; a topic that appears later is read from its start.
    };

    std::vector<std::string> topics;  ///< Empty means the pipeline's sources. Internal ones may go by their short name.
    Range range = Range::UpToPresentEnd;
    /// Called once the starting offsets are fixed: whatever is committed after that will be seen when following.
    std::function<void()> onStarted;
    /// The record is valid during the call.
    std::function<void(const TopicRecord&)> onRecord;
    /// Called when no record is ready, and so a good time to pass on those gathered so far.
    std::function<void()> onIdle;
};

/// Reads what a `read_committed` consumer sees, outside any group. Returns the number of records.
Result<std::uint64_t> capture(const LiveJob& job, const CaptureOptions& options);

}  // namespace weir
