#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/kafka/session.h"

namespace weir::kafka {

/// The partitions that have news. librdkafka's threads add to it, and wake the session's.
class ReadableSet {
public:
    explicit ReadableSet(Wakeup& wakeup) : wakeup_(wakeup) {}
    void add(TopicPartition partition);
    /// Moves them to the end of `out`.
    void drainInto(std::vector<TopicPartition>& out);

private:
    Wakeup& wakeup_;
    std::mutex mutex_;
    std::vector<TopicPartition> partitions_;
};

/// One partition's own queue of a consumer, read in batches without copying. An unread queue stops its own fetching.
class PartitionReader {
public:
    /// Make it before the partition is assigned. Its batches keep the client alive.
    PartitionReader(Session& session, std::shared_ptr<rd_kafka_s> client, ReadableSet& readable, const Position& start);
    PartitionReader(const PartitionReader&) = delete;
    PartitionReader& operator=(const PartitionReader&) = delete;
    ~PartitionReader();

    Outcome<Fetched> fetch();
    [[nodiscard]] std::int64_t nextOffset() const { return next_; }
    /// Call it once the consumer has been moved there.
    void restartAt(std::int64_t offset);

private:
    struct Batch;

    Outcome<void> take(rd_kafka_message_s& message, Batch& batch);
    Outcome<void> takeError(const rd_kafka_message_s& message);
    [[nodiscard]] bool caughtUp() const;

    Session& session_;
    std::shared_ptr<rd_kafka_s> client_;
    ReadableSet& readable_;
    TopicPartition partition_;
    Queue queue_;
    std::int64_t next_ = 0;
    std::int64_t reportedEnd_ = -1;
    bool heardFromBroker_ = false;
};

}  // namespace weir::kafka
