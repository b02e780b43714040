#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/kafka/session.h"

namespace weir::kafka {

/// Requests about topics and offsets. Each waits for its answer, outlasts a broker that is away for a while, and ends
/// when the session is cancelled.
class Admin {
public:
    static Result<Admin> open(Session& session);

    /// The partition count of every topic. As the first request, it fails within seconds if no broker answers.
    Result<std::map<std::string, std::int32_t>> listTopics();
    /// In the same order. One that does not exist has no partitions. Leaves `id` and `tombstoneRetention` unset.
    Result<std::vector<TopicInfo>> describe(std::span<const std::string> topics, Millis patience = kPatience);
    /// The settings in force, in the same order; none for a topic whose settings the user may not read.
    Result<std::vector<Properties>> configs(std::span<const std::string> topics);
    /// Returns once they can be described. It is no error if someone else has just made one.
    Status create(std::span<const TopicPlan> topics, int replicationFactor);

    Result<std::vector<LogBounds>> bounds(std::span<const TopicPartition> partitions);
    /// Of the application's group. With `stable` it waits for transactions that hold offsets.
    Result<std::vector<Position>> committed(std::span<const TopicPartition> partitions, bool stable);
    /// Does not wait.
    void deleteRecords(std::span<const Position> before);

private:
    struct Request {
        std::string_view what;  ///< Completes "Could not ...".
        int api = 0;
        absl::FunctionRef<void(rd_kafka_AdminOptions_s*, rd_kafka_queue_s*)> send;
        /// Reads an answer that is no error as a whole. Returns an error code of one of its parts, or 0.
        absl::FunctionRef<int(rd_kafka_op_s*)> read;
        Millis patience = kPatience;
    };

    explicit Admin(Session& session) : session_(&session) {}
    Status reconnect();
    Status ask(const Request& request);
    /// The error code of the answer, or 0.
    Result<int> askOnce(const Request& request, Millis began);
    Result<std::vector<std::int64_t>> listOffsets(std::span<const TopicPartition> partitions, std::int64_t which);

    Session* session_;
    Client client_;
    Queue unread_;
};

}  // namespace weir::kafka
