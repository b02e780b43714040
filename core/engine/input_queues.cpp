#include "core/engine/input_queues.h"

#include <algorithm>

namespace weir {

std::size_t InputQueues::indexOf(TopicPartition partition) const {
    return static_cast<std::size_t>(std::ranges::find(inputs_, partition, &Input::partition) - inputs_.begin());
}

void InputQueues::offer(std::size_t index, TimeOfHead timeOf) {
    Input& input = inputs_[index];
    input.position = input.head().offset;
    heads_.push({inputs_.size() > 1 ? timeOf(input) : 0, static_cast<std::int32_t>(index)});
}

Outcome<bool> InputQueues::refill(std::size_t index, Cluster& cluster, Millis now, TimeOfHead timeOf) {
    Input& input = inputs_[index];
    if (input.hasRecord()) return false;
    WEIR_ASSIGN(input.batch, cluster.fetch(input.partition));
    input.next = 0;
    if (!input.batch.caughtUp) input.emptySince = kNoTime;
    if (input.hasRecord()) {
        offer(index, timeOf);
        return false;
    }
    if (input.batch.caughtUp && input.emptySince == kNoTime) input.emptySince = now;
    return input.batch.nextOffset > std::exchange(input.position, std::max(input.position, input.batch.nextOffset));
}

Outcome<void> InputQueues::advance(std::size_t index, Millis takenTime, Cluster& cluster, Millis now,
                                   TimeOfHead timeOf) {
    Input& input = inputs_[index];
    input.time = std::max(input.time, takenTime);
    input.position = input.head().offset + 1;
    ++input.next;
    if (!input.hasRecord()) return refill(index, cluster, now, timeOf).transform([](bool) {});
    offer(index, timeOf);
    return {};
}

Millis InputQueues::idleDeadline(Millis maxIdle) const {
    Millis deadline = 0;
    for (const Input& input : inputs_) {
        if (input.hasRecord()) continue;
        if (!input.batch.caughtUp) return kNever;
        deadline = std::max(deadline, input.emptySince + maxIdle);
    }
    return deadline;
}

}  // namespace weir
