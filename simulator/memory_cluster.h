#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/exchange/record_text.h"
#include "core/plan/plan.h"
#include "simulator/log.h"

namespace weir {

/// A simulated Kafka with one group member, as a value. Under exactly-once, what is sent reaches the logs at its
/// commit. A topic that the plan lacks comes into being, with one partition, when it is first asked for.
class MemoryCluster : public Cluster {
public:
    explicit MemoryCluster(std::shared_ptr<const Plan> plan);

    /// Writes a record from outside the application.
    void produce(TopicPartition to, const WireRecord& record);
    /// While a partition is held, what arrives in it is hidden from fetch().
    void setHeld(TopicPartition partition, bool held);
    [[nodiscard]] std::int64_t heldRecords() const;
    /// The member dies: its open transaction is aborted, and the next to subscribe gets all partitions.
    void dropMember();

    /// What the application has written to topics that are not internal, in the order that it became visible.
    [[nodiscard]] std::size_t outputCount() const { return outputs_.size(); }
    [[nodiscard]] TopicRecord output(std::size_t index) const;
    /// Frees the outputs, and all records that nobody has yet to read. After this nothing can be replayed or restored.
    void forgetThePast();

    Outcome<TopicInfo> topic(std::string_view name) override;
    Outcome<std::vector<LogBounds>> bounds(std::span<const TopicPartition> partitions) override;
    Outcome<void> subscribe(std::span<const TopicId> leads) override;
    Outcome<void> poll(ClusterEvents& events) override;
    Outcome<void> assign(std::span<const Position> starts) override;
    Outcome<void> unassign(std::span<const TopicPartition> inputs) override;
    Outcome<void> seek(std::span<const Position> starts) override { return assign(starts); }
    Outcome<std::vector<Position>> committed(std::span<const TopicPartition> inputs) override;
    Outcome<void> follow(TopicPartition partition, std::int64_t offset) override;
    Outcome<void> unfollow(TopicPartition partition) override;
    Outcome<Fetched> fetch(TopicPartition partition) override;
    Outcome<void> send(const Outbox& records) override;
    Outcome<void> beginCommit(std::span<const Position> offsets) override;
    Outcome<bool> commitFinished(bool /*wait*/) override { return true; }
    Outcome<void> abort() override;
    std::optional<std::int64_t> writtenEnd(TopicPartition partition) override { return at(partition).writtenEnd; }
    void purge(std::span<const Position> /*before*/) override {}

private:
    struct Partition {
        Log log;
        std::optional<std::int64_t> readAt;
        std::optional<std::int64_t> heldFrom;
        std::optional<std::int64_t> writtenEnd;
        Position committed;
        bool announced = false;
    };
    struct Topic {
        std::string name;
        Formats formats;
        bool external = true;
        std::vector<Partition> partitions;
    };
    struct Output {
        TopicPartition partition;
        const WireRecord* record;
    };

    Partition& at(TopicPartition partition) { return topics_[partition.topic].partitions[partition.partition]; }
    void announce(TopicPartition partition);
    void publish(const Outbox& records);

    std::shared_ptr<const Plan> plan_;
    bool transactional_;
    std::vector<Topic> topics_;
    std::map<std::string, TopicId, std::less<>> addedTopics_;
    ClusterEvents news_;
    Outbox transaction_;
    std::vector<Output> outputs_;
};

}  // namespace weir
