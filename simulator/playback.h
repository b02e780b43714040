#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/tally.h"
#include "core/exchange/record_text.h"
#include "core/exchange/scenario.h"

namespace weir {

/// Something that happened to a record, in terms of pipeline nodes.
struct TraceEntry {
    Event::Kind kind = Event::Kind::Received;
    std::string node;
    std::string from;  ///< With Received: the node that passed the record on; empty at a source.
    std::string key;   ///< As JSON.
    std::string value;
    std::string text;  ///< A sentence for the user, without the node's name.
};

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
    std::vector<RowText> stores;
    std::size_t outputCount = 0;
    std::vector<RecordText> outputs;                ///< The latest of them, oldest first.
    std::map<std::string, std::uint64_t> received;  ///< Records that have reached each pipeline node.
    std::vector<std::string> stops;                 ///< From describeStops().
};

/// A simulated run that can be stepped both ways. Use it from one thread at a time.
class Playback {
public:
    static constexpr std::size_t kMaxTrace = 500;

    /// `lines` must have been read for `plan`.
    Playback(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines, std::uint64_t seed = 0);
    Playback(Playback&& other) noexcept;
    Playback& operator=(Playback&& other) noexcept;
    ~Playback();

    /// Goes to the state after `position` steps, or to the end if that is sooner. Going back replays from a snapshot.
    /// Only the last step is traced. Go far in slices, to show progress and to cancel.
    void seek(std::size_t position);
    [[nodiscard]] std::size_t position() const;
    [[nodiscard]] std::size_t linesDone() const;
    /// Drained or failed: no step follows.
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const std::vector<ScenarioLine>& lines() const;

    /// Each list has at most `maxRows` rows.
    [[nodiscard]] RunView view(std::size_t maxRows);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace weir
