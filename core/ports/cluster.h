#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ports/wire.h"

namespace weir {

struct Fault {
    std::string message;
    /// The work since the last commit is lost or its fate unknown. The worker calls Cluster::abort(), discards
    /// what it has not committed and starts again from the committed offsets. Any other fault ends the run.
    bool recoverable = false;
};

template <class T>
using Outcome = std::expected<T, Fault>;

struct Position {
    TopicPartition partition;
    std::int64_t offset = -1;  ///< Of the next record to read; -1 if the group has committed none.
    std::string metadata;
};

struct LogBounds {
    std::int64_t start = 0;
    std::int64_t end = 0;  ///< As a read_uncommitted consumer sees it.
};

struct TopicInfo {
    TopicId id = kNoTopic;
    std::int32_t partitions = 0;
    std::string uuid;                  ///< Changes when the topic is made anew.
    Millis tombstoneRetention = kDay;  ///< `delete.retention.ms`, where it can be read.
};

/// A change in which lead partitions this member owns. The worker answers Assigned with exactly one assign(), and the
/// others with exactly one unassign(), even for an empty list. Before that it may commit, and no other change is
/// reported.
struct Rebalance {
    enum class Kind : std::uint8_t { Assigned, Revoked, Lost };
    Kind kind = Kind::Assigned;
    std::vector<TopicPartition> leads;
};

struct ClusterEvents {
    std::optional<Rebalance> rebalance;
    /// Partitions for which fetch() has news (records, a new nextOffset or caughtUp), in order of arrival.
    /// One is listed at least once after news that follows an empty fetch(); spare mentions are harmless.
    std::vector<TopicPartition> readable;
};

/// One worker's view of Kafka: a group member, a producer and a reader of changelogs. Used from one thread.
/// It is made for one plan, whose topics exist and keep their ids, and for that plan's guarantee.
class Cluster {
public:
    virtual ~Cluster() = default;

    /// Finds a topic of the plan, or any other, which then gets the next id. Repeated calls are cheap.
    virtual Outcome<TopicInfo> topic(std::string_view name) = 0;
    virtual Outcome<std::vector<LogBounds>> bounds(std::span<const TopicPartition> partitions) = 0;

    /// Joins the group. Called once.
    virtual Outcome<void> subscribe(std::span<const TopicId> leads) = 0;
    /// Replaces `events`, without waiting. Reports a failed send.
    virtual Outcome<void> poll(ClusterEvents& events) = 0;
    /// Starts reading inputs: leads and their companions, each at an offset that is 0 or more.
    virtual Outcome<void> assign(std::span<const Position> starts) = 0;
    virtual Outcome<void> unassign(std::span<const TopicPartition> inputs) = 0;
    /// Moves assigned inputs, and discards what was read ahead.
    virtual Outcome<void> seek(std::span<const Position> starts) = 0;
    /// Waits for the outcome of any transaction that holds offsets for these partitions.
    virtual Outcome<std::vector<Position>> committed(std::span<const TopicPartition> inputs) = 0;

    /// Starts and stops reading a partition outside the group: a changelog, or the topic of a global table.
    virtual Outcome<void> follow(TopicPartition partition, std::int64_t offset) = 0;
    virtual Outcome<void> unfollow(TopicPartition partition) = 0;

    /// The next batch of an assigned or followed partition, without waiting. An offset that has left the log is fatal.
    virtual Outcome<Fetched> fetch(TopicPartition partition) = 0;

    /// Takes all the records, waiting for room if it must. Never called while a commit is under way.
    virtual Outcome<void> send(const Outbox& records) = 0;
    /// Starts to make all that was sent durable, and then the offsets: in one transaction under exactly-once.
    /// `offsets` is never empty. Meanwhile the worker may poll and fetch.
    virtual Outcome<void> beginCommit(std::span<const Position> offsets) = 0;
    /// True once that commit has succeeded. With `wait` it returns only when the commit is over.
    virtual Outcome<bool> commitFinished(bool wait) = 0;
    /// Gives up what was sent since the last commit, where the guarantee allows, and is then ready to send again.
    virtual Outcome<void> abort() = 0;
    /// After a commit: the offset that follows the last record that this worker wrote there, if it wrote any.
    virtual std::optional<std::int64_t> writtenEnd(TopicPartition partition) = 0;
    /// Asks for the records before these offsets to be deleted. Does not wait, and failure is harmless.
    virtual void purge(std::span<const Position> before) = 0;
};

}  // namespace weir
