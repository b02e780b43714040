#pragma once

#include <vector>

#include "core/engine/ports.h"
#include "core/state/store_state.h"

namespace weir {

inline Fault fatal(Error error) { return {std::move(error.message)}; }

/// A task's stores, and how far each has followed the log that it is rebuilt from: its changelog, or a global table's
/// topic.
class TaskStores {
public:
    TaskStores(const Plan& plan, const TaskGroup& group, std::int32_t partition);

    /// Takes on what Storage holds where it can be trusted, wipes it where not, and starts to follow the rest of each
    /// log. `room` is the memory that loading may still take.
    Outcome<void> open(const Ports& ports, std::int64_t& room);
    /// Replays one batch of each changelog that is behind. Returns how many records that was.
    Outcome<std::size_t> restoreSome(const Ports& ports, Arena& arena);
    Outcome<void> stopRestoring(Cluster& cluster);
    /// In offsets. For a global table, until it has read what its topic held at the start.
    [[nodiscard]] std::int64_t remaining() const;

    /// For a global table, whose task reads its topic.
    [[nodiscard]] std::int64_t offsetIn(std::int32_t partition) const { return checkpoints_[0].offsets[partition]; }
    void setOffsetIn(std::int32_t partition, std::int64_t offset);

    /// Writes the stores that have changed to Storage. All that they hold must be committed.
    Outcome<void> save(const Ports& ports);

    StoreState& operator[](std::size_t slot) { return states_[slot]; }
    [[nodiscard]] std::vector<StoreState>& states() { return states_; }
    [[nodiscard]] const std::vector<StoreState>& states() const { return states_; }

private:
    struct Lag {
        std::size_t slot;
        TopicPartition log;
        std::int64_t end;
    };

    Outcome<void> openStore(std::size_t slot, const Ports& ports, std::int64_t& room);
    [[nodiscard]] std::int64_t offsetOf(const Lag& lag) const {
        return checkpoints_[lag.slot].offsets[group_->global ? lag.log.partition : 0];
    }

    const Plan* plan_;
    const TaskGroup* group_;
    std::int32_t partition_;
    std::vector<StoreState> states_;
    std::vector<Checkpoint> checkpoints_;
    std::vector<Lag> behind_;
};

}  // namespace weir
