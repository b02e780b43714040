#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/exchange/scenario.h"
#include "simulator/broker.h"
#include "simulator/consumer_group.h"

namespace weir {

/// A simulated Kafka, as a value: its topics, its groups, and the clients of each instance. MemoryCluster is the port
/// to it. Under exactly-once, what a client sends reaches the logs at its commit.
class MemoryKafka {
public:
    /// What is to go wrong in a client's next commit.
    struct Fate {
        ActionDetails::Stage crashAfter = ActionDetails::Stage::Now;  ///< Now means no crash.
        std::optional<bool> failsApplied;  ///< It reports a failure, though it may have been applied.
    };
    /// Its TopicIds are those of its plan.
    struct Client {
        struct Reading {
            std::optional<std::int64_t> next;
            std::optional<std::int64_t> writtenEnd;
            bool announced = false;
        };

        std::shared_ptr<const Plan> plan;
        std::size_t group = 0;
        std::vector<TopicId> brokerIds;
        std::vector<TopicId> ownIds;  ///< By the broker's id; kNoTopic for one that it does not know.
        std::vector<std::vector<Reading>> readings;
        std::vector<TopicPartition> readable;
        Outbox unpublished;
        Fate fate;
        bool crashed = false;

        [[nodiscard]] TopicPartition onBroker(TopicPartition own) const {
            return {brokerIds[own.topic], own.partition};
        }
        Reading& reading(TopicPartition own) { return readings[own.topic][own.partition]; }
        void announce(TopicPartition own);
    };

    Broker broker;

    /// Creates the plan's missing topics, and gives the instance its clients.
    Status connect(int instance, std::shared_ptr<const Plan> plan);
    /// It is fenced at once: its open transaction is aborted, and its partitions are free.
    void disconnect(int instance);
    Client& client(int instance) { return clients_.at(instance); }
    /// Makes a broker's topic known to a client, and returns the client's id for it.
    TopicId introduce(Client& client, TopicId topic);
    ConsumerGroup& group(const std::string& name) { return groups_[groupIndex(name)].second; }
    ConsumerGroup& groupOf(const Client& client) { return groups_[client.group].second; }

    // These take the broker's ids.
    /// Writes a record from outside the application.
    void produce(TopicPartition to, const WireRecord& record);
    void publish(TopicPartition to, const WireRecord& record);
    void setHeld(TopicPartition partition, bool held);
    [[nodiscard]] std::int64_t heldRecords() const;
    /// Frees the outputs, and all records that no client has yet to read. After this nothing can be replayed or
    /// restored.
    void forgetThePast();

private:
    std::size_t groupIndex(const std::string& name);
    void announce(TopicPartition partition);

    std::map<int, Client> clients_;
    std::vector<std::pair<std::string, ConsumerGroup>> groups_;
};

}  // namespace weir
