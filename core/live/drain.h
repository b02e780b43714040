#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/engine/worker.h"
#include "core/kafka/kafka_cluster.h"
#include "core/live/link.h"

namespace weir {

/// The most topics that a record can pass through after its input, or nothing if the pipeline has a cycle.
std::optional<int> chainDepth(const Plan& plan);

/// Decides when the whole group has committed all input present at the start, and all that it caused.
///
/// It works in rounds. The first waits for the ends that the inputs had at the start; each later one for the ends that
/// the topics which the pipeline writes to itself have by then. The worker is asked to commit only once it has reached
/// a round's ends, because an earlier commit would change what the record cache merges.
class Drain {
public:
    static Result<Drain> start(Link& link, kafka::KafkaCluster& cluster);

    /// Call after each step. True once drained.
    Result<bool> advance(Worker& worker);
    /// How long the caller may sleep, if the cluster has no news.
    [[nodiscard]] Millis pause() const;

private:
    Drain(Link& link, kafka::KafkaCluster& cluster);
    /// Aims at the present ends of these partitions. True if any is further than before.
    Result<bool> aimAt(const std::vector<TopicPartition>& partitions);
    [[nodiscard]] std::vector<TopicPartition> selfWritten() const;
    [[nodiscard]] bool reached(const std::vector<Position>& positions) const;
    /// Forgets the ends that are committed. True if any that is left is this worker's.
    Result<bool> dropCommitted(const Worker& worker, const std::vector<Position>& positions);
    Result<bool> nextRound();

    Link* link_;
    kafka::KafkaCluster* cluster_;
    std::vector<TopicPartition> inputs_;
    std::optional<int> depth_;
    std::map<TopicPartition, std::int64_t> aimed_;    ///< The furthest end so far.
    std::map<TopicPartition, std::int64_t> waiting_;  ///< Those that are not committed yet.
    int round_ = 0;
    int catchUps_ = 0;
    Millis backoff_ = 0;  ///< 0 until the round's ends are reached.
    Millis nextCheck_ = 0;
    Millis nextRequest_ = 0;
};

}  // namespace weir
