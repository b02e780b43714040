#pragma once

#include <absl/functional/function_ref.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "core/kafka/session.h"

namespace weir::kafka {

/// An idempotent producer, with transactions if it is given an id. One thread at a time may use it; only commit() may
/// be called from another than the session's.
class Producer {
public:
    /// With an id, this ends the open transaction of whoever had it before.
    static Result<std::unique_ptr<Producer>> open(Session& session, std::string transactionalId = {});
    ~Producer();

    /// Saves the first record to this topic the wait for its leaders.
    void prepare(TopicId topic);
    /// Waits for room if it must.
    Outcome<void> send(TopicPartition to, const WireRecord& record);
    /// Takes the broker's answers so far, and reports a failed send.
    Outcome<void> poll();
    /// Waits until every record is acknowledged.
    Outcome<void> flush();
    /// Makes what was sent durable, and then the offsets of the group that `member` is in.
    Outcome<void> commit(rd_kafka_s* member, const rd_kafka_topic_partition_list_s* offsets);
    /// Ends the transaction, or without one waits for what is under way. Replaces a client that is beyond repair.
    Outcome<void> abort();

    [[nodiscard]] std::uint64_t acknowledged() const { return acknowledged_; }
    /// Call after a commit: writtenEnd() then covers it, and may be read even during the next.
    void markCommitted();
    [[nodiscard]] std::optional<std::int64_t> writtenEnd(TopicPartition partition) const;

private:
    /// A delivery report finds its partition's by address.
    struct Progress {
        Producer* producer = nullptr;
        std::int64_t deliveredEnd = -1;
        std::int64_t committedEnd = -1;
    };
    struct Destination {
        Owned<rd_kafka_topic_s> handle;
        std::deque<Progress> partitions;
    };

    Producer(Session& session, std::string transactionalId);
    static void onDelivery(rd_kafka_s* client, const rd_kafka_message_s* message, void* session);
    Outcome<void> connect();
    void disconnect();
    int enqueue(TopicPartition to, const WireRecord& record);
    Outcome<void> sendRefused(TopicPartition to, const WireRecord& record, int error);
    Outcome<void> drain();
    /// Repeats a call of the transaction API for as long as it asks for that.
    Outcome<void> transact(std::string_view what, absl::FunctionRef<rd_kafka_error_s*()> call);
    Outcome<void> beginTransaction();
    Outcome<void> commitTransaction(rd_kafka_s* member, const rd_kafka_topic_partition_list_s* offsets);
    Outcome<void> commitOffsets(rd_kafka_s* member, const rd_kafka_topic_partition_list_s* offsets);

    Session& session_;
    std::string transactionalId_;
    Client client_;
    std::deque<Destination> destinations_;  ///< By TopicId.
    std::optional<Fault> failedSend_;
    std::uint64_t acknowledged_ = 0;
};

}  // namespace weir::kafka
