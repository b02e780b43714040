#include "core/engine/committer.h"

#include <algorithm>

namespace weir {
namespace {

/// These bound the changelog tail that a restart replays.
constexpr std::int64_t kMostUnsavedBytes = 64 << 20;
constexpr Millis kLongestUnsaved = 30'000;
/// Past this much held output, processing waits for the commit.
constexpr std::size_t kMostHeldBytes = 4 << 20;

bool anyUncommitted(const TaskSet& set) { return std::ranges::any_of(set.tasks, &Task::uncommitted); }

}  // namespace

Committer::Committer(const Plan& plan, Millis start)
    : plan_(&plan),
      start_(start),
      interval_(std::max<Millis>(plan.config.commitInterval, 1)),
      next_(start + interval_),
      lastSave_(start),
      lastPurge_(start) {}

void Committer::skipIdleIntervals(const TaskSet& set, Millis now, bool dueNow) {
    if (next_ <= now && !anyUncommitted(set)) next_ = gridPointAfter(dueNow ? now - 1 : now, start_, interval_);
}

Millis Committer::dueAt(const TaskSet& set) const { return anyUncommitted(set) ? next_ : kNever; }

Outcome<void> Committer::send(TaskSet& set, const Ports& ports) {
    Outbox& outbox = set.workspace.outbox;
    if (outbox.bytes() > kMostHeldBytes) WEIR_TRY(finish(set, ports, true));
    if (inFlight_ || outbox.empty()) return {};
    WEIR_TRY(ports.cluster.send(outbox));
    outbox.clear();
    return {};
}

Outcome<void> Committer::begin(TaskSet& set, const Ports& ports, Millis now) {
    WEIR_TRY(finish(set, ports, true));
    requested_ = false;
    if (next_ <= now) next_ = gridPointAfter(now, start_, interval_);
    offsets_.clear();
    for (Task& task : set.tasks) {
        if (!std::exchange(task.uncommitted, false)) continue;
        TaskRun(task, set.workspace, ports, now).flushCaches();
        task.appendPositions(offsets_);
        WEIR_TRY(send(set, ports));
    }
    if (!offsets_.empty()) {
        WEIR_TRY(ports.cluster.beginCommit(offsets_));
        inFlight_ = true;
    }
    const std::int64_t unsaved = set.unsavedBytes();
    const bool saves = std::exchange(saveRequested_, false) || unsaved > kMostUnsavedBytes ||
                       (unsaved > 0 && now - lastSave_ >= kLongestUnsaved);
    // Stores are saved only when they hold nothing uncommitted, so nothing is processed until the outcome is known.
    WEIR_TRY(finish(set, ports, saves));
    if (!saves) return {};
    lastSave_ = now;
    WEIR_TRY(set.save(ports));
    set.evictIfOverBudget();
    return {};
}

Outcome<void> Committer::finish(TaskSet& set, const Ports& ports, bool wait) {
    if (!inFlight_) return {};
    inFlight_ = false;
    WEIR_ASSIGN(const bool finished, ports.cluster.commitFinished(wait));
    inFlight_ = !finished;
    if (inFlight_) return {};
    ++set.workspace.tally.commits;
    purgeRepartitionTopics(ports);
    return {};
}

Outcome<void> Committer::commitAndSave(TaskSet& set, const Ports& ports, Millis now) {
    requestSave();
    return begin(set, ports, now);
}

void Committer::purgeRepartitionTopics(const Ports& ports) {
    for (const Position& position : offsets_) {
        if (plan_->topics[position.partition.topic].role == TopicPlan::Role::Repartition)
            purgeable_[position.partition] = position.offset;
    }
    if (purgeable_.empty() || ports.clock.now() - lastPurge_ <= plan_->config.purgeInterval) return;
    lastPurge_ = ports.clock.now();
    std::vector<Position> before;
    for (const auto& [partition, offset] : std::exchange(purgeable_, {})) before.push_back({partition, offset});
    ports.cluster.purge(before);
}

}  // namespace weir
