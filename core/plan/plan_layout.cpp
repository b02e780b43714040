// The last stage of planning: from nodes to sub-topologies, tasks and partition counts.
#include <algorithm>
#include <numeric>

#include "core/plan/plan_builder.h"
#include "core/plan/processor.h"

namespace weir {
namespace {

using Role = TopicPlan::Role;

/// Records pass from node to node on the stack.
constexpr std::size_t kLongestChain = 2'000;

/// Disjoint sets, each known by its smallest member.
class Sets {
public:
    explicit Sets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }
    std::int32_t find(std::int32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }
    void unite(std::int32_t a, std::int32_t b) {
        const auto [low, high] = std::minmax({find(a), find(b)});
        parents_[high] = low;
    }

private:
    std::vector<std::int32_t> parents_;
};

template <class Container>
std::int32_t countOf(const Container& container) {
    return static_cast<std::int32_t>(container.size());
}

}  // namespace

void PlanBuilder::refuseLongChains() const {
    std::vector<std::size_t> depths(plan_.nodes.size(), 1);
    for (NodeId id = 0; id < countOf(plan_.nodes); ++id) {
        for (const NodeId parent : plan_.nodes[id].parents) depths[id] = std::max(depths[id], depths[parent] + 1);
        if (depths[id] > kLongestChain) {
            throw PlanError("from",
                            absl::StrCat("it ends a chain of more than ", kLongestChain,
                                         " processors. Put a repartition in the chain."),
                            plan_.nodes[id].owner);
        }
    }
}

void PlanBuilder::relaxNullKeyFilters() {
    std::vector<bool> reached(plan_.nodes.size());
    for (const NodeId taker : nullKeyTakers_) reached[taker] = true;
    // Parents and sinks come before their children and sources.
    for (NodeId id = countOf(plan_.nodes) - 1; id >= 0; --id) {
        PlanNode& node = plan_.nodes[id];
        if (node.kind == PlanNode::Kind::Sink && !node.topics.empty() &&
            plan_.topics[node.topics[0]].role == Role::Repartition) {
            reached[id] = reached[plan_.topics[node.topics[0]].source];
        }
        if (!reached[id]) continue;
        for (const NodeId parent : node.parents) reached[parent] = true;
        if (nullKeyFilters_.contains(id)) node.processor = passThrough();
    }
}

void PlanBuilder::findSubTopologies() {
    Sets linked(plan_.nodes.size());
    std::vector<NodeId> firstUsers(plan_.stores.size(), kNoNode);
    for (NodeId id = 0; id < countOf(plan_.nodes); ++id) {
        for (const NodeId parent : plan_.nodes[id].parents) linked.unite(id, parent);
        for (const StoreId store : plan_.nodes[id].stores) {
            if (firstUsers[store] == kNoNode) firstUsers[store] = id;
            linked.unite(id, firstUsers[store]);
        }
    }
    for (NodeId id = 0; id < countOf(plan_.nodes); ++id) {
        const NodeId first = linked.find(id);
        if (first == id) plan_.subTopologies.push_back({.global = globalSources_.contains(id)});
        plan_.nodes[id].subTopology = first == id ? countOf(plan_.subTopologies) - 1 : plan_.nodes[first].subTopology;
        plan_.subTopologies[plan_.nodes[id].subTopology].nodes.push_back(id);
    }
}

void PlanBuilder::groupTasks() {
    std::vector<std::int32_t> groupOfSubTopology;
    std::int32_t shared = -1;
    for (const SubTopology& sub : plan_.subTopologies) {
        const bool shares = plan_.profile == Profile::TestDriver && !sub.global;
        if (!shares || shared < 0) plan_.groups.push_back({.id = countOf(groupOfSubTopology), .global = sub.global});
        if (shares && shared < 0) shared = countOf(plan_.groups) - 1;
        groupOfSubTopology.push_back(shares ? shared : countOf(plan_.groups) - 1);
    }
    const auto groupOf = [&](NodeId node) { return groupOfSubTopology[plan_.nodes[node].subTopology]; };
    std::vector<bool> placed(plan_.stores.size());
    for (NodeId id = 0; id < countOf(plan_.nodes); ++id) {
        TaskGroup& group = plan_.groups[groupOf(id)];
        for (const TopicId topic : plan_.nodes[id].topics) {
            if (plan_.nodes[id].kind != PlanNode::Kind::Source) break;
            group.inputs.push_back(topic);
            plan_.topics[topic].group = groupOf(id);
        }
        for (const StoreId store : plan_.nodes[id].stores) {
            if (placed[store]) continue;
            placed[store] = true;
            plan_.stores[store].group = groupOf(id);
            plan_.stores[store].slot = countOf(group.stores);
            group.stores.push_back(store);
        }
    }
    for (ClockId id = 0; id < countOf(plan_.clocks); ++id) {
        TaskGroup& group = plan_.groups[groupOf(plan_.clocks[id].node)];
        plan_.clocks[id].slot = countOf(group.clocks);
        group.clocks.push_back(id);
    }
    for (const TimerPlan& timer : timers_) plan_.groups[groupOf(timer.node)].timers.push_back(timer);
}

void PlanBuilder::adoptFixedLayouts(std::vector<std::vector<TopicId>>& sets) {
    Sets together(plan_.topics.size());
    std::vector<TopicId> fixedOfSet(plan_.topics.size(), kNoTopic);
    for (const TopicId topic : fixedCounts_) fixedOfSet[topic] = topic;
    for (const auto& [topics, owner] : coPartitionings_) {
        for (const TopicId topic : topics) {
            const TopicId a = fixedOfSet[together.find(topics[0])], b = fixedOfSet[together.find(topic)];
            if (a != kNoTopic && b != kNoTopic && plan_.topics[a].partitions != plan_.topics[b].partitions) {
                throw PlanError("from",
                                absl::StrCat("its inputs are not co-partitioned: '", plan_.topics[a].shortName,
                                             "' has ", plan_.topics[a].partitions, " partitions and '",
                                             plan_.topics[b].shortName, "' has ", plan_.topics[b].partitions,
                                             ". Give them the same count, or put a repartition node before one side."),
                                owner);
            }
            together.unite(topics[0], topic);
            fixedOfSet[together.find(topic)] = a != kNoTopic ? a : b;
        }
    }
    sets.resize(plan_.topics.size());
    for (TopicId topic = 0; topic < countOf(plan_.topics); ++topic) sets[together.find(topic)].push_back(topic);
    for (const std::vector<TopicId>& set : sets) {
        const auto model = std::ranges::find_if(set, [&](TopicId topic) { return fixedPartitioners_.contains(topic); });
        for (const TopicId topic : set) {
            if (const TopicId fixed = fixedOfSet[set[0]]; fixed != kNoTopic)
                fixPartitions(topic, plan_.topics[fixed].partitions);
            if (model != set.end() && !fixedPartitioners_.contains(topic))
                plan_.topics[topic].partitioner = plan_.topics[*model].partitioner;
        }
    }
}

void PlanBuilder::countPartitions() {
    std::vector<std::vector<TopicId>> sets;
    adoptFixedLayouts(sets);
    const auto partitionsOf = [&](TopicId topic) { return plan_.topics[topic].partitions; };
    // A free repartition topic is as wide as its widest writer. Counts only grow, so this settles.
    for (bool grew = true; std::exchange(grew, false);) {
        const auto widen = [&](TopicId topic, std::int32_t partitions) {
            if (fixedCounts_.contains(topic) || partitions <= partitionsOf(topic)) return;
            plan_.topics[topic].partitions = partitions;
            grew = true;
        };
        for (const SubTopology& sub : plan_.subTopologies) {
            const TaskGroup& group = plan_.groups[plan_.topics[plan_.nodes[sub.nodes[0]].topics[0]].group];
            const std::int32_t widest = partitionsOf(std::ranges::max(group.inputs, {}, partitionsOf));
            for (const NodeId id : sub.nodes) {
                if (plan_.nodes[id].kind == PlanNode::Kind::Sink && !plan_.nodes[id].topics.empty())
                    widen(plan_.nodes[id].topics[0], widest);
            }
        }
        for (const std::vector<TopicId>& set : sets) {
            const std::int32_t widest = set.empty() ? 0 : partitionsOf(std::ranges::max(set, {}, partitionsOf));
            for (const TopicId topic : set) widen(topic, widest);
        }
    }
    for (TaskGroup& group : plan_.groups) {
        const auto lead = std::ranges::max_element(group.inputs, {}, partitionsOf);
        std::rotate(group.inputs.begin(), lead, lead + 1);
        group.partitions = partitionsOf(group.inputs[0]);
        for (const StoreId store : group.stores) {
            if (const TopicId changelog = plan_.stores[store].spec.changelog; changelog != kNoTopic)
                plan_.topics[changelog].partitions = group.partitions;
        }
    }
}

std::shared_ptr<const Plan> PlanBuilder::finish() {
    if (plan_.unlistedOutput) {
        // A topic that only `topicFrom` could write is in the plan so that it has its stated formats and partitioner.
        for (const std::string& name : knownTopics()) {
            if (!listed_.contains(name)) continue;
            if (const TopicId topic = externalTopic(name);
                !plan_.topics[topic].output && plan_.topics[topic].source == kNoNode)
                writeTo(topic, *plan_.unlistedOutput);
        }
    }
    refuseLongChains();
    relaxNullKeyFilters();
    findSubTopologies();
    groupTasks();
    countPartitions();
    return std::make_shared<const Plan>(std::move(plan_));
}

}  // namespace weir
