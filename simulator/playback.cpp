#include "simulator/playback.h"

#include <algorithm>

#include "core/base/text.h"
#include "simulator/simulation.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

constexpr std::size_t kLongestCell = 2'000;
constexpr std::size_t kMostSnapshots = 16;

class TraceWriter final : public Observer {
public:
    TraceWriter(const Plan& plan, std::vector<TraceEntry>& trace) : plan_(plan), trace_(trace) {}

    void observe(const Event& event) override {
        const std::string& node = plan_.nodes[event.node].owner;
        const bool withinNode = event.kind == Event::Kind::Received &&
                                (event.from == kNoNode ? !plan_.topics[event.record->origin.topic].isInput()
                                                       : plan_.nodes[event.from].owner == node);
        if (withinNode || trace_.size() == Playback::kMaxTrace) return;
        const Arena::Scope oneEvent(arena_);
        TraceEntry& entry =
            trace_.emplace_back(event.kind, node, event.from == kNoNode ? "" : plan_.nodes[event.from].owner,
                                abbreviate(event.record->key.display(arena_), kLongestCell),
                                abbreviate(event.record->value.display(arena_), kLongestCell));
        entry.text = sentence(event, absl::StrCat(abbreviate(entry.key), " = ", abbreviate(entry.value)));
    }

private:
    static std::string sentence(const Event& event, const std::string& record) {
        switch (event.kind) {
            case Event::Kind::Received: return absl::StrCat(event.from == kNoNode ? "reads " : "receives ", record);
            case Event::Kind::Stopped:
                return absl::StrCat(record, ": ", causeText(event.cause),
                                    event.cause == Cause::MergedInCache ? ", so it will never be sent on" : "",
                                    event.detail.empty() ? "" : ": ", event.detail);
            case Event::Kind::Cached: return absl::StrCat(record, " waits in the cache");
            case Event::Kind::Flushed: return absl::StrCat("flushes ", record, " from the cache");
            case Event::Kind::Sent: return absl::StrCat("writes ", record, " to ", event.detail);
            case Event::Kind::Logged: return absl::StrCat("logs: ", abbreviate(event.detail, kLongestCell));
            case Event::Kind::Punctuated: break;
        }
        return absl::StrCat("punctuates at ", formatTime(event.record->timestamp));
    }

    const Plan& plan_;
    std::vector<TraceEntry>& trace_;
    Arena arena_;
};

std::string titleOf(const ScenarioLine& line, const Plan& plan) {
    const std::string topic = line.topic == kNoTopic ? "all inputs" : plan.topics[line.topic].shortName;
    switch (line.action) {
        case Action::Advance: return "The clock advances by " + formatDuration(line.by);
        case Action::Commit: return "Commit";
        case Action::Hold: return "Hold " + topic;
        case Action::Release: return "Release " + topic;
        case Action::Send: break;
    }
    Arena arena;
    return absl::StrCat("Record ",
                        abbreviate(Datum::ofBytes(line.key, plan.topics[line.topic].formats.key).display(arena)),
                        " arrives in ", topic);
}

/// All that a step changes.
struct Cursor {
    Simulation simulation;
    std::size_t position = 0;
    std::size_t linesDone = 0;
    std::string failure;
};

Millis startOf(const std::vector<ScenarioLine>& lines) {
    const auto first = std::ranges::find(lines, Action::Send, &ScenarioLine::action);
    return startTimeOf(first == lines.end() ? nullptr : &*first);
}

}  // namespace

struct Playback::State {
    std::vector<ScenarioLine> lines;
    Millis start;
    Cursor cursor;
    std::vector<Cursor> snapshots;  ///< The one at index n is after n * `spacing` steps.
    std::size_t spacing = 256;
    Moment moment;

    [[nodiscard]] bool finished() const {
        return !cursor.failure.empty() || (cursor.linesDone == lines.size() && cursor.simulation.drained());
    }

    void step(bool traced) {
        Simulation& simulation = cursor.simulation;
        if (traced) moment = {};
        TraceWriter writer(simulation.plan(), moment.trace);
        const Listeners listeners{.observer = traced ? &writer : nullptr};
        const std::uint64_t commits = simulation.worker().tally().commits;
        const ScenarioLine* line = cursor.linesDone < lines.size() ? &lines[cursor.linesDone] : nullptr;
        const Result<bool> applied = line != nullptr ? simulation.stepTowards(*line, listeners)
                                                     : simulation.drainStep(listeners).transform([] { return false; });
        ++cursor.position;
        if (!applied) cursor.failure = applied.error().message;
        if (applied.value_or(line != nullptr)) ++cursor.linesDone;
        if (!traced) return;
        const bool committed = simulation.worker().tally().commits > commits;
        if (line == nullptr) {
            moment.kind = Moment::Kind::Commit;
            moment.title = "Commit, after the last line";
        } else if (applied.value_or(true)) {
            moment.kind = Moment::Kind::Line;
            moment.title = titleOf(*line, simulation.plan());
        } else {
            moment.kind = committed ? Moment::Kind::Commit : Moment::Kind::Timer;
            moment.title = absl::StrCat(committed ? "Commit" : "Timer", ", ", formatDuration(simulation.now() - start),
                                        " after the start");
        }
    }

    void keepSnapshot() {
        if (cursor.position != snapshots.size() * spacing) return;
        snapshots.push_back(cursor);
        if (snapshots.size() <= kMostSnapshots) return;
        std::erase_if(snapshots, [&](const Cursor& each) { return each.position % (2 * spacing) != 0; });
        spacing *= 2;
    }

    /// Goes to a snapshot from which `position` is at least one step away, so that the last step can be traced.
    void rewindBefore(std::size_t position) {
        const Cursor& nearest = snapshots[std::min(position == 0 ? 0 : (position - 1) / spacing, snapshots.size() - 1)];
        if (cursor.position >= position || (nearest.position > cursor.position && !finished())) cursor = nearest;
    }
};

Playback::Playback(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines, std::uint64_t seed) {
    const Millis start = startOf(lines);
    state_ = std::make_unique<State>(std::move(lines), start, Cursor{Simulation(std::move(plan), start, seed)});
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
    Simulation& simulation = state_->cursor.simulation;
    const Plan& plan = simulation.plan();
    const Worker& worker = simulation.worker();
    const WorkerStatus status = worker.status();
    RunView view{.position = position(),
                 .linesDone = linesDone(),
                 .finished = finished(),
                 .failure = state_->cursor.failure,
                 .moment = state_->moment,
                 .startTime = state_->start,
                 .wallClock = simulation.now(),
                 .nextCommit = status.nextCommit,
                 .cacheBytes = status.cacheBytes,
                 .outputCount = simulation.cluster().outputCount(),
                 .received = receivedByNode(plan, worker.tally()),
                 .stops = describeStops(plan, worker.tally())};
    if (position() == 0) view.moment.title = "Start";
    Arena arena;
    const auto addTo = [&](std::vector<RowText>& rows) {
        return [&](const StoreRow& row) {
            if (rows.size() == maxRows) return;
            const Arena::Scope oneRow(arena);
            rows.push_back({plan.stores[row.store].spec.name, row.partition,
                            abbreviate(row.key.display(arena), kLongestCell), row.window,
                            abbreviate(row.value.display(arena), kLongestCell), row.timestamp, row.waiting});
        };
    };
    worker.visitCaches(simulation.storage(), maxRows, addTo(view.cache));
    worker.visitStores(simulation.storage(), maxRows, addTo(view.stores));
    for (std::size_t i = view.outputCount - std::min(view.outputCount, maxRows); i < view.outputCount; ++i)
        view.outputs.push_back(toText(simulation.cluster().output(i)));
    return view;
}

}  // namespace weir
