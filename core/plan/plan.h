#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/config.h"
#include "core/state/store_spec.h"
#include "core/value/partitioner.h"

namespace weir {

class Processor;

/// Positions in Plan::nodes and Plan::clocks.
using NodeId = std::int32_t;
using ClockId = std::int32_t;
inline constexpr NodeId kNoNode = -1;

enum class Profile : std::uint8_t { Production, TestDriver };

struct CompileOptions {
    Profile profile = Profile::Production;
    Overrides overrides;
    /// The partition count of each topic that exists on the cluster. It overrules the file's, and `pattern` is matched
    /// against it.
    std::map<std::string, std::int32_t> clusterTopics;
    /// For comparing runs: an aggregate of a table deletes the row of a group that has emptied, unlike Kafka Streams.
    bool dropEmptiedGroups = false;
};

struct TopicPlan {
    enum class Role : std::uint8_t { External, Repartition, Changelog };

    std::string name;       ///< On the cluster.
    std::string shortName;  ///< In the pipeline and in describe(): without the application id.
    Role role = Role::External;
    std::int32_t partitions = 1;
    Partitioner partitioner = Partitioner::Murmur2;
    Properties config;              ///< What to create it with.
    Formats formats;                ///< As a source reads it and a scenario writes it.
    std::optional<Formats> output;  ///< As `to` or a dead letter writes it, if one may.
    NodeId source = kNoNode;        ///< The node that reads it.
    std::int32_t group = -1;        ///< The task group that reads it.
    bool written = false;           ///< A node names it as its output; `topicFrom` does not count.

    std::optional<Format> statedKey;
    std::optional<Format> statedValue;

    /// The formats that it states, or else the edge's.
    [[nodiscard]] Formats writtenFrom(const Formats& edge) const {
        Formats chosen{statedKey.value_or(edge.key), statedValue.value_or(edge.value)};
        if (chosen.key.windowing == Format::Windowing::Time && chosen.key.windowSize == 0)
            chosen.key.windowSize = edge.key.windowSize;
        return chosen;
    }
    [[nodiscard]] bool isInput() const { return role == Role::External && source != kNoNode; }
};

/// One of Kafka Streams' processor nodes.
struct PlanNode {
    enum class Kind : std::uint8_t { Source, Processor, Sink };

    std::string name;
    std::string owner;  ///< The id of the pipeline node that it is part of.
    Kind kind = Kind::Processor;
    std::vector<NodeId> parents;
    std::vector<NodeId> children;  ///< In the order that they are fed.
    std::vector<StoreId> stores;
    std::vector<TopicId> topics;  ///< That a source reads, or the one that a sink writes.
    std::string topicRule;        ///< A source's pattern, or a sink's expression.
    Formats input;                ///< Of the records that it is given; a dead letter is written in these.
    std::shared_ptr<const Processor> processor;
    ErrorPolicy::Action onError = ErrorPolicy::Action::Stop;
    TopicId deadLetters = kNoTopic;
    ErrorPolicy::Action onLate = ErrorPolicy::Action::Skip;
    TopicId lateLetters = kNoTopic;
    std::int32_t subTopology = 0;
    bool takesWithdrawals = false;  ///< It is given updates marked Glimpse::Withdrawn.
};

struct StorePlan {
    StoreSpec spec;
    std::string owner;
    NodeId flushesThrough = kNoNode;  ///< The node whose children get what leaves the cache.
    std::int32_t group = 0;           ///< Its task group, and its place among that group's stores.
    std::int32_t slot = 0;
    std::optional<ClockId> emittedUpTo;  ///< With `emit: close`: its windows after this time are still to come.
};

/// A number that an operator keeps in each task, such as its stream time. It is committed with the offsets.
struct ClockPlan {
    std::string name;
    NodeId node = kNoNode;
    std::int32_t slot = 0;
};

struct TimerPlan {
    NodeId node = kNoNode;
    std::int32_t index = 0;  ///< Among that node's timers.
    Millis period = 1;
    bool wallClock = false;
};

/// Nodes that are linked by edges or stores. Its position in Plan::subTopologies is its id.
struct SubTopology {
    std::vector<NodeId> nodes;
    bool global = false;
};

/// What one task runs: a sub-topology, or under the test driver all that are not global.
struct TaskGroup {
    std::int32_t id = 0;
    bool global = false;          ///< One task, which reads every partition, on every instance.
    std::int32_t partitions = 1;  ///< Of its widest input.
    std::vector<TopicId> inputs;  ///< The first is the lead: a widest one.
    std::vector<StoreId> stores;  ///< In flush order.
    std::vector<ClockId> clocks;
    std::vector<TimerPlan> timers;
};

/// The physical plan. Immutable, and shared by all workers, tasks and copies of a run.
struct Plan {
    Pipeline pipeline;  ///< What it was made from, and how, so that a variant can be made.
    CompileOptions options;
    Config config;
    Profile profile = Profile::Production;
    std::vector<TopicPlan> topics;
    std::vector<PlanNode> nodes;
    std::vector<StorePlan> stores;
    std::vector<ClockPlan> clocks;
    std::vector<SubTopology> subTopologies;
    std::vector<TaskGroup> groups;
    /// The formats of topics that `topicFrom` names and the pipeline does not list.
    std::optional<Formats> unlistedOutput;
    std::map<std::string, TopicId, std::less<>> topicIds;  ///< By name on the cluster.

    [[nodiscard]] TopicId findTopic(std::string_view name) const {
        const auto found = topicIds.find(name);
        return found == topicIds.end() ? kNoTopic : found->second;
    }
};

/// The text of Kafka Streams' `Topology.describe()`.
std::string describe(const Plan& plan);

}  // namespace weir
