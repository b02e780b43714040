#include "simulator/memory_kafka.h"

#include <algorithm>

namespace weir {
namespace {

/// The client's name for a partition, if it has one.
std::optional<TopicPartition> asKnownTo(const MemoryKafka::Client& client, TopicPartition partition) {
    const TopicId own = partition.topic < std::ssize(client.ownIds) ? client.ownIds[partition.topic] : kNoTopic;
    if (own == kNoTopic || partition.partition >= std::ssize(client.readings[own])) return std::nullopt;
    return TopicPartition{own, partition.partition};
}

}  // namespace

void MemoryKafka::Client::announce(TopicPartition own) {
    if (reading(own).next && !std::exchange(reading(own).announced, true)) readable.push_back(own);
}

std::size_t MemoryKafka::groupIndex(const std::string& name) {
    const auto index = static_cast<std::size_t>(
        std::ranges::find(groups_, name, &decltype(groups_)::value_type::first) - groups_.begin());
    if (index == groups_.size()) groups_.emplace_back(name, ConsumerGroup());
    return index;
}

Status MemoryKafka::connect(int instance, std::shared_ptr<const Plan> plan) {
    WEIR_TRY(broker.createTopics(*plan));
    Client& fresh = clients_[instance] = {.group = groupIndex(plan->config.applicationId)};
    for (const TopicPlan& topic : plan->topics) introduce(fresh, broker.find(topic.name));
    fresh.plan = std::move(plan);
    return {};
}

void MemoryKafka::disconnect(int instance) {
    groupOf(client(instance)).leave(instance);
    clients_.erase(instance);
}

TopicId MemoryKafka::introduce(Client& client, TopicId topic) {
    client.ownIds.resize(broker.topics().size(), kNoTopic);
    if (client.ownIds[topic] == kNoTopic) {
        client.ownIds[topic] = static_cast<TopicId>(client.brokerIds.size());
        client.brokerIds.push_back(topic);
        client.readings.emplace_back(broker.topics()[topic].partitions.size());
    }
    return client.ownIds[topic];
}

void MemoryKafka::announce(TopicPartition partition) {
    if (broker.at(partition).heldFrom) return;
    for (auto& [instance, each] : clients_) {
        if (const auto own = asKnownTo(each, partition)) each.announce(*own);
    }
}

void MemoryKafka::produce(TopicPartition to, const WireRecord& record) {
    broker.at(to).log.append(record);
    announce(to);
}

void MemoryKafka::publish(TopicPartition to, const WireRecord& record) {
    broker.publish(to, record);
    announce(to);
}

void MemoryKafka::setHeld(TopicPartition partition, bool held) {
    Broker::Partition& state = broker.at(partition);
    state.heldFrom = held ? state.heldFrom.value_or(state.log.bounds().end) : std::optional<std::int64_t>();
    announce(partition);
}

std::int64_t MemoryKafka::heldRecords() const {
    std::int64_t count = 0;
    for (const Broker::Topic& topic : broker.topics()) {
        for (const Broker::Partition& partition : topic.partitions)
            count += partition.heldFrom ? partition.log.bounds().end - *partition.heldFrom : 0;
    }
    return count;
}

void MemoryKafka::forgetThePast() {
    broker.forgetOutputs();
    for (TopicId topic = 0; topic < std::ssize(broker.topics()); ++topic) {
        for (std::int32_t partition = 0; partition < std::ssize(broker.topics()[topic].partitions); ++partition) {
            Log& log = broker.at({topic, partition}).log;
            std::int64_t needed = log.bounds().end;
            for (auto& [instance, each] : clients_) {
                if (const auto own = asKnownTo(each, {topic, partition}))
                    needed = std::min(needed, each.reading(*own).next.value_or(needed));
            }
            log.deleteBefore(needed);
        }
    }
}

}  // namespace weir
