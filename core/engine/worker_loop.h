#pragma once

#include "core/engine/committer.h"
#include "core/engine/worker.h"

namespace weir {

/// Worker's state and its step.
class Worker::Loop {
public:
    Loop(std::shared_ptr<const Plan> plan, Millis start, std::size_t recordsPerStep);

    Result<Millis> step(const Ports& ports);

    TaskSet set;
    Committer committer;
    Millis maxIdle;
    bool assigned = false;
    bool stopRequested = false;
    bool stopped = false;
    bool mustRollBack = false;
    Millis pausedUntil = 0;  ///< After faults in a row.

private:
    /// Each of these returns whether it did any work.
    Outcome<bool> readGlobals(const Ports& ports, Millis now);
    Outcome<bool> restore(const Ports& ports, Millis now);
    Outcome<bool> runTasks(const Ports& ports, Millis now);

    Outcome<Millis> guardedAdvance(const Ports& ports);
    Outcome<Millis> advance(const Ports& ports);
    Outcome<void> join(const Ports& ports);
    Outcome<void> answerRebalance(const Ports& ports, Millis now);
    Outcome<void> readNews(const Ports& ports, Millis now);
    Outcome<void> refillAll(Task& task, const Ports& ports, Millis now);
    Outcome<void> afterWork(const Ports& ports, Millis now, std::size_t records);
    [[nodiscard]] Millis nextWallTimer() const;
    [[nodiscard]] Millis nextDeadline() const;

    std::size_t recordsPerStep_;
    bool commitsEveryRecord_;
    bool joined_ = false;

    int faultsSinceCommit_ = 0;

    Millis nextOffsetRefresh_ = kNever;
    std::size_t recordsSinceMemoryCheck_ = 0;
    std::optional<Rebalance> rebalance_;
    ClusterEvents events_;
    std::vector<std::size_t> ready_;
};

}  // namespace weir
