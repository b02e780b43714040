#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "core/engine/java_heap.h"
#include "core/ports/cluster.h"

namespace weir {

/// A task's input partitions, and the choice of its next record: the earliest of their heads.
class InputQueues {
public:
    struct Input {
        TopicPartition partition;
        std::int64_t position = 0;  ///< What a commit would record.
        Millis time = kNoTime;      ///< The largest timestamp taken.
        Fetched batch;
        std::size_t next = 0;
        Millis emptySince = kNoTime;  ///< When it was first seen to be empty and caught up.

        [[nodiscard]] bool hasRecord() const { return next < batch.records.size(); }
        [[nodiscard]] const WireRecord& head() const { return batch.records[next]; }
    };
    using TimeOfHead = absl::FunctionRef<Millis(const Input&)>;

    void add(TopicPartition partition, std::int64_t position, Millis time) {
        inputs_.push_back({partition, position, time});
    }
    [[nodiscard]] const std::vector<Input>& all() const { return inputs_; }
    [[nodiscard]] std::size_t indexOf(TopicPartition partition) const;

    /// Fetches if the input has no record. True if its position moved with none, over markers or gaps.
    Outcome<bool> refill(std::size_t index, Cluster& cluster, Millis now, TimeOfHead timeOf);

    /// When the task may take a record: kNever while it has none, or an empty input may be lagging.
    [[nodiscard]] Millis readyAt(Millis maxIdle) const {
        if (heads_.empty()) return kNever;
        return heads_.size() == inputs_.size() || maxIdle < 0 ? 0 : idleDeadline(maxIdle);
    }
    /// The input whose head is next. Process that, then call advance().
    std::size_t take() { return static_cast<std::size_t>(heads_.pop().id); }
    Outcome<void> advance(std::size_t index, Millis takenTime, Cluster& cluster, Millis now, TimeOfHead timeOf);

private:
    [[nodiscard]] Millis idleDeadline(Millis maxIdle) const;
    void offer(std::size_t index, TimeOfHead timeOf);

    std::vector<Input> inputs_;
    JavaHeap heads_;
};

}  // namespace weir
