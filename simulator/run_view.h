#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/exchange/record_text.h"
#include "simulator/narration.h"

namespace weir {

class Simulation;

/// One step of a playback: a scenario line, a timer that fell due, or a commit of the final drain.
struct Moment {
    enum class Kind : std::uint8_t { Start, Line, Commit, Timer };
    Kind kind = Kind::Start;
    std::string title;
    std::vector<TraceEntry> trace;  ///< At most Playback::kMaxTrace entries.
};

struct RowText {
    std::string store;
    std::int32_t partition = 0;
    std::string key;
    std::optional<Window> window;
    std::string value;
    Millis timestamp = kNoTime;
    bool waiting = false;  ///< In the cache: not yet logged or sent downstream.

    bool operator==(const RowText&) const = default;
};

struct PartitionView {
    std::string topic;
    std::int32_t partition = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::optional<std::int64_t> position;  ///< Of the task that reads it. What lies beyond is its backlog.
    std::optional<std::int64_t> committed;
    bool held = false;

    bool operator==(const PartitionView&) const = default;
};

struct TaskView {
    std::string id;  ///< As Kafka Streams has it: `1_0`.
    int instance = 0;
    Millis streamTime = kNoTime;
    std::map<std::string, Millis> clocks;  ///< Operators' own.

    bool operator==(const TaskView&) const = default;
};

/// The state of a run between two steps, as plain values that may go to another thread.
struct RunView {
    std::size_t position = 0;   ///< Steps taken.
    std::size_t linesDone = 0;  ///< Scenario lines applied.
    bool finished = false;
    std::string failure;  ///< Why the run stopped, if it failed.
    Moment moment;        ///< The last step.
    Millis startTime = 0;
    Millis wallClock = 0;
    Millis nextCommit = kNever;
    std::int64_t cacheBytes = 0;
    std::vector<RowText> cache;
    std::vector<RowText> stores;  ///< With operators' buffers.
    std::vector<PartitionView> partitions;
    std::vector<TaskView> tasks;
    std::size_t outputCount = 0;
    std::vector<RecordText> outputs;                ///< The latest of them, oldest first.
    std::map<std::string, std::uint64_t> received;  ///< Records that have reached each pipeline node.
    std::vector<std::string> stops;                 ///< From describeLeftovers().
};

/// Fills in all but the playback's own fields. Each list has at most `maxRows` rows.
RunView viewOf(Simulation& simulation, std::size_t maxRows);

/// The latest `maxRows` records of any topic's partition, internal ones too.
std::vector<RecordText> recordsOf(Simulation& simulation, std::string_view topic, std::int32_t partition,
                                  std::size_t maxRows);

/// A line for each node that has dropped records, and for each place where some are still held.
std::vector<std::string> describeLeftovers(Simulation& simulation);

}  // namespace weir
