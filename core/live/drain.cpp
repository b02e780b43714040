#include "core/live/drain.h"

#include <algorithm>

namespace weir {
namespace {

constexpr Millis kFirstBackoff = 4;
constexpr Millis kLongestBackoff = 100;
/// A requested commit can be lost to a rebalance.
constexpr Millis kRequestAgainAfter = 1'000;

bool choosesTopics(const PlanNode& node) { return node.kind == PlanNode::Kind::Sink && !node.topicRule.empty(); }

/// Pairs of sub-topologies, where the first writes a topic that the second reads as a task's input.
std::vector<std::pair<int, int>> hops(const Plan& plan) {
    std::vector<std::pair<int, int>> found;
    for (const PlanNode& node : plan.nodes) {
        std::vector<TopicId> written{node.deadLetters, node.lateLetters};
        if (node.kind == PlanNode::Kind::Sink) written.append_range(node.topics);
        for (const TopicId topic : written) {
            if (topic == kNoTopic || plan.topics[topic].source == kNoNode) continue;
            const int reader = plan.nodes[plan.topics[topic].source].subTopology;
            if (!plan.subTopologies[reader].global) found.emplace_back(node.subTopology, reader);
        }
    }
    return found;
}

}  // namespace

std::optional<int> chainDepth(const Plan& plan) {
    const auto edges = hops(plan);
    std::vector<int> depths(plan.subTopologies.size() + 1);
    for (bool changed = true; std::exchange(changed, false);) {
        for (const auto& [writer, reader] : edges) {
            if (depths[reader] > depths[writer]) continue;
            depths[reader] = depths[writer] + 1;
            if (std::cmp_greater_equal(depths[reader], plan.subTopologies.size())) return std::nullopt;
            changed = true;
        }
    }
    // Where `topicFrom` leads is unknown, so each may join two whole chains.
    const int longest = std::ranges::max(depths);
    return longest + static_cast<int>(std::ranges::count_if(plan.nodes, choosesTopics)) * (longest + 1);
}

Drain::Drain(Link& link, kafka::KafkaCluster& cluster)
    : link_(&link), cluster_(&cluster), depth_(chainDepth(*link.plan)) {
    for (const TaskGroup& group : link.plan->groups) {
        if (group.global) continue;
        for (const TopicId topic : group.inputs) appendPartitions(inputs_, topic, link.plan->topics[topic].partitions);
    }
}

Result<Drain> Drain::start(Link& link, kafka::KafkaCluster& cluster) {
    Drain drain(link, cluster);
    WEIR_TRY(drain.aimAt(drain.inputs_));
    return drain;
}

Result<bool> Drain::aimAt(const std::vector<TopicPartition>& partitions) {
    WEIR_ASSIGN(const auto bounds, link_->admin.bounds(partitions));
    bool further = false;
    for (std::size_t i = 0; i < partitions.size(); ++i) {
        if (bounds[i].end <= std::max(bounds[i].start, aimed_[partitions[i]])) continue;
        waiting_[partitions[i]] = aimed_[partitions[i]] = bounds[i].end;
        further = true;
    }
    return further;
}

std::vector<TopicPartition> Drain::selfWritten() const {
    std::vector<TopicPartition> partitions = inputs_;
    std::erase_if(partitions, [&](TopicPartition input) {
        const TopicPlan& topic = link_->plan->topics[input.topic];
        return topic.role == TopicPlan::Role::External && !topic.written && !cluster_->writtenEnd(input);
    });
    return partitions;
}

bool Drain::reached(const std::vector<Position>& positions) const {
    return std::ranges::all_of(positions, [&](const Position& position) {
        const auto end = waiting_.find(position.partition);
        return end == waiting_.end() || position.offset >= end->second;
    });
}

Result<bool> Drain::advance(Worker& worker) {
    if (worker.status().phase != WorkerStatus::Phase::Running) return false;
    const std::vector<Position> positions = worker.positions();
    if (!reached(positions)) {
        backoff_ = 0;
        return false;
    }
    const Millis now = kafka::steadyNow();
    if (backoff_ != 0 && now < nextCheck_) return false;
    backoff_ = std::clamp(2 * backoff_, kFirstBackoff, kLongestBackoff);
    nextCheck_ = now + backoff_;
    // Without transactions, what was written flows on at once, and belongs before the same commit.
    const Plan& plan = *link_->plan;
    if (plan.config.guarantee == Guarantee::AtLeastOnce && catchUps_ < depth_.value_or(std::ssize(plan.groups))) {
        ++catchUps_;
        cluster_->flush();
        WEIR_ASSIGN(const bool further, aimAt(selfWritten()));
        if (further) return false;
        catchUps_ = std::numeric_limits<int>::max();
    }
    WEIR_ASSIGN(const bool ownLeft, dropCommitted(worker, positions));
    if (ownLeft && now >= nextRequest_) {
        worker.requestCommit();
        link_->session.wakeup().signal();
        nextRequest_ = now + kRequestAgainAfter;
    }
    return waiting_.empty() ? nextRound() : false;
}

Result<bool> Drain::dropCommitted(const Worker& worker, const std::vector<Position>& positions) {
    std::vector<TopicPartition> partitions;
    partitions.reserve(waiting_.size());
    for (const auto& entry : waiting_) partitions.push_back(entry.first);
    WEIR_ASSIGN(const auto committed, link_->admin.committed(partitions, false));
    bool ownLeft = false;
    for (const Position& done : committed) {
        const bool own = std::ranges::contains(positions, done.partition, &Position::partition);
        // With auto.offset.reset=latest, a task may start at the end and have nothing to commit.
        const bool passedOver = own && done.offset < 0 && !worker.hasUncommittedWork() &&
                                link_->plan->config.offsetReset == Config::OffsetReset::Latest;
        if (passedOver || done.offset >= waiting_[done.partition]) {
            waiting_.erase(done.partition);
        } else {
            ownLeft = ownLeft || own;
        }
    }
    return ownLeft;
}

Result<bool> Drain::nextRound() {
    if (depth_ && round_ >= *depth_) return true;
    ++round_;
    catchUps_ = 0;
    backoff_ = 0;
    nextRequest_ = 0;
    link_->session.wakeup().signal();
    WEIR_ASSIGN(const bool further, aimAt(selfWritten()));
    return !further;
}

Millis Drain::pause() const {
    return backoff_ == 0 ? kLongestBackoff : std::clamp<Millis>(nextCheck_ - kafka::steadyNow(), 1, kLongestBackoff);
}

}  // namespace weir
