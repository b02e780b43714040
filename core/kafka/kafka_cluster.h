#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "core/kafka/admin.h"
#include "core/kafka/consumer.h"
#include "core/kafka/producer.h"

namespace weir::kafka {

/// The Cluster port on a real cluster. News signals the session's wakeup.
class KafkaCluster final : public Cluster {
public:
    /// The session must have numbered the plan's topics first, and nothing else. An instance that comes back after a
    /// crash under the same `instanceId` resumes at once.
    static Result<std::unique_ptr<KafkaCluster>> open(Session& session, Admin& admin, std::shared_ptr<const Plan> plan,
                                                      std::string_view instanceId);
    /// Gives up an open transaction and leaves the group.
    ~KafkaCluster() override;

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
    Outcome<bool> commitFinished(bool wait) override;
    Outcome<void> abort() override;
    std::optional<std::int64_t> writtenEnd(TopicPartition partition) override;
    void purge(std::span<const Position> before) override;

    /// Waits until what was sent is in the log, unless a commit is seeing to that. A failure shows at the next poll.
    void flush();

private:
    KafkaCluster(Session& session, Admin& admin, std::shared_ptr<const Plan> plan);
    Status describeTopics();
    Status connect(std::string_view instanceId);
    Result<std::unique_ptr<Consumer>> openConsumer(Role role, std::string instanceId);
    /// A plan holds for the partition counts that it was made for.
    Outcome<void> checkInputsUnchanged();

    Session& session_;
    Admin& admin_;
    std::shared_ptr<const Plan> plan_;
    std::map<std::string, TopicInfo, std::less<>> topics_;
    std::unique_ptr<Consumer> member_;
    std::unique_ptr<Consumer> follower_;  ///< Made on first use.
    std::unique_ptr<Producer> producer_;
    Millis nextInputCheck_ = 0;
    bool uncommitted_ = false;
    Outcome<void> commitOutcome_;
    std::atomic<bool> commitOver_ = false;
    std::jthread committer_;  ///< It alone uses the producer while it is joinable.
};

}  // namespace weir::kafka
