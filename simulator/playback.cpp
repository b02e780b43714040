#include "simulator/playback.h"

#include <algorithm>

namespace weir {
namespace {

/// Snapshots share what has not changed between them. Were nothing shared, they would take this much.
constexpr std::int64_t kSnapshotBytes = 400 << 20;
constexpr std::int64_t kFewestSnapshots = 4, kMostSnapshots = 128;

class TraceWriter final : public Observer {
public:
    explicit TraceWriter(std::vector<TraceEntry>& trace) : trace_(trace) {}
    void observe(const Event& event) override {
        if (auto entry = trace_.size() < Playback::kMaxTrace ? narrate(event, arena_) : std::nullopt)
            trace_.push_back(*std::move(entry));
    }

private:
    std::vector<TraceEntry>& trace_;
    Arena arena_;
};

/// All that a step changes.
struct Cursor {
    Simulation simulation;
    std::size_t position = 0;
    std::size_t linesDone = 0;
    std::string failure;
};

std::size_t affordableSnapshots(Fleet& fleet) {
    std::int64_t bytes = 1;
    for (const int id : fleet.running()) {
        const Worker& worker = *fleet.instances.at(id).worker;
        bytes += 2 * worker.status().cacheBytes;
        for (const TaskSummary& task : worker.summarize(nullptr)) {
            // The disk has a copy too.
            for (const TaskSummary::OfStore& store : task.stores) bytes += 2 * store.memoryBytes;
        }
    }
    return static_cast<std::size_t>(std::clamp(kSnapshotBytes / bytes, kFewestSnapshots, kMostSnapshots));
}

}  // namespace

struct Playback::State {
    std::vector<ScenarioLine> lines;
    Cursor cursor;
    bool expectsFailure = std::ranges::any_of(
        lines, [](const ScenarioLine& line) { return line.details && line.details->json.has("error"); });
    std::vector<Cursor> snapshots;  ///< The one at index n is after n * `spacing` steps.
    std::size_t spacing = 256;
    Moment moment;

    [[nodiscard]] bool finished() const {
        return !cursor.failure.empty() || (cursor.linesDone == lines.size() && cursor.simulation.drained());
    }

    void step(bool traced) {
        Simulation& simulation = cursor.simulation;
        if (traced) moment = {};
        TraceWriter writer(moment.trace);
        const Listeners listeners{.observer = traced ? &writer : nullptr};
        const std::uint64_t commits = traced ? simulation.fleet().commits() : 0;
        const ScenarioLine* line = cursor.linesDone < lines.size() ? &lines[cursor.linesDone] : nullptr;
        const std::string title = traced && line != nullptr ? titleOf(*line, simulation.plan()) : "";
        const Result<bool> applied = line != nullptr ? simulation.stepTowards(*line, listeners)
                                                     : simulation.drainStep(listeners).transform([] { return false; });
        ++cursor.position;
        if (!applied || (!expectsFailure && !simulation.failure().empty()))
            cursor.failure = applied ? simulation.failure() : applied.error().message;
        if (applied.value_or(line != nullptr)) ++cursor.linesDone;
        if (!traced) return;
        const bool committed = simulation.fleet().commits() > commits;
        if (line == nullptr) {
            moment.kind = Moment::Kind::Commit;
            moment.title = "Commit, after the last line";
        } else if (applied.value_or(true)) {
            moment.kind = Moment::Kind::Line;
            moment.title = title;
        } else {
            moment.kind = committed ? Moment::Kind::Commit : Moment::Kind::Timer;
            moment.title = absl::StrCat(committed ? "Commit" : "Timer", ", ",
                                        formatDuration(simulation.now() - simulation.startTime()), " after the start");
        }
    }

    void keepSnapshot() {
        if (cursor.position != snapshots.size() * spacing) return;
        snapshots.push_back(cursor);
        if (snapshots.size() <= affordableSnapshots(cursor.simulation.fleet())) return;
        std::erase_if(snapshots, [&](const Cursor& each) { return each.position % (2 * spacing) != 0; });
        spacing *= 2;
    }

    /// Goes to a snapshot from which `position` is at least one step away, so that the last step can be traced.
    void rewindBefore(std::size_t position) {
        const Cursor& nearest = snapshots[std::min(position == 0 ? 0 : (position - 1) / spacing, snapshots.size() - 1)];
        if (cursor.position >= position || (nearest.position > cursor.position && !finished())) cursor = nearest;
    }
};

Playback::Playback(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines, const RunChoices& choices) {
    Cursor start{Simulation(std::move(plan), lines, choices)};
    state_ = std::make_unique<State>(std::move(lines), std::move(start));
    state_->keepSnapshot();
}

Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

std::size_t Playback::position() const { return state_->cursor.position; }
std::size_t Playback::linesDone() const { return state_->cursor.linesDone; }
bool Playback::finished() const { return state_->finished(); }
const std::vector<ScenarioLine>& Playback::lines() const { return state_->lines; }

void Playback::seek(std::size_t target) {
    if (target == position() || (target > position() && finished())) return;
    state_->rewindBefore(target);
    state_->moment = {};
    bool traced = true;
    while (position() < target && !finished()) {
        // Which step is the last is known only afterwards, but it comes with the last line or later.
        traced = position() + 1 == target || linesDone() + 1 >= lines().size();
        state_->step(traced);
        if (!finished()) state_->keepSnapshot();
    }
    if (traced) return;
    // It failed on the way, so take that step again.
    target = position();
    state_->rewindBefore(target);
    while (position() < target) state_->step(position() + 1 == target);
}

RunView Playback::view(std::size_t maxRows) {
    RunView view = viewOf(state_->cursor.simulation, maxRows);
    view.position = position();
    view.linesDone = linesDone();
    view.finished = finished();
    view.failure = state_->cursor.failure;
    view.moment = state_->moment;
    if (position() == 0) view.moment.title = "Start";
    return view;
}

std::vector<RecordText> Playback::records(std::string_view topic, std::int32_t partition, std::size_t maxRows) {
    return recordsOf(state_->cursor.simulation, topic, partition, maxRows);
}

}  // namespace weir
