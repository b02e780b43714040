#pragma once

#include <vector>

#include "core/engine/task_set.h"

namespace weir {

/// When a worker commits, and the stages of a commit: flush the caches, send, commit the offsets, save the stores.
/// A crash after any stage is safe, because Storage only ever gets what the stage before has made durable.
class Committer {
public:
    Committer(const Plan& plan, Millis start);

    /// Moves the next commit on while there is nothing to commit, so that idle intervals cost nothing.
    /// With `dueNow`, a commit that falls at this very instant stands.
    void skipIdleIntervals(const TaskSet& set, Millis now, bool dueNow);
    /// kNever if there is nothing to commit.
    [[nodiscard]] Millis dueAt(const TaskSet& set) const;
    [[nodiscard]] bool inFlight() const { return inFlight_; }
    void request() { requested_ = true; }
    /// The next commit waits for its outcome, and then saves the stores.
    void requestSave() { requested_ = saveRequested_ = true; }
    [[nodiscard]] bool requested() const { return requested_; }

    /// Starts a commit. Processing may go on meanwhile, with its output held in the outbox.
    Outcome<void> begin(TaskSet& set, const Ports& ports, Millis now);
    Outcome<void> finish(TaskSet& set, const Ports& ports, bool wait);
    /// Commits all, waits, and saves the stores.
    Outcome<void> commitAndSave(TaskSet& set, const Ports& ports, Millis now);
    /// Hands the outbox to the cluster, unless a commit is under way.
    Outcome<void> send(TaskSet& set, const Ports& ports);
    /// After a fault.
    void abandon() { inFlight_ = false; }

private:
    void purgeRepartitionTopics(const Ports& ports);

    const Plan* plan_;
    Millis start_;
    Millis interval_;
    Millis next_;
    Millis lastSave_;
    Millis lastPurge_;
    bool requested_ = false;
    bool saveRequested_ = false;
    bool inFlight_ = false;
    std::vector<Position> offsets_;
    std::map<TopicPartition, std::int64_t> purgeable_;
};

}  // namespace weir
