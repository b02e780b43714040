#include "core/kafka/admin.h"

#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <array>
#include <thread>

namespace weir::kafka {
namespace {

constexpr int kSliceMs = 50;
constexpr int kRequestTimeoutMs = 10'000;
constexpr Millis kReconnectAfter = 200;
/// Without a refusal, a connection may only be slow.
constexpr Millis kRefusedPatience = 4'000;
constexpr Millis kSilentPatience = 15'000;
/// For a partition of a topic that was just made, and that not every broker knows yet.
constexpr Millis kNewTopicPatience = 10'000;

/// The array that an accessor of librdkafka returns together with its length.
template <class Item, class Whole>
std::span<Item> itemsOf(Item* (*accessor)(const Whole*, std::size_t*), const Whole* whole) {
    std::size_t count = 0;
    Item* items = accessor(whole, &count);
    return {items, count};
}

/// Owns the parts of a request, which librdkafka takes as an array of pointers.
template <class Item, void (*destroy)(Item*)>
struct Parts {
    Parts() = default;
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() { std::ranges::for_each(items, destroy); }

    std::vector<Item*> items;
};

template <class Value>
std::vector<Value> inOrder(std::span<const TopicPartition> partitions, std::map<TopicPartition, Value>& found) {
    std::vector<Value> values;
    values.reserve(partitions.size());
    for (const TopicPartition partition : partitions) values.push_back(found[partition]);
    return values;
}

std::map<std::string, std::int32_t> takePartitionCounts(const rd_kafka_metadata_t* metadata) {
    std::map<std::string, std::int32_t> counts;
    for (const auto& topic : std::span(metadata->topics, metadata->topic_cnt)) {
        if (topic.partition_cnt > 0) counts[topic.topic] = topic.partition_cnt;
    }
    rd_kafka_metadata_destroy(metadata);
    return counts;
}

}  // namespace

Result<Admin> Admin::open(Session& session) {
    Admin admin(session);
    WEIR_TRY(admin.reconnect());
    return admin;
}

Status Admin::reconnect() {
    WEIR_ASSIGN(Client fresh, session_->connect(Role::Admin, {}, {}));
    unread_.reset(rd_kafka_queue_new(fresh.get()));
    client_ = std::move(fresh);
    return {};
}

Status Admin::ask(const Request& request) {
    const Millis began = steadyNow();
    Millis reconnectAt = began + kReconnectAfter;
    for (Millis backoff = 5;; backoff = std::min<Millis>(2 * backoff, 200)) {
        WEIR_ASSIGN(const int error, askOnce(request, began));
        if (error == 0) return {};
        const bool unknown = error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
                             error == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION || error == RD_KAFKA_RESP_ERR__NOENT;
        const bool mayPass = isTransient(error) || (unknown && steadyNow() - began < kNewTopicPatience);
        if (!mayPass) return fail("Could not ", request.what, ": ", errorText(error), ".");
        // librdkafka's admin calls keep to the leader, epoch or coordinator in their cache, whatever the broker
        // answers.
        if (error != RD_KAFKA_RESP_ERR_UNSTABLE_OFFSET_COMMIT && steadyNow() >= reconnectAt) {
            WEIR_TRY(reconnect());
            reconnectAt = steadyNow() + 10 * kReconnectAfter;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(backoff));
    }
}

Result<int> Admin::askOnce(const Request& request, Millis began) {
    const Queue answers(rd_kafka_queue_new(client_.get()));
    const Owned<rd_kafka_AdminOptions_t> options(
        rd_kafka_AdminOptions_new(client_.get(), static_cast<rd_kafka_admin_op_t>(request.api)));
    rd_kafka_AdminOptions_set_request_timeout(options.get(), kRequestTimeoutMs, nullptr, 0);
    request.send(options.get(), answers.get());
    ClientEvent answer;
    while (!answer) {
        session_->flushNotes();
        WEIR_TRY(session_->mayWait(began, request.what, request.patience));
        answer.reset(rd_kafka_queue_poll(answers.get(), kSliceMs));
    }
    const int whole = rd_kafka_event_error(answer.get());
    return whole != 0 ? whole : request.read(answer.get());
}

Result<std::map<std::string, std::int32_t>> Admin::listTopics() {
    const Millis began = steadyNow();
    for (int sliceMs = 200;;) {
        const rd_kafka_metadata_t* metadata = nullptr;
        const int error = rd_kafka_metadata(client_.get(), 1, nullptr, &metadata, sliceMs);
        session_->flushNotes();
        if (error == 0) {
            session_->markConnected();
            return takePartitionCounts(metadata);
        }
        if (error == RD_KAFKA_RESP_ERR__TIMED_OUT) sliceMs = std::min(2 * sliceMs, 5'000);
        WEIR_TRY(session_->mayWait(began, "reach Kafka"));
        const std::string problem = session_->connectionProblem();
        if (steadyNow() - began > (problem.empty() ? kSilentPatience : kRefusedPatience)) {
            return fail("Cannot reach Kafka at ", session_->settings().bootstrapServers(), " (",
                        problem.empty() ? errorText(error) : problem,
                        "). Check that a broker runs there, and the security settings.");
        }
    }
}

Result<std::vector<TopicInfo>> Admin::describe(std::span<const std::string> topics, Millis patience) {
    std::vector<TopicInfo> infos(topics.size());
    if (topics.empty()) return infos;
    std::vector<const char*> names;
    for (const std::string& topic : topics) names.push_back(topic.c_str());
    Parts<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> collection;
    collection.items = {rd_kafka_TopicCollection_of_topic_names(names.data(), names.size())};
    std::map<std::string, TopicInfo> found;
    std::string refused;
    const auto send = [&](auto* options, auto* answers) {
        rd_kafka_DescribeTopics(client_.get(), collection.items[0], options, answers);
    };
    const auto read = [&](rd_kafka_event_t* answer) -> int {
        for (const auto* topic : itemsOf(rd_kafka_DescribeTopics_result_topics, answer)) {
            const std::string name = rd_kafka_TopicDescription_name(topic);
            const int error = rd_kafka_error_code(rd_kafka_TopicDescription_error(topic));
            if (isTransient(error)) return error;
            if (error == 0) {
                const auto count = itemsOf(rd_kafka_TopicDescription_partitions, topic).size();
                found[name] = {.partitions = static_cast<std::int32_t>(count),
                               .uuid = rd_kafka_Uuid_base64str(rd_kafka_TopicDescription_topic_id(topic))};
            } else if (error != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
                refused = absl::StrCat("Cannot use topic '", name, "': ", errorText(error), ".");
            }
        }
        return 0;
    };
    WEIR_TRY(ask({"describe topics", RD_KAFKA_ADMIN_OP_DESCRIBETOPICS, send, read, patience}));
    if (!refused.empty()) return fail(refused);
    std::ranges::transform(topics, infos.begin(), [&](const std::string& topic) { return found[topic]; });
    return infos;
}

Result<std::vector<Properties>> Admin::configs(std::span<const std::string> topics) {
    std::vector<Properties> configs(topics.size());
    if (topics.empty()) return configs;
    Parts<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy> resources;
    for (const std::string& topic : topics) {
        resources.items.push_back(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
    }
    std::map<std::string, Properties> found;
    const auto send = [&](auto* options, auto* answers) {
        rd_kafka_DescribeConfigs(client_.get(), resources.items.data(), resources.items.size(), options, answers);
    };
    const auto read = [&](rd_kafka_event_t* answer) -> int {
        for (const auto* resource : itemsOf(rd_kafka_DescribeConfigs_result_resources, answer)) {
            const int error = rd_kafka_ConfigResource_error(resource);
            if (error != 0 && error != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) return error;
            for (const auto* entry : itemsOf(rd_kafka_ConfigResource_configs, resource)) {
                const char* value = rd_kafka_ConfigEntry_value(entry);
                if (value != nullptr)
                    found[rd_kafka_ConfigResource_name(resource)][rd_kafka_ConfigEntry_name(entry)] = value;
            }
        }
        return 0;
    };
    WEIR_TRY(ask({"read topic settings", RD_KAFKA_ADMIN_OP_DESCRIBECONFIGS, send, read}));
    std::ranges::transform(topics, configs.begin(), [&](const std::string& topic) { return found[topic]; });
    return configs;
}

Status Admin::create(std::span<const TopicPlan> topics, int replicationFactor) {
    if (topics.empty()) return {};
    Parts<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> wanted;
    std::vector<std::string> names;
    for (const TopicPlan& topic : topics) {
        std::array<char, 256> reason{};
        auto* made = rd_kafka_NewTopic_new(topic.name.c_str(), topic.partitions, replicationFactor, reason.data(),
                                           reason.size());
        if (made == nullptr) return fail("Cannot create topic '", topic.name, "': ", reason.data(), ".");
        wanted.items.push_back(made);
        names.push_back(topic.name);
        for (const auto& [name, value] : topic.config) rd_kafka_NewTopic_set_config(made, name.c_str(), value.c_str());
    }
    std::string refused;
    const auto send = [&](auto* options, auto* answers) {
        rd_kafka_CreateTopics(client_.get(), wanted.items.data(), wanted.items.size(), options, answers);
    };
    const auto read = [&](rd_kafka_event_t* answer) -> int {
        for (const auto* topic : itemsOf(rd_kafka_CreateTopics_result_topics, answer)) {
            const int error = rd_kafka_topic_result_error(topic);
            if (isTransient(error)) return error;
            if (error == 0 || error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) continue;
            refused = absl::StrCat("Cannot create topic '", rd_kafka_topic_result_name(topic),
                                   "': ", rd_kafka_topic_result_error_string(topic));
        }
        return 0;
    };
    WEIR_TRY(ask({"create topics", RD_KAFKA_ADMIN_OP_CREATETOPICS, send, read}));
    if (!refused.empty()) return fail(refused);
    for (const Millis began = steadyNow();; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
        WEIR_ASSIGN(const auto infos, describe(names));
        if (!std::ranges::contains(infos, 0, &TopicInfo::partitions)) return {};
        WEIR_TRY(session_->mayWait(began, "see the new topics"));
    }
}

Result<std::vector<std::int64_t>> Admin::listOffsets(std::span<const TopicPartition> partitions, std::int64_t which) {
    std::map<TopicPartition, std::int64_t> found;
    for (const TopicPartition partition : partitions) found[partition] = 0;
    std::vector<TopicPartition> distinct;  // librdkafka refuses a partition that is named twice.
    distinct.reserve(found.size());
    for (const auto& entry : found) distinct.push_back(entry.first);
    const PartitionList list = session_->topics().listOf(distinct, which);
    const auto send = [&](auto* options, auto* answers) {
        rd_kafka_ListOffsets(client_.get(), list.get(), options, answers);
    };
    const auto read = [&](rd_kafka_event_t* answer) -> int {
        for (const auto* info : itemsOf(rd_kafka_ListOffsets_result_infos, answer)) {
            const auto* entry = rd_kafka_ListOffsetsResultInfo_topic_partition(info);
            if (entry->err != 0) return entry->err;
            if (entry->offset < 0) return RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE;
            found[{session_->topics().idOf(entry->topic), entry->partition}] = entry->offset;
        }
        return 0;
    };
    if (!partitions.empty()) WEIR_TRY(ask({"find the ends of topics", RD_KAFKA_ADMIN_OP_LISTOFFSETS, send, read}));
    return inOrder(partitions, found);
}

Result<std::vector<LogBounds>> Admin::bounds(std::span<const TopicPartition> partitions) {
    WEIR_ASSIGN(const auto starts, listOffsets(partitions, RD_KAFKA_OFFSET_SPEC_EARLIEST));
    WEIR_ASSIGN(const auto ends, listOffsets(partitions, RD_KAFKA_OFFSET_SPEC_LATEST));
    std::vector<LogBounds> bounds(partitions.size());
    for (std::size_t i = 0; i < bounds.size(); ++i) bounds[i] = {starts[i], ends[i]};
    return bounds;
}

Result<std::vector<Position>> Admin::committed(std::span<const TopicPartition> partitions, bool stable) {
    if (partitions.empty()) return {};
    std::map<TopicPartition, Position> found;
    for (const TopicPartition partition : partitions) found[partition] = {partition};
    Parts<rd_kafka_ListConsumerGroupOffsets_t, rd_kafka_ListConsumerGroupOffsets_destroy> groups;
    groups.items = {rd_kafka_ListConsumerGroupOffsets_new(session_->applicationId().c_str(),
                                                          session_->topics().listOf(partitions).get())};
    const auto send = [&](auto* options, auto* answers) {
        const Owned<rd_kafka_error_t> never(rd_kafka_AdminOptions_set_require_stable_offsets(options, stable ? 1 : 0));
        rd_kafka_ListConsumerGroupOffsets(client_.get(), groups.items.data(), 1, options, answers);
    };
    const auto read = [&](rd_kafka_event_t* answer) -> int {
        for (const auto* group : itemsOf(rd_kafka_ListConsumerGroupOffsets_result_groups, answer)) {
            if (const int error = rd_kafka_error_code(rd_kafka_group_result_error(group))) return error;
            const auto* list = rd_kafka_group_result_partitions(group);
            if (const int error = firstError(answer, list)) return error;
            for (const auto& entry : std::span(list->elems, list->cnt)) {
                Position& position = found[{session_->topics().idOf(entry.topic), entry.partition}];
                position.offset = std::max<std::int64_t>(entry.offset, -1);
                position.metadata = std::string_view(static_cast<const char*>(entry.metadata), entry.metadata_size);
            }
        }
        return 0;
    };
    WEIR_TRY(ask({"read the group's offsets", RD_KAFKA_ADMIN_OP_LISTCONSUMERGROUPOFFSETS, send, read}));
    return inOrder(partitions, found);
}

void Admin::deleteRecords(std::span<const Position> before) {
    while (const ClientEvent earlier{rd_kafka_queue_poll(unread_.get(), 0)}) {
    }
    if (before.empty()) return;
    Parts<rd_kafka_DeleteRecords_t, rd_kafka_DeleteRecords_destroy> request;
    request.items = {rd_kafka_DeleteRecords_new(session_->topics().listOf(before).get())};
    rd_kafka_DeleteRecords(client_.get(), request.items.data(), 1, nullptr, unread_.get());
}

}  // namespace weir::kafka
