#include "simulator/memory_cluster.h"

namespace weir {

MemoryCluster::MemoryCluster(std::shared_ptr<const Plan> plan)
    : plan_(std::move(plan)), transactional_(plan_->config.guarantee == Guarantee::ExactlyOnce) {
    for (const TopicPlan& topic : plan_->topics) {
        topics_.push_back({topic.name, shownFormats(*plan_, topic.name), topic.role == TopicPlan::Role::External,
                           std::vector<Partition>(topic.partitions)});
    }
}

void MemoryCluster::announce(TopicPartition partition) {
    Partition& state = at(partition);
    if (state.readAt && !state.heldFrom && !std::exchange(state.announced, true)) news_.readable.push_back(partition);
}

void MemoryCluster::produce(TopicPartition to, const WireRecord& record) {
    at(to).log.append(record);
    announce(to);
}

void MemoryCluster::setHeld(TopicPartition partition, bool held) {
    Partition& state = at(partition);
    state.heldFrom = held ? state.heldFrom.value_or(state.log.bounds().end) : std::optional<std::int64_t>();
    announce(partition);
}

std::int64_t MemoryCluster::heldRecords() const {
    std::int64_t count = 0;
    for (const Topic& topic : topics_) {
        for (const Partition& partition : topic.partitions)
            count += partition.heldFrom ? partition.log.bounds().end - *partition.heldFrom : 0;
    }
    return count;
}

void MemoryCluster::dropMember() {
    transaction_.clear();
    news_ = {};
    for (Topic& topic : topics_) {
        for (Partition& partition : topic.partitions) {
            partition.readAt = partition.writtenEnd = std::nullopt;
            partition.announced = false;
        }
    }
}

TopicRecord MemoryCluster::output(std::size_t index) const {
    const auto& [partition, record] = outputs_[index];
    return {topics_[partition.topic].name, partition.partition, topics_[partition.topic].formats, *record};
}

void MemoryCluster::forgetThePast() {
    outputs_.clear();
    for (Topic& topic : topics_) {
        for (Partition& partition : topic.partitions)
            partition.log.deleteBefore(partition.readAt.value_or(partition.log.bounds().end));
    }
}

Outcome<TopicInfo> MemoryCluster::topic(std::string_view name) {
    TopicId id = plan_->findTopic(name);
    if (id == kNoTopic) {
        const auto [added, isNew] = addedTopics_.emplace(name, static_cast<TopicId>(topics_.size()));
        if (isNew) topics_.push_back({added->first, shownFormats(*plan_, name), true, std::vector<Partition>(1)});
        id = added->second;
    }
    return TopicInfo{id, static_cast<std::int32_t>(topics_[id].partitions.size()), topics_[id].name};
}

Outcome<std::vector<LogBounds>> MemoryCluster::bounds(std::span<const TopicPartition> partitions) {
    std::vector<LogBounds> found;
    for (const TopicPartition& partition : partitions) found.push_back(at(partition).log.bounds());
    return found;
}

Outcome<void> MemoryCluster::subscribe(std::span<const TopicId> leads) {
    Rebalance& all = news_.rebalance.emplace();
    for (const TopicId topic : leads) {
        for (std::int32_t partition = 0; partition < std::ssize(topics_[topic].partitions); ++partition)
            all.leads.push_back({topic, partition});
    }
    return {};
}

Outcome<void> MemoryCluster::poll(ClusterEvents& events) {
    events.rebalance = std::exchange(news_.rebalance, std::nullopt);
    events.readable.swap(news_.readable);
    news_.readable.clear();
    for (const TopicPartition& partition : events.readable) at(partition).announced = false;
    return {};
}

Outcome<void> MemoryCluster::assign(std::span<const Position> starts) {
    for (const Position& start : starts) WEIR_TRY(follow(start.partition, start.offset));
    return {};
}

Outcome<void> MemoryCluster::unassign(std::span<const TopicPartition> inputs) {
    for (const TopicPartition& input : inputs) WEIR_TRY(unfollow(input));
    return {};
}

Outcome<std::vector<Position>> MemoryCluster::committed(std::span<const TopicPartition> inputs) {
    std::vector<Position> found;
    for (const TopicPartition& input : inputs)
        found.push_back({input, at(input).committed.offset, at(input).committed.metadata});
    return found;
}

Outcome<void> MemoryCluster::follow(TopicPartition partition, std::int64_t offset) {
    at(partition).readAt = offset;
    announce(partition);
    return {};
}

Outcome<void> MemoryCluster::unfollow(TopicPartition partition) {
    at(partition).readAt.reset();
    return {};
}

Outcome<Fetched> MemoryCluster::fetch(TopicPartition partition) {
    Partition& state = at(partition);
    const LogBounds log = state.log.bounds();
    const std::int64_t from = state.readAt.value();
    if (from < log.start || from > log.end) {
        return std::unexpected(Fault{absl::StrCat("offset ", from, " is not in partition ", partition.partition,
                                                  " of '", topics_[partition.topic].name, "'.")});
    }
    Fetched batch = state.log.read(from, state.heldFrom.value_or(log.end));
    state.readAt = batch.nextOffset;
    return batch;
}

void MemoryCluster::publish(const Outbox& records) {
    for (std::size_t i = 0; i < records.size(); ++i) {
        const auto [to, record] = records[i];
        const WireRecord& stored = at(to).log.append(record);
        at(to).writtenEnd = stored.offset + 1;
        if (topics_[to.topic].external) outputs_.push_back({to, &stored});
        announce(to);
    }
}

Outcome<void> MemoryCluster::send(const Outbox& records) {
    if (!transactional_) publish(records);
    for (std::size_t i = 0; transactional_ && i < records.size(); ++i)
        transaction_.add(records[i].to, records[i].record);
    return {};
}

Outcome<void> MemoryCluster::beginCommit(std::span<const Position> offsets) {
    publish(transaction_);
    transaction_.clear();
    for (const Position& position : offsets) at(position.partition).committed = position;
    return {};
}

Outcome<void> MemoryCluster::abort() {
    transaction_.clear();
    return {};
}

}  // namespace weir
