#include "core/analysis/flow/flow.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/analysis/flow/node_tracer.h"

namespace weir::analysis {
namespace {

constexpr std::size_t kWordBits = 64;

}  // namespace

void TopicSet::add(TopicId topic) {
    const auto bit = static_cast<std::size_t>(topic);
    words_.resize(std::max(words_.size(), bit / kWordBits + 1));
    words_[bit / kWordBits] |= std::uint64_t{1} << (bit % kWordBits);
}

void TopicSet::add(const TopicSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
}

TopicId TopicSet::sharedWith(const TopicSet& other) const {
    for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i) {
        if (const std::uint64_t both = words_[i] & other.words_[i]; both != 0)
            return static_cast<TopicId>(i * kWordBits + std::countr_zero(both));
    }
    return kNoTopic;
}

std::vector<TopicId> TopicSet::list() const {
    std::vector<TopicId> topics;
    for (std::size_t i = 0; i < words_.size(); ++i) {
        for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
            topics.push_back(static_cast<TopicId>(i * kWordBits + std::countr_zero(rest)));
    }
    return topics;
}

bool statesPolicy(const TopicPlan& topic, std::string_view policy) {
    const auto stated = topic.config.find("cleanup.policy");
    return stated != topic.config.end() && stated->second.contains(policy);
}

void addPlacement(std::vector<TopicId>& placement, TopicId topic, const Plan& plan) {
    const TopicPlan& added = plan.topics[topic];
    const auto alike = [&](TopicId other) {
        return plan.topics[other].partitions == added.partitions &&
               (plan.topics[other].partitioner == added.partitioner || added.partitions == 1);
    };
    if (placement.size() < 2 && std::ranges::none_of(placement, alike)) placement.push_back(topic);
}

std::vector<NodeFacts> traceFlows(const Pipeline& pipeline, const Plan& plan) {
    std::map<std::string_view, std::size_t> positions;
    for (std::size_t i = 0; i < pipeline.nodes.size(); ++i) positions[pipeline.nodes[i].id] = i;
    std::vector<Owned> owned(pipeline.nodes.size());
    std::vector<NodeId> ranks(pipeline.nodes.size(), kNoNode);
    for (NodeId id = 0; id < std::ssize(plan.nodes); ++id) {
        const PlanNode& node = plan.nodes[id];
        const std::size_t position = positions.at(node.owner);
        ranks[position] = id;
        if (node.kind == PlanNode::Kind::Source) owned[position].topics.append_range(node.topics);
    }
    for (StoreId id = 0; id < std::ssize(plan.stores); ++id)
        owned[positions.at(plan.stores[id].owner)].stores.push_back(id);

    // The plan has parents first. Only a stream node that shares another's source has no part in it.
    std::vector<std::size_t> order(pipeline.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t position) { return ranks[position]; });

    // A second round brings what sinks write to the sources that come before them.
    const bool readsBack =
        std::ranges::any_of(plan.topics, [](const TopicPlan& topic) { return topic.isInput() && topic.written; });
    std::vector<NodeFacts> facts(pipeline.nodes.size());
    Wires wires;
    for (int round = readsBack ? 2 : 1; round > 0; --round) {
        for (const std::size_t position : order)
            facts[position] = traceNode(pipeline.nodes[position], owned[position], plan, wires);
    }
    return facts;
}

}  // namespace weir::analysis
