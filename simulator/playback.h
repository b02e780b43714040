#pragma once

#include <memory>
#include <vector>

#include "simulator/run_view.h"
#include "simulator/simulation.h"

namespace weir {

/// A simulated run that can be stepped both ways. Use it from one thread at a time.
class Playback {
public:
    static constexpr std::size_t kMaxTrace = 500;

    /// `lines` must have been read for `plan`.
    Playback(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines, const RunChoices& choices = {});
    Playback(Playback&& other) noexcept;
    Playback& operator=(Playback&& other) noexcept;
    ~Playback();

    /// Goes to the state after `target` steps, or to the end if that is sooner. Going back replays from a snapshot.
    /// Only the last step is traced. Go far in slices, to show progress and to cancel.
    void seek(std::size_t target);
    [[nodiscard]] std::size_t position() const;
    [[nodiscard]] std::size_t linesDone() const;
    /// Drained or failed: no step follows.
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const std::vector<ScenarioLine>& lines() const;

    /// Each list has at most `maxRows` rows.
    [[nodiscard]] RunView view(std::size_t maxRows);
    [[nodiscard]] std::vector<RecordText> records(std::string_view topic, std::int32_t partition, std::size_t maxRows);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace weir
