#include "core/kafka/handles.h"

#include <absl/strings/ascii.h>
#include <librdkafka/rdkafka.h>

#include <array>
#include <span>

namespace weir::kafka {

void Release::operator()(rd_kafka_t* client) const {
    rd_kafka_destroy_flags(client, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}
void Release::operator()(rd_kafka_AdminOptions_t* options) const { rd_kafka_AdminOptions_destroy(options); }
void Release::operator()(rd_kafka_conf_t* conf) const { rd_kafka_conf_destroy(conf); }
void Release::operator()(rd_kafka_consumer_group_metadata_t* group) const {
    rd_kafka_consumer_group_metadata_destroy(group);
}
void Release::operator()(rd_kafka_error_t* error) const { rd_kafka_error_destroy(error); }
void Release::operator()(rd_kafka_event_t* event) const { rd_kafka_event_destroy(event); }
void Release::operator()(rd_kafka_queue_t* queue) const { rd_kafka_queue_destroy(queue); }
void Release::operator()(rd_kafka_topic_t* topic) const { rd_kafka_topic_destroy(topic); }
void Release::operator()(rd_kafka_topic_partition_list_t* list) const { rd_kafka_topic_partition_list_destroy(list); }

Result<Owned<rd_kafka_conf_t>> makeConf(const Properties& settings) {
    Owned<rd_kafka_conf_t> conf(rd_kafka_conf_new());
    std::array<char, 512> reason{};
    for (const auto& [name, value] : settings) {
        switch (rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), reason.data(), reason.size())) {
            case RD_KAFKA_CONF_OK: break;
            case RD_KAFKA_CONF_UNKNOWN:
                return fail("'", name,
                            "' is not a setting of Weir or of its Kafka client, librdkafka. Correct or remove it.");
            // Only settings with a range or a choice of words are refused, and none of those is secret.
            case RD_KAFKA_CONF_INVALID: return fail(name, ": ", absl::StripTrailingAsciiWhitespace(reason.data()));
        }
    }
    return conf;
}

bool isTransient(int errorCode) {
    switch (errorCode) {
        case RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN:
        case RD_KAFKA_RESP_ERR__DESTROY_BROKER:
        case RD_KAFKA_RESP_ERR__MSG_TIMED_OUT:
        case RD_KAFKA_RESP_ERR__RESOLVE:
        case RD_KAFKA_RESP_ERR__TIMED_OUT:
        case RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE:
        case RD_KAFKA_RESP_ERR__TRANSPORT:
        case RD_KAFKA_RESP_ERR__WAIT_COORD:
        case RD_KAFKA_RESP_ERR_BROKER_NOT_AVAILABLE:
        case RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS:
        case RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE:
        case RD_KAFKA_RESP_ERR_FENCED_LEADER_EPOCH:
        case RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR:
        case RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE:
        case RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION:
        case RD_KAFKA_RESP_ERR_NOT_CONTROLLER:
        case RD_KAFKA_RESP_ERR_NOT_COORDINATOR:
        case RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS:
        case RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND:
        case RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION:
        case RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE:
        case RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT:
        case RD_KAFKA_RESP_ERR_UNKNOWN_LEADER_EPOCH:
        case RD_KAFKA_RESP_ERR_UNSTABLE_OFFSET_COMMIT: return true;
        default: return false;
    }
}

int firstError(rd_kafka_event_t* event, const rd_kafka_topic_partition_list_t* partitions) {
    if (const int error = rd_kafka_event_error(event); error != 0 || partitions == nullptr) return error;
    for (const auto& partition : std::span(partitions->elems, partitions->cnt)) {
        if (partition.err != 0) return partition.err;
    }
    return 0;
}

const char* errorText(int errorCode) { return rd_kafka_err2str(static_cast<rd_kafka_resp_err_t>(errorCode)); }

}  // namespace weir::kafka
