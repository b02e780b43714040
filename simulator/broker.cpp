#include "simulator/broker.h"

#include "core/base/text.h"

namespace weir {
namespace {

constexpr Millis kDefaultRetention = 7 * kDay;
constexpr std::size_t kOutputsInBlock = 4096;

Millis numberIn(const Properties& config, const std::string& name, Millis otherwise) {
    const auto found = config.find(name);
    if (found == config.end()) return otherwise;
    return found->second == "-1" ? kNever : parseDuration(found->second).value_or(otherwise);
}

void compact(Log& log, Millis uncleanableAfter, Millis tombstonesKeptAfter) {
    std::map<std::string, std::int64_t, std::less<>> latest;
    bool cleanable = true;
    log.forEach([&](const WireRecord& record) {
        cleanable = cleanable && record.timestamp <= uncleanableAfter;
        if (cleanable && record.key) latest[std::string(*record.key)] = record.offset;
    });
    log.keepOnly([&](const WireRecord& record) {
        const auto last = record.key ? latest.find(*record.key) : latest.end();
        if (last == latest.end() || record.offset > last->second) return true;
        return record.offset == last->second && (record.value || record.timestamp > tombstonesKeptAfter);
    });
}

}  // namespace

TopicId Broker::find(std::string_view name) const {
    const auto found = ids_->find(name);
    return found == ids_->end() ? kNoTopic : found->second;
}

TopicId Broker::topicNamed(std::string_view name, const Formats& formats) {
    if (const TopicId known = find(name); known != kNoTopic) return known;
    topics_.push_back({.name = std::string(name), .formats = {formats}, .partitions = std::vector<Partition>(1)});
    return ids_.edit()[std::string(name)] = static_cast<TopicId>(topics_.size() - 1);
}

std::vector<TopicId> Broker::declareTopics(const Plan& plan) {
    std::vector<TopicId> ids;
    for (const TopicPlan& planned : plan.topics) {
        const bool isNew = find(planned.name) == kNoTopic;
        const Formats formats = shownFormats(plan, planned.name);
        Topic& topic = topics_[ids.emplace_back(topicNamed(planned.name, formats))];
        if (topic.formats.back() != formats) topic.formats.push_back(formats);
        if (!isNew) continue;
        topic.external = planned.role == TopicPlan::Role::External;
        topic.application = topic.external ? "" : plan.config.applicationId;
        topic.config = planned.config;
        topic.partitions.resize(topic.external ? planned.partitions : 0);
    }
    return ids;
}

Status Broker::createTopics(const Plan& plan) {
    const std::vector<TopicId> ids = declareTopics(plan);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Topic& topic = topics_[ids[i]];
        const TopicPlan& planned = plan.topics[i];
        if (topic.partitions.empty()) {
            topic.config = planned.config;
        } else if (!topic.external && std::ssize(topic.partitions) != planned.partitions) {
            return fail("the internal topic '", topic.name, "' has ", counted(topic.partitions.size(), "partition"),
                        ", and the pipeline now needs ", planned.partitions,
                        ". Its keys would be on the wrong ones, so stop the application and reset it first.");
        }
        topic.partitions.resize(std::max<std::size_t>(topic.partitions.size(), planned.partitions));
    }
    return {};
}

void Broker::deleteInternalTopics(std::string_view applicationId) {
    for (Topic& topic : topics_) {
        if (topic.application != applicationId) continue;
        topic.partitions.clear();
        ++topic.generation;
    }
}

Millis Broker::tombstoneRetention(TopicId topic) const {
    return numberIn(topics_[topic].config, "delete.retention.ms", kDay);
}

void Broker::clean(TopicId id, Millis now) {
    Topic& topic = topics_[id];
    const std::string policy = topic.config.contains("cleanup.policy") ? topic.config["cleanup.policy"] : "delete";
    for (Partition& partition : topic.partitions) {
        if (topic.external) beforeCleaning_.push_back(partition.log);
        const Millis lag = numberIn(topic.config, "min.compaction.lag.ms", 0);
        if (policy.contains("compact"))
            compact(partition.log, lag == 0 ? kNever : now - lag, now - tombstoneRetention(id));
        if (!policy.contains("delete")) continue;
        const Millis expiresBefore = now - numberIn(topic.config, "retention.ms", kDefaultRetention);
        std::int64_t firstKept = partition.log.bounds().end;
        partition.log.forEach([&](const WireRecord& record) {
            if (record.timestamp >= expiresBefore) firstKept = std::min(firstKept, record.offset);
        });
        partition.log.deleteBefore(firstKept);
    }
}

void Broker::publish(TopicPartition to, const WireRecord& record) {
    const WireRecord& stored = at(to).log.append(record);
    if (!topics_[to.topic].external) return;
    if ((outputCount_++ - outputsForgotten_) % kOutputsInBlock == 0) outputs_.emplace_back();
    outputs_.back().edit().emplace_back(to, &stored, topics_[to.topic].formats.size() - 1);
}

TopicRecord Broker::output(std::size_t index) const {
    index -= outputsForgotten_;
    const auto& [place, record, formats] = (*outputs_[index / kOutputsInBlock])[index % kOutputsInBlock];
    return {topics_[place.topic].name, place.partition, topics_[place.topic].formats[formats], *record};
}

void Broker::forgetOutputs() {
    outputs_.clear();
    outputsForgotten_ = outputCount_;
}

}  // namespace weir
