#pragma once

#include <vector>

#include "core/engine/input_queues.h"
#include "core/engine/task_stores.h"

namespace weir {

/// One partition of a task group, as a value: all that its processors remember. TaskRun does its work.
struct Task {
    Task(const Plan& taskPlan, std::int32_t groupIndex, std::int32_t taskPartition);

    /// The input partitions of this task. A narrower input has none for the later tasks.
    [[nodiscard]] std::vector<TopicPartition> inputPartitions() const;
    /// Takes the offsets, stream time and clocks of the last commit, in the order of inputPartitions().
    void resumeFrom(std::span<const Position> committed);
    /// Starts the timers, once the stores are restored.
    void activate(Millis now);
    void appendPositions(std::vector<Position>& positions) const;

    [[nodiscard]] const TaskGroup& group() const { return plan->groups[groupId]; }

    const Plan* plan;
    std::int32_t groupId;
    std::int32_t partition;
    TaskStores stores;
    InputQueues inputs;
    std::vector<Millis> clocks;
    Millis streamTime = kNoTime;
    JavaHeap streamTimers;  ///< Ids are positions in the group's timers.
    JavaHeap wallTimers;
    bool running = false;
    bool uncommitted = false;
};

}  // namespace weir
