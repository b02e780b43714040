#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/copy_on_write.h"
#include "core/exchange/record_text.h"
#include "simulator/log.h"

namespace weir {

/// The topics of a simulated cluster, as a value. Here a TopicId is a position in topics(), whatever the plan.
class Broker {
public:
    struct Partition {
        Log log;
        std::optional<std::int64_t> heldFrom;  ///< While it is held, readers see nothing from this offset on.
    };
    struct Topic {
        std::string name;
        std::vector<Formats> formats;  ///< In which it has been written; the last is the present one.
        bool external = true;
        std::string application;  ///< Whose internal topic it is.
        Properties config;
        std::vector<Partition> partitions;
        int generation = 0;  ///< How often it has been made anew.
    };

    /// Creates those of the plan's topics that are missing. Fails if an internal one has another partition count.
    Status createTopics(const Plan& plan);
    /// Gives each of the plan's topics an id, and returns those. A missing internal one has no partitions until it is
    /// created.
    std::vector<TopicId> declareTopics(const Plan& plan);
    /// Creates it, with one partition, if it is missing.
    TopicId topicNamed(std::string_view name, const Formats& formats);
    [[nodiscard]] TopicId find(std::string_view name) const;
    /// Deletes an application's internal topics, so that createTopics() makes them anew.
    void deleteInternalTopics(std::string_view applicationId);
    /// Applies retention and compaction, by the topic's settings over Kafka's defaults.
    void clean(TopicId topic, Millis now);
    [[nodiscard]] Millis tombstoneRetention(TopicId topic) const;

    [[nodiscard]] std::vector<Topic>& topics() { return topics_; }
    [[nodiscard]] const std::vector<Topic>& topics() const { return topics_; }
    Partition& at(TopicPartition partition) { return topics_[partition.topic].partitions[partition.partition]; }

    /// Appends a record that the application wrote, and lists it as an output unless its topic is internal.
    void publish(TopicPartition to, const WireRecord& record);
    /// In the order that they became visible. They stay listed when their topic is cleaned.
    [[nodiscard]] std::size_t outputCount() const { return outputCount_; }
    /// Valid until forgetOutputs().
    [[nodiscard]] TopicRecord output(std::size_t index) const;
    /// Frees those listed so far. They still count.
    void forgetOutputs();

private:
    struct Output {
        TopicPartition place;
        const WireRecord* record;
        std::size_t formats;
    };

    std::vector<Topic> topics_;
    CopyOnWrite<std::map<std::string, TopicId, std::less<>>> ids_;
    /// In blocks, so that copies share all but the last.
    std::vector<CopyOnWrite<std::vector<Output>>> outputs_;
    std::size_t outputCount_ = 0;
    std::size_t outputsForgotten_ = 0;
    std::vector<Log> beforeCleaning_;  ///< Keeps the outputs that have left their topics.
};

}  // namespace weir
