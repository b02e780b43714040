#include "core/engine/worker_loop.h"

#include <algorithm>

namespace weir {
namespace {

constexpr std::size_t kRecordsBetweenMemoryChecks = 64;
/// The broker expires the offsets of topics that a group does not subscribe to, after 7 days by default.
constexpr Millis kOffsetRefreshInterval = kDay;
constexpr Millis kLongestPauseAfterFault = 5'000;

}  // namespace

Worker::Loop::Loop(std::shared_ptr<const Plan> plan, Millis start, std::size_t recordsPerStep)
    : set(std::move(plan)),
      committer(*set.workspace.plan, start),
      maxIdle(set.workspace.plan->config.maxTaskIdle),
      recordsPerStep_(recordsPerStep),
      commitsEveryRecord_(set.workspace.plan->profile == Profile::TestDriver ||
                          set.workspace.plan->config.commitInterval == 0) {
    if (std::ranges::any_of(set.workspace.plan->groups, [](const TaskGroup& group) { return group.inputs.size() > 1; }))
        nextOffsetRefresh_ = start + kOffsetRefreshInterval;
}

Result<Millis> Worker::Loop::step(const Ports& ports) {
    if (stopped) return kNever;
    const std::uint64_t commits = set.workspace.tally.commits;
    const Outcome<Millis> next = guardedAdvance(ports);
    if (set.workspace.tally.commits > commits) faultsSinceCommit_ = 0;
    if (next) return *next;

    if (committer.inFlight()) std::ignore = ports.cluster.commitFinished(true);
    committer.abandon();
    if (!next.error().recoverable || stopRequested) {
        stopped = true;
        std::ignore = ports.cluster.abort();
        return fail(next.error().message);
    }
    if (ports.journal != nullptr) ports.journal->write("going back to the last commit: " + next.error().message);
    mustRollBack = true;
    pausedUntil =
        ports.clock.now() + std::min(kLongestPauseAfterFault, Millis{100} * faultsSinceCommit_ * faultsSinceCommit_);
    ++faultsSinceCommit_;
    return pausedUntil;
}

Outcome<Millis> Worker::Loop::guardedAdvance(const Ports& ports) {
    try {
        return advance(ports);
    } catch (const TaskFailure& failure) {
        return std::unexpected(failure.fault);
    } catch (const StorageFailure& failure) {
        return std::unexpected(fatal(failure.error));
    }
}

Outcome<Millis> Worker::Loop::advance(const Ports& ports) {
    const Millis now = ports.clock.now();
    if (stopRequested) {
        WEIR_TRY(mustRollBack ? ports.cluster.abort() : committer.commitAndSave(set, ports, now));
        stopped = true;
        return kNever;
    }
    if (now < pausedUntil) return pausedUntil;
    if (!joined_) WEIR_TRY(join(ports));
    // A revocation is answered even if nothing else works, or the rest of the group would wait.
    if (rebalance_ && rebalance_->kind != Rebalance::Kind::Assigned) WEIR_TRY(answerRebalance(ports, now));
    if (mustRollBack) {
        WEIR_TRY(ports.cluster.abort());
        WEIR_TRY(set.rollBack(ports));
        mustRollBack = false;
    }
    WEIR_TRY(committer.finish(set, ports, false));
    WEIR_TRY(committer.send(set, ports));
    committer.skipIdleIntervals(set, now, nextWallTimer() <= now);
    WEIR_TRY(readNews(ports, now));
    if (rebalance_) return answerRebalance(ports, now).transform([&] { return now; });

    WEIR_ASSIGN(const bool readGlobal, readGlobals(ports, now));
    WEIR_ASSIGN(const bool restored, restore(ports, now));
    WEIR_ASSIGN(const bool ran, runTasks(ports, now));
    if (readGlobal || restored || (ran && (committer.requested() || !ports.takesRecords))) return now;
    return ports.takesRecords ? nextDeadline() : std::max(nextDeadline(), now + 1);
}

Outcome<void> Worker::Loop::join(const Ports& ports) {
    WEIR_TRY(set.openGlobals(ports));
    std::vector<TopicId> leads;
    for (const TaskGroup& group : set.workspace.plan->groups) {
        if (!group.global) leads.push_back(group.inputs[0]);
    }
    if (!leads.empty()) WEIR_TRY(ports.cluster.subscribe(leads));
    assigned = leads.empty();
    joined_ = true;
    for (Task& task : set.workspace.globals) WEIR_TRY(refillAll(task, ports, ports.clock.now()));
    return {};
}

Outcome<void> Worker::Loop::answerRebalance(const Ports& ports, Millis now) {
    const Rebalance change = *rebalance_;
    if (change.kind == Rebalance::Kind::Assigned) {
        WEIR_TRY(set.add(change.leads, ports));
        assigned = true;
        rebalance_.reset();
        return {};
    }
    // All tasks share one transaction, so all commit, or all go back.
    if (change.kind == Rebalance::Kind::Revoked && !mustRollBack) WEIR_TRY(committer.commitAndSave(set, ports, now));
    rebalance_.reset();
    WEIR_TRY(set.remove(change.leads, ports));
    if (change.kind == Rebalance::Kind::Revoked || mustRollBack) return {};
    return std::unexpected(
        Fault{"the group has given this instance's tasks to others, because it was out of touch for too long.", true});
}

Outcome<void> Worker::Loop::refillAll(Task& task, const Ports& ports, Millis now) {
    TaskRun run(task, set.workspace, ports, now);
    for (std::size_t input = 0; input < task.inputs.all().size(); ++input) WEIR_TRY(run.refill(input));
    return {};
}

Outcome<void> Worker::Loop::readNews(const Ports& ports, Millis now) {
    WEIR_TRY(ports.cluster.poll(events_));
    if (events_.rebalance) rebalance_ = std::exchange(events_.rebalance, std::nullopt);
    for (const TopicPartition& partition : events_.readable) {
        Task* task = set.readerOf(partition);
        if (task != nullptr && task->running)
            WEIR_TRY(TaskRun(*task, set.workspace, ports, now).refill(task->inputs.indexOf(partition)));
    }
    if (now >= nextOffsetRefresh_) {
        for (Task& task : set.tasks)
            task.uncommitted = task.uncommitted || (task.running && task.inputs.all().size() > 1);
        nextOffsetRefresh_ = now + kOffsetRefreshInterval;
    }
    return {};
}

Outcome<bool> Worker::Loop::readGlobals(const Ports& ports, Millis now) {
    constexpr std::size_t kGlobalRecordsPerStep = 10'000;
    std::size_t records = 0;
    for (Task& task : set.workspace.globals) {
        WEIR_ASSIGN(const std::size_t count,
                    TaskRun(task, set.workspace, ports, now).process(kGlobalRecordsPerStep, -1));
        records += count;
        if (!std::exchange(task.uncommitted, false)) continue;
        for (const InputQueues::Input& input : task.inputs.all())
            task.stores.setOffsetIn(input.partition.partition, input.position);
    }
    if (records > 0) WEIR_TRY(afterWork(ports, now, records));
    return records > 0;
}

Outcome<bool> Worker::Loop::restore(const Ports& ports, Millis now) {
    bool worked = false;
    for (Task& task : set.tasks) {
        if (task.running) continue;
        WEIR_ASSIGN(const std::size_t replayed, task.stores.restoreSome(ports, set.workspace.arena));
        set.workspace.tally.restored += replayed;
        const auto isLoaded = [](const Task& global) { return global.stores.remaining() == 0; };
        if (task.stores.remaining() == 0 && std::ranges::all_of(set.workspace.globals, isLoaded)) {
            task.activate(now);
            TaskRun(task, set.workspace, ports, now).fireStreamTimers();
            WEIR_TRY(refillAll(task, ports, now));
        }
        if (replayed == 0 && !task.running) continue;
        worked = true;
        WEIR_TRY(afterWork(ports, now, replayed));
    }
    return worked;
}

Outcome<bool> Worker::Loop::runTasks(const Ports& ports, Millis now) {
    const Millis commitAt = committer.inFlight() ? kNever : committer.dueAt(set);
    const auto commit = [&] { return committer.begin(set, ports, now).transform([] { return true; }); };
    // At the very instant of a commit, timers and what they cause go first. After it the commit does, or a backlog
    // would starve it.
    if (commitAt < now || (committer.requested() && !committer.inFlight())) return commit();

    std::size_t records = 0;
    if (nextWallTimer() <= now) {
        for (Task& task : set.tasks) TaskRun(task, set.workspace, ports, now).fireWallTimers();
        // A slow punctuator is always due again, and must not starve the records.
        if (ports.clock.now() == now) {
            WEIR_TRY(afterWork(ports, now, 1));
            return true;
        }
        records = 1;
    }
    if (!ports.takesRecords) return false;
    ready_.clear();
    for (std::size_t index = 0; index < set.tasks.size(); ++index) {
        if (set.tasks[index].inputs.readyAt(maxIdle) <= now) ready_.push_back(index);
    }
    if (!ready_.empty()) {
        Task& task = set.tasks[ready_[ready_.size() == 1 ? 0 : ports.chooser.choose(ready_.size())]];
        WEIR_ASSIGN(records, TaskRun(task, set.workspace, ports, now).process(recordsPerStep_, maxIdle));
    }
    if (records == 0) return commitAt == now ? commit() : false;
    WEIR_TRY(afterWork(ports, now, records));
    return true;
}

Outcome<void> Worker::Loop::afterWork(const Ports& ports, Millis now, std::size_t records) {
    recordsSinceMemoryCheck_ += records;
    if (recordsSinceMemoryCheck_ >= kRecordsBetweenMemoryChecks) {
        recordsSinceMemoryCheck_ = 0;
        if (set.evictIfOverBudget()) return committer.commitAndSave(set, ports, now);
    }
    return commitsEveryRecord_ ? committer.begin(set, ports, now) : committer.send(set, ports);
}

Millis Worker::Loop::nextWallTimer() const {
    Millis earliest = kNever;
    for (const Task& task : set.tasks) earliest = std::min(earliest, task.wallTimers.earliest());
    return earliest;
}

Millis Worker::Loop::nextDeadline() const {
    Millis deadline =
        std::min({nextWallTimer(), nextOffsetRefresh_, committer.inFlight() ? kNever : committer.dueAt(set)});
    for (const Task& task : set.tasks) deadline = std::min(deadline, task.inputs.readyAt(maxIdle));
    return deadline;
}

}  // namespace weir
