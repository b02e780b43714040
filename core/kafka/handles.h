#pragma once

#include <memory>

#include "core/pipeline/config.h"

struct rd_kafka_s;
struct rd_kafka_AdminOptions_s;
struct rd_kafka_conf_s;
struct rd_kafka_consumer_group_metadata_s;
struct rd_kafka_error_s;
struct rd_kafka_message_s;
struct rd_kafka_op_s;
struct rd_kafka_queue_s;
struct rd_kafka_topic_s;
struct rd_kafka_topic_partition_list_s;

namespace weir::kafka {

struct Release {
    /// Does not wait for the broker, and so leaves no group.
    void operator()(rd_kafka_s* client) const;
    void operator()(rd_kafka_AdminOptions_s* options) const;
    void operator()(rd_kafka_conf_s* conf) const;
    void operator()(rd_kafka_consumer_group_metadata_s* group) const;
    void operator()(rd_kafka_error_s* error) const;
    void operator()(rd_kafka_op_s* event) const;
    void operator()(rd_kafka_queue_s* queue) const;
    void operator()(rd_kafka_topic_s* topic) const;
    void operator()(rd_kafka_topic_partition_list_s* list) const;
};

/// An object of librdkafka. A client must outlive all that came from it.
template <class T>
using Owned = std::unique_ptr<T, Release>;

using Client = Owned<rd_kafka_s>;
using ClientEvent = Owned<rd_kafka_op_s>;
using Queue = Owned<rd_kafka_queue_s>;
using PartitionList = Owned<rd_kafka_topic_partition_list_s>;

Result<Owned<rd_kafka_conf_s>> makeConf(const Properties& settings);

/// Whether the same request may succeed later: a broker is away, or has handed a duty to another.
bool isTransient(int errorCode);

/// The error of an event, or else the first among its partitions, or else 0.
int firstError(rd_kafka_op_s* event, const rd_kafka_topic_partition_list_s* partitions);

const char* errorText(int errorCode);

}  // namespace weir::kafka
