#include "core/plan/plan_builder.h"

#include <algorithm>

#include "core/pipeline/settings.h"

namespace weir {
namespace {

using Role = TopicPlan::Role;

std::optional<Format> statedFormat(const Json& setting) {
    return setting.isNull() ? std::nullopt : std::optional(toFormat(setting).value());
}

Properties changelogConfig(const StoreSpec& spec, const Config& config) {
    Properties settings = config.topicDefaults;
    settings.emplace("cleanup.policy",
                     spec.keepsDuplicates ? "delete"
                     : spec.layout == StoreSpec::Layout::Window || spec.layout == StoreSpec::Layout::Session
                         ? "compact,delete"
                         : "compact");
    if (spec.layout == StoreSpec::Layout::Versioned) {
        settings["min.compaction.lag.ms"] = absl::StrCat(spec.retention + kDay);
    } else if (spec.layout != StoreSpec::Layout::KeyValue) {
        settings["retention.ms"] = absl::StrCat(spec.retention + config.extraChangelogRetention);
    }
    return settings;
}

}  // namespace

PlanBuilder::PlanBuilder(const Pipeline& pipeline, Config config, const CompileOptions& options)
    : plan_{.pipeline = pipeline, .options = options, .config = std::move(config), .profile = options.profile},
      clusterTopics_(options.clusterTopics) {
    for (const auto& [name, settings] : pipeline.topics.fields()) listed_[name] = &settings;
}

const Json& PlanBuilder::listed(const std::string& shortName) const {
    static const Json absent;
    const auto found = listed_.find(shortName);
    return found == listed_.end() ? absent : *found->second;
}

std::set<std::string> PlanBuilder::knownTopics() const {
    std::set<std::string> names;
    const auto isInternal = [](std::string_view name) {
        return std::ranges::any_of(std::array{"-changelog", "-repartition", "-subscription-registration-topic",
                                              "-subscription-response-topic"},
                                   [&](const char* ending) { return name.ends_with(ending); });
    };
    for (const auto& [name, settings] : listed_) {
        if (!isInternal(name)) names.insert(name);
    }
    for (const auto& [name, partitions] : clusterTopics_) {
        if (!name.starts_with("__") && !(name.starts_with(plan_.config.applicationId + "-") && isInternal(name)))
            names.insert(name);
    }
    return names;
}

TopicId PlanBuilder::addTopic(TopicPlan topic) {
    const auto id = static_cast<TopicId>(plan_.topics.size());
    if (const Status name = checkTopicName(topic.name); !name)
        throw PlanError("", name.error().message + ". Shorten the node's id or the pipeline's name.");
    if (!plan_.topicIds.emplace(topic.name, id).second) {
        throw PlanError(
            "", absl::StrCat("the topic '", topic.name, "' is also an internal topic of a node. Rename one of them."));
    }
    const Json& settings = listed(topic.shortName);
    for (const auto& [name, value] : settings["config"].fields()) topic.config[name] = value.text();
    plan_.topics.push_back(std::move(topic));
    if (settings.has("partitions")) fixPartitions(id, settings["partitions"].integer());
    if (settings.has("partitioner"))
        fixPartitioner(id, toChoice<Partitioner>(settings["partitioner"], kPartitionerNames));
    return id;
}

TopicId PlanBuilder::externalTopic(const std::string& name) {
    if (const TopicId known = plan_.findTopic(name); known != kNoTopic && plan_.topics[known].role == Role::External)
        return known;
    const Json& settings = listed(name);
    const TopicId id = addTopic({.name = name,
                                 .shortName = name,
                                 .statedKey = statedFormat(settings["key"]),
                                 .statedValue = statedFormat(settings["value"])});
    plan_.topics[id].formats = plan_.topics[id].writtenFrom({});
    const auto existing = clusterTopics_.find(name);
    fixPartitions(id, existing != clusterTopics_.end() ? existing->second : plan_.topics[id].partitions);
    fixedPartitioners_.insert(id);
    return id;
}

TopicId PlanBuilder::internalTopic(const std::string& shortName, Role role, Properties config) {
    config.emplace("message.timestamp.type", "CreateTime");
    return addTopic({.name = absl::StrCat(plan_.config.applicationId, "-", shortName),
                     .shortName = shortName,
                     .role = role,
                     .config = std::move(config)});
}

void PlanBuilder::writeTo(TopicId topic, const Formats& edge) {
    TopicPlan& written = plan_.topics[topic];
    written.output = written.writtenFrom(edge);
    if (written.formats.key.windowing == Format::Windowing::Time)
        written.formats.key.windowSize = written.output->key.windowSize;
}

void PlanBuilder::fixPartitions(TopicId topic, std::int64_t partitions) {
    if (partitions > kMaxPartitions) {
        throw PlanError("partitions", absl::StrCat("the topic '", plan_.topics[topic].shortName,
                                                   "' has more partitions than the limit of ", kMaxPartitions, "."));
    }
    plan_.topics[topic].partitions = plan_.profile == Profile::TestDriver ? 1 : static_cast<std::int32_t>(partitions);
    fixedCounts_.insert(topic);
}

void PlanBuilder::fixPartitioner(TopicId topic, Partitioner partitioner) {
    plan_.topics[topic].partitioner = partitioner;
    fixedPartitioners_.insert(topic);
}

NodeId PlanBuilder::addNode(PlanNode node, std::size_t filePosition) {
    const auto id = static_cast<NodeId>(plan_.nodes.size());
    if (const auto [other, added] = nodeNames_.emplace(node.name, id); !added) {
        throw PlanError("", absl::StrCat("it needs a processor named '", node.name, "', and so does node '",
                                         plan_.nodes[other->second].owner, "'. Rename one of them."));
    }
    filePositions_.push_back(filePosition);
    for (const NodeId parent : node.parents) {
        std::vector<NodeId>& children = plan_.nodes[parent].children;
        children.insert(
            std::ranges::upper_bound(children, filePosition, {}, [&](NodeId child) { return filePositions_[child]; }),
            id);
    }
    plan_.nodes.push_back(std::move(node));
    return id;
}

StoreId PlanBuilder::addStore(StoreSpec spec, const std::string& owner, bool logged) {
    if (!storeNames_.insert(spec.name).second) {
        throw PlanError("", absl::StrCat("it needs a store named '", spec.name,
                                         "', and so does another node. Rename one of them."));
    }
    spec.cached = spec.cached && plan_.config.cacheBytes > 0;
    if (logged) {
        spec.changelog = internalTopic(spec.name + "-changelog", Role::Changelog, changelogConfig(spec, plan_.config));
        const bool plain = spec.layout == StoreSpec::Layout::KeyValue || spec.layout == StoreSpec::Layout::Versioned;
        plan_.topics[spec.changelog].formats = {plain && !spec.opaque ? spec.formats.key : kBytesFormat,
                                                spec.opaque ? kBytesFormat : spec.formats.value};
    }
    plan_.stores.push_back({.spec = std::move(spec), .owner = owner});
    return static_cast<StoreId>(plan_.stores.size() - 1);
}

ClockId PlanBuilder::addClock(std::string name, NodeId node) {
    plan_.clocks.push_back({.name = std::move(name), .node = node});
    return static_cast<ClockId>(plan_.clocks.size() - 1);
}

}  // namespace weir
