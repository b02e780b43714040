#include "core/engine/task_stores.h"

#include <algorithm>

namespace weir {
namespace {

bool canContinueFrom(const Checkpoint& saved, const TopicInfo& topic, const std::vector<LogBounds>& bounds,
                     Millis now) {
    if (saved.topicUuid != topic.uuid || saved.offsets.size() != bounds.size()) return false;
    const bool tombstonesMayBeGone = now - saved.savedAt >= topic.tombstoneRetention;
    return std::ranges::equal(saved.offsets, bounds, [&](std::int64_t offset, const LogBounds& log) {
        return offset == log.end || (offset >= log.start && offset < log.end && !tombstonesMayBeGone);
    });
}

}  // namespace

TaskStores::TaskStores(const Plan& plan, const TaskGroup& group, std::int32_t partition)
    : plan_(&plan), group_(&group), partition_(partition), checkpoints_(group.stores.size()) {
    states_.reserve(group.stores.size());
    for (const StoreId store : group.stores) states_.emplace_back(plan.stores[store].spec, partition);
}

Outcome<void> TaskStores::open(const Ports& ports, std::int64_t& room) {
    for (std::size_t slot = 0; slot < states_.size(); ++slot) WEIR_TRY(openStore(slot, ports, room));
    return {};
}

Outcome<void> TaskStores::openStore(std::size_t slot, const Ports& ports, std::int64_t& room) {
    StoreState& state = states_[slot];
    const TopicId topic = group_->global ? group_->inputs[0] : state.spec().changelog;
    std::vector<TopicPartition> logs{{topic, partition_}};
    for (std::int32_t other = 1; group_->global && other < group_->partitions; ++other) logs.push_back({topic, other});
    WEIR_ASSIGN(const TopicInfo info, ports.cluster.topic(plan_->topics[topic].name));
    WEIR_ASSIGN(const std::vector<LogBounds> bounds, ports.cluster.bounds(logs));
    WEIR_ASSIGN(const std::optional<Checkpoint> saved, state.readCheckpoint(ports.storage).transform_error(fatal));

    if (ports.observer != nullptr)
        ports.observer->observeRow({RowAccess::Open, &state.spec(), partition_, {}, plan_->topics[topic].name});
    Checkpoint& checkpoint = checkpoints_[slot];
    if (saved && canContinueFrom(*saved, info, bounds, ports.clock.now())) {
        checkpoint = *saved;
        state.adopt(ports.storage, room);
    } else {
        WEIR_TRY(state.wipe(ports.storage).transform_error(fatal));
        checkpoint = {.topicUuid = info.uuid};
        for (const LogBounds& log : bounds) checkpoint.offsets.push_back(log.start);
    }
    for (std::size_t i = 0; i < logs.size(); ++i) {
        const bool isBehind = checkpoint.offsets[i] < bounds[i].end;
        if (isBehind || group_->global) WEIR_TRY(ports.cluster.follow(logs[i], checkpoint.offsets[i]));
        if (isBehind) behind_.push_back({slot, logs[i], bounds[i].end});
    }
    return {};
}

Outcome<std::size_t> TaskStores::restoreSome(const Ports& ports, Arena& arena) {
    std::size_t replayed = 0;
    for (auto lag = behind_.begin(); lag != behind_.end();) {
        WEIR_ASSIGN(const Fetched batch, ports.cluster.fetch(lag->log));
        StoreState& state = states_[lag->slot];
        for (const WireRecord& record : batch.records) {
            const Arena::Scope oneRecord(arena);
            if (!record.key || state.restore(*record.key, record.value, record.timestamp, ports.storage, arena))
                continue;
            return std::unexpected(Fault{absl::StrCat(
                "the changelog '", plan_->topics[lag->log.topic].name, "' holds another kind of store than '",
                state.spec().name, "' is now. Give its node a new id, so that it starts with new state.")});
        }
        state.expire();
        replayed += batch.records.size();
        std::int64_t& offset = checkpoints_[lag->slot].offsets[0];
        offset = std::max(offset, batch.nextOffset);
        if (offset < lag->end) {
            ++lag;
            continue;
        }
        WEIR_TRY(ports.cluster.unfollow(lag->log));
        lag = behind_.erase(lag);
    }
    return replayed;
}

Outcome<void> TaskStores::stopRestoring(Cluster& cluster) {
    for (; !behind_.empty(); behind_.pop_back()) WEIR_TRY(cluster.unfollow(behind_.back().log));
    return {};
}

std::int64_t TaskStores::remaining() const {
    std::int64_t offsets = 0;
    for (const Lag& lag : behind_) offsets += lag.end - offsetOf(lag);
    return offsets;
}

void TaskStores::setOffsetIn(std::int32_t partition, std::int64_t offset) {
    checkpoints_[0].offsets[partition] = offset;
    std::erase_if(behind_, [&](const Lag& lag) { return offsetOf(lag) >= lag.end; });
}

Outcome<void> TaskStores::save(const Ports& ports) {
    for (std::size_t slot = 0; slot < states_.size(); ++slot) {
        StoreState& state = states_[slot];
        if (state.unsavedBytes() == 0) continue;
        Checkpoint& checkpoint = checkpoints_[slot];
        // Without an offset the old one stays, and replaying from there is harmless.
        if (state.hasLogged())
            checkpoint.offsets[0] =
                ports.cluster.writtenEnd({state.spec().changelog, partition_}).value_or(checkpoint.offsets[0]);
        checkpoint.savedAt = ports.clock.now();
        WEIR_TRY(state.save(checkpoint, ports.storage).transform_error(fatal));
    }
    return {};
}

}  // namespace weir
