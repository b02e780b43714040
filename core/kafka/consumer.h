#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/kafka/partition_reader.h"

namespace weir::kafka {

/// Reads the partitions that it is told to, from the offsets that it is told to. It may also be a member of the group.
class Consumer {
public:
    struct Options {
        Role role = Role::Follower;
        std::vector<TopicId> topics;  ///< That it may read. Naming them early saves a second at the first fetch.
        std::size_t partitions = 1;   ///< How many it may read at once. They share one budget for reading ahead.
        bool readCommitted = true;
        std::string instanceId;  ///< Of a member.
    };

    static Result<std::unique_ptr<Consumer>> open(Session& session, const Options& options);
    /// A member leaves its group, so that others take over at once.
    ~Consumer();

    Outcome<void> subscribe(std::span<const TopicId> topics);
    /// Adds to `events`. A rebalance is reported once, and must be answered by add() or remove().
    Outcome<void> poll(ClusterEvents& events);

    Outcome<void> add(std::span<const Position> starts);
    Outcome<void> remove(std::span<const TopicPartition> partitions);
    Outcome<void> seek(std::span<const Position> starts);
    /// Null unless it was added.
    PartitionReader* reader(TopicPartition partition);

    /// Any thread may commit through it.
    [[nodiscard]] rd_kafka_s* client() const { return client_.get(); }

private:
    Consumer(Session& session, Client client);
    Outcome<void> takeError(rd_kafka_op_s* event);
    Rebalance toRebalance(rd_kafka_op_s* event);
    Outcome<void> seekOne(const Position& start);
    void leaveGroup();
    /// Gives up every partition, and declines any that is offered.
    void declineRebalances();

    Session& session_;
    std::shared_ptr<rd_kafka_s> client_;
    Queue events_;
    std::vector<Owned<rd_kafka_topic_s>> topics_;
    ReadableSet readable_;
    std::map<TopicPartition, PartitionReader> readers_;
    std::optional<Rebalance::Kind> unanswered_;
    bool subscribed_ = false;
};

}  // namespace weir::kafka
