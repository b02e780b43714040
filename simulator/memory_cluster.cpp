#include "simulator/memory_cluster.h"

namespace weir {

using Stage = ActionDetails::Stage;

Outcome<TopicInfo> MemoryCluster::topic(std::string_view name) {
    const TopicId id = kafka_.broker.topicNamed(name, shownFormats(*client_.plan, name));
    const Broker::Topic& found = kafka_.broker.topics()[id];
    return TopicInfo{kafka_.introduce(client_, id), static_cast<std::int32_t>(found.partitions.size()),
                     absl::StrCat(id, ".", found.generation), kafka_.broker.tombstoneRetention(id)};
}

Outcome<std::vector<LogBounds>> MemoryCluster::bounds(std::span<const TopicPartition> partitions) {
    std::vector<LogBounds> found;
    for (const TopicPartition& partition : partitions) {
        const Broker::Partition& state = kafka_.broker.at(client_.onBroker(partition));
        found.push_back({state.log.bounds().start,
                         std::max(state.log.bounds().start, state.heldFrom.value_or(state.log.bounds().end))});
    }
    return found;
}

Outcome<void> MemoryCluster::subscribe(std::span<const TopicId> leads) {
    std::vector<TopicPartition> partitions;
    for (const TopicId topic : leads) {
        for (std::int32_t partition = 0; partition < std::ssize(client_.readings[topic]); ++partition)
            partitions.push_back(client_.onBroker({topic, partition}));
    }
    kafka_.groupOf(client_).join(instance_, partitions);
    return {};
}

Outcome<void> MemoryCluster::poll(ClusterEvents& events) {
    events.rebalance = kafka_.groupOf(client_).nextChange(instance_);
    if (events.rebalance) {
        for (TopicPartition& lead : events.rebalance->leads) lead.topic = client_.ownIds[lead.topic];
    }
    polled_ = true;
    events.readable.swap(client_.readable);
    client_.readable.clear();
    for (const TopicPartition& partition : events.readable) client_.reading(partition).announced = false;
    return {};
}

Outcome<void> MemoryCluster::assign(std::span<const Position> starts) {
    kafka_.groupOf(client_).answer(instance_);
    return seek(starts);
}

Outcome<void> MemoryCluster::seek(std::span<const Position> starts) {
    for (const Position& start : starts) WEIR_TRY(follow(start.partition, start.offset));
    return {};
}

Outcome<void> MemoryCluster::unassign(std::span<const TopicPartition> inputs) {
    kafka_.groupOf(client_).answer(instance_);
    for (const TopicPartition& input : inputs) WEIR_TRY(unfollow(input));
    return {};
}

Outcome<std::vector<Position>> MemoryCluster::committed(std::span<const TopicPartition> inputs) {
    const auto& offsets = kafka_.groupOf(client_).offsets;
    std::vector<Position> found;
    for (const TopicPartition& input : inputs) {
        const auto saved = offsets.find(client_.onBroker(input));
        found.emplace_back(saved == offsets.end() ? Position() : saved->second).partition = input;
    }
    return found;
}

Outcome<void> MemoryCluster::follow(TopicPartition partition, std::int64_t offset) {
    client_.reading(partition).next = offset;
    client_.announce(partition);
    return {};
}

Outcome<void> MemoryCluster::unfollow(TopicPartition partition) {
    client_.reading(partition).next.reset();
    return {};
}

Outcome<Fetched> MemoryCluster::fetch(TopicPartition partition) {
    const Broker::Partition& state = kafka_.broker.at(client_.onBroker(partition));
    const LogBounds log = state.log.bounds();
    std::int64_t& next = client_.reading(partition).next.value();
    if (next < log.start || next > log.end) {
        return std::unexpected(Fault{absl::StrCat(
            "offset ", next, " has left partition ", partition.partition, " of '",
            client_.plan->topics[partition.topic].name,
            "', so records were deleted before they were processed. Lengthen the topic's retention, or reset the application.")});
    }
    Fetched batch = state.log.read(next, state.heldFrom.value_or(log.end));
    next = batch.nextOffset;
    return batch;
}

void MemoryCluster::publish(const Outbox& records, bool changelogsOnly) {
    const std::vector<TopicPlan>& topics = client_.plan->topics;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const auto [to, record] = records[i];
        if (changelogsOnly && (to.topic >= std::ssize(topics) || topics[to.topic].role != TopicPlan::Role::Changelog))
            continue;
        kafka_.publish(client_.onBroker(to), record);
        client_.reading(to).writtenEnd = kafka_.broker.at(client_.onBroker(to)).log.bounds().end;
    }
}

Outcome<void> MemoryCluster::send(const Outbox& records) {
    // Before a crash that only the changelog is to survive, records linger in the producer.
    const bool waits = transactional() || client_.fate.crashAfter == Stage::Changelog;
    if (!waits) publish(records, false);
    for (std::size_t i = 0; waits && i < records.size(); ++i) client_.unpublished.add(records[i].to, records[i].record);
    return {};
}

Outcome<void> MemoryCluster::beginCommit(std::span<const Position> offsets) {
    const MemoryKafka::Fate fate = std::exchange(client_.fate, {});
    const bool applied =
        fate.crashAfter == Stage::Now ? fate.failsApplied.value_or(true) : fate.crashAfter == Stage::Offsets;
    if (applied || !transactional()) publish(client_.unpublished, fate.crashAfter == Stage::Changelog);
    client_.unpublished.clear();
    for (const Position& position : applied ? offsets : std::span<const Position>())
        kafka_.groupOf(client_).offsets[client_.onBroker(position.partition)] = position;
    client_.crashed = fate.crashAfter != Stage::Now;
    if (client_.crashed || fate.failsApplied)
        return std::unexpected(Fault{"the outcome of a commit is unknown.", !client_.crashed});
    return {};
}

Outcome<void> MemoryCluster::abort() {
    client_.unpublished.clear();
    return {};
}

void MemoryCluster::purge(std::span<const Position> before) {
    for (const Position& position : before)
        kafka_.broker.at(client_.onBroker(position.partition)).log.deleteBefore(position.offset);
}

}  // namespace weir
