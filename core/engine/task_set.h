#pragma once

#include <vector>

#include "core/engine/task_run.h"

namespace weir {

/// The tasks that a worker owns: opening them from the last commit, closing them, and keeping their stores within
/// budget.
class TaskSet {
public:
    explicit TaskSet(std::shared_ptr<const Plan> plan);

    /// In order of sub-topology and partition.
    std::vector<Task> tasks;
    Workspace workspace;

    Outcome<void> openGlobals(const Ports& ports);
    /// Answers an assignment. The new tasks then restore.
    Outcome<void> add(const std::vector<TopicPartition>& leads, const Ports& ports);
    /// Answers a revocation, without saving.
    Outcome<void> remove(const std::vector<TopicPartition>& leads, const Ports& ports);
    /// Discards all that is not in Storage, and starts every task again from the committed offsets.
    Outcome<void> rollBack(const Ports& ports);

    /// Null if no task here reads the partition.
    Task* readerOf(TopicPartition partition);

    /// Writes the stores of the tasks that have nothing uncommitted. No commit may be under way.
    Outcome<void> save(const Ports& ports);
    /// Frees what Storage holds, if memory is over budget. True if it still is.
    bool evictIfOverBudget();
    [[nodiscard]] std::int64_t unsavedBytes() const { return sumOverStores(&StoreState::unsavedBytes); }

private:
    [[nodiscard]] std::int64_t sumOverStores(std::int64_t (StoreState::*measure)() const) const;
    [[nodiscard]] std::int64_t roomToLoad() const;
    /// Gives new tasks the offsets to start from, and returns those.
    Outcome<std::vector<Position>> resume(std::vector<Task>& fresh, Cluster& cluster) const;
    Outcome<void> openStores(std::vector<Task>& fresh, const Ports& ports) const;
    Outcome<void> close(Task& task, Cluster& cluster);
};

}  // namespace weir
