#include "core/engine/task.h"

#include <algorithm>

#include "core/engine/commit_metadata.h"

namespace weir {

Task::Task(const Plan& taskPlan, std::int32_t groupIndex, std::int32_t taskPartition)
    : plan(&taskPlan),
      groupId(groupIndex),
      partition(taskPartition),
      stores(taskPlan, group(), taskPartition),
      clocks(group().clocks.size(), kNoTime) {}

std::vector<TopicPartition> Task::inputPartitions() const {
    std::vector<TopicPartition> partitions;
    for (const TopicId topic : group().inputs) {
        if (partition < plan->topics[topic].partitions) partitions.push_back({topic, partition});
    }
    return partitions;
}

void Task::resumeFrom(std::span<const Position> committed) {
    for (const Position& position : committed) {
        const CommitMetadata metadata = CommitMetadata::decode(position.metadata);
        inputs.add(position.partition, position.offset, metadata.partitionTime);
        streamTime = std::max(streamTime, metadata.partitionTime);
        for (std::size_t slot = 0; slot < clocks.size(); ++slot) {
            const auto saved = metadata.clocks.find(plan->clocks[group().clocks[slot]].name);
            if (saved != metadata.clocks.end()) clocks[slot] = std::max(clocks[slot], saved->second);
        }
    }
}

void Task::activate(Millis now) {
    running = true;
    for (std::int32_t id = 0; id < std::ssize(group().timers); ++id) {
        const TimerPlan& timer = group().timers[id];
        timer.wallClock ? wallTimers.push({now + timer.period, id}) : streamTimers.push({0, id});
    }
}

void Task::appendPositions(std::vector<Position>& positions) const {
    CommitMetadata metadata;
    for (std::size_t slot = 0; slot < clocks.size(); ++slot) {
        if (clocks[slot] != kNoTime) metadata.clocks[plan->clocks[group().clocks[slot]].name] = clocks[slot];
    }
    for (const InputQueues::Input& input : inputs.all()) {
        metadata.partitionTime = input.time;
        positions.push_back({input.partition, input.position, metadata.encode()});
    }
}

}  // namespace weir
