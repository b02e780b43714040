#pragma once

#include <exception>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/plan/plan.h"

namespace weir {

/// A node cannot be planned. Thrown only inside planning, which reports it as a problem.
struct PlanError : std::exception {
    PlanError(std::string settingName, std::string cause, std::string nodeId = {})
        : setting(std::move(settingName)), message(std::move(cause)), node(std::move(nodeId)) {}
    std::string setting;
    std::string message;
    std::string node;  ///< Empty means the node that is being planned.
};

/// Topics that must have one partition count, because a node joins them.
struct CoPartitioning {
    std::vector<TopicId> topics;
    std::string owner;
};

/// A plan in the making: keeps names unique, and at the end derives sub-topologies, tasks and partition counts.
class PlanBuilder {
public:
    /// `pipeline.topics` must be valid. It and `options` must outlive the builder.
    PlanBuilder(const Pipeline& pipeline, Config config, const CompileOptions& options);

    [[nodiscard]] Plan& plan() { return plan_; }
    /// The topic's entry in the pipeline's `topics`, or null.
    [[nodiscard]] const Json& listed(const std::string& shortName) const;
    /// Listed topics and those on the cluster, in order of name.
    [[nodiscard]] std::set<std::string> knownTopics() const;

    [[nodiscard]] bool knowsCluster() const { return !clusterTopics_.empty(); }

    TopicId externalTopic(const std::string& name);
    TopicId internalTopic(const std::string& shortName, TopicPlan::Role role, Properties config);
    /// Marks a topic as written with `edge`'s formats, unless it states its own.
    void writeTo(TopicId topic, const Formats& edge);
    /// Lets `topicFrom` write any topic.
    void writeToAny(const Formats& edge) { plan_.unlistedOutput = edge; }
    void fixPartitions(TopicId topic, std::int64_t partitions);
    void fixPartitioner(TopicId topic, Partitioner partitioner);

    /// `filePosition` is that of its pipeline node, and orders it among its parents' children.
    NodeId addNode(PlanNode node, std::size_t filePosition);
    StoreId addStore(StoreSpec spec, const std::string& owner, bool logged);
    ClockId addClock(std::string name, NodeId node);
    void addTimer(const TimerPlan& timer) { timers_.push_back(timer); }
    void coPartition(CoPartitioning topics) { coPartitionings_.push_back(std::move(topics)); }
    void markGlobal(NodeId source) { globalSources_.insert(source); }
    void markNullKeyFilter(NodeId filter) { nullKeyFilters_.insert(filter); }
    /// Null keys reach this node, through every repartition above it.
    void acceptNullKeys(NodeId node) { nullKeyTakers_.push_back(node); }

    /// Ends the builder's life. Throws PlanError.
    std::shared_ptr<const Plan> finish();

private:
    TopicId addTopic(TopicPlan topic);
    void relaxNullKeyFilters();
    void findSubTopologies();
    void groupTasks();
    void countPartitions();
    void adoptFixedLayouts(std::vector<std::vector<TopicId>>& sets);
    void refuseLongChains() const;

    Plan plan_;
    const std::map<std::string, std::int32_t>& clusterTopics_;
    std::map<std::string, const Json*> listed_;
    std::map<std::string, NodeId> nodeNames_;
    std::set<std::string> storeNames_;
    std::vector<std::size_t> filePositions_;
    std::vector<TimerPlan> timers_;
    std::vector<CoPartitioning> coPartitionings_;
    std::set<TopicId> fixedCounts_;
    std::set<TopicId> fixedPartitioners_;
    std::set<NodeId> globalSources_;
    std::set<NodeId> nullKeyFilters_;
    std::vector<NodeId> nullKeyTakers_;
};

}  // namespace weir
