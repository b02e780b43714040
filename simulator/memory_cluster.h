#pragma once

#include "simulator/memory_kafka.h"

namespace weir {

/// The Cluster port of one connected instance. It holds nothing itself, and may be made for a single step.
/// A topic that the plan lacks comes into being, with one partition, when it is first asked for.
class MemoryCluster final : public Cluster {
public:
    MemoryCluster(MemoryKafka& kafka, int instance)
        : kafka_(kafka), client_(kafka.client(instance)), instance_(instance) {}

    Outcome<TopicInfo> topic(std::string_view name) override;
    Outcome<std::vector<LogBounds>> bounds(std::span<const TopicPartition> partitions) override;
    Outcome<void> subscribe(std::span<const TopicId> leads) override;
    Outcome<void> poll(ClusterEvents& events) override;
    Outcome<void> assign(std::span<const Position> starts) override;
    Outcome<void> unassign(std::span<const TopicPartition> inputs) override;
    Outcome<void> seek(std::span<const Position> starts) override;
    Outcome<std::vector<Position>> committed(std::span<const TopicPartition> inputs) override;
    Outcome<void> follow(TopicPartition partition, std::int64_t offset) override;
    Outcome<void> unfollow(TopicPartition partition) override;
    Outcome<Fetched> fetch(TopicPartition partition) override;
    Outcome<void> send(const Outbox& records) override;
    Outcome<void> beginCommit(std::span<const Position> offsets) override;
    Outcome<bool> commitFinished(bool /*wait*/) override { return true; }
    Outcome<void> abort() override;
    std::optional<std::int64_t> writtenEnd(TopicPartition partition) override {
        return client_.reading(partition).writtenEnd;
    }
    void purge(std::span<const Position> before) override;

    /// News has come since a poll through this object. A worker that is pausing does not poll.
    [[nodiscard]] bool hasFreshNews() const { return polled_ && !client_.readable.empty(); }

private:
    [[nodiscard]] bool transactional() const { return client_.plan->config.guarantee == Guarantee::ExactlyOnce; }
    void publish(const Outbox& records, bool changelogsOnly);

    MemoryKafka& kafka_;
    MemoryKafka::Client& client_;
    int instance_;
    bool polled_ = false;
};

}  // namespace weir
