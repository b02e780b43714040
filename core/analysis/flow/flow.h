#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/analysis/flow/findings.h"
#include "core/plan/plan.h"

namespace weir::analysis {

/// Some of a plan's topics.
class TopicSet {
public:
    void add(TopicId topic);
    void add(const TopicSet& other);
    /// One that both hold, or kNoTopic.
    [[nodiscard]] TopicId sharedWith(const TopicSet& other) const;
    [[nodiscard]] std::vector<TopicId> list() const;

private:
    std::vector<std::uint64_t> words_;
};

/// How keys were computed. It stays the same when only spacing, node names or nodes that keep the key change.
struct KeyOrigin {
    std::size_t fingerprint = 0;  ///< 0 is the key that the records were read with.
    std::string text;             ///< Of the last step.
};

/// What is known of the records on one wire.
struct Flow {
    enum class Kind : std::uint8_t { Stream, Table, GlobalTable };

    Kind kind = Kind::Stream;
    Shape value;
    KeyOrigin key;
    bool windowed = false;
    bool keyedByTime = false;
    bool heartbeat = false;  ///< A wall-clock timer sends records along it, on every partition.

    bool repartitionDue = false;       ///< The planner repartitions it before an aggregate, a join or a table.
    const Node* rekeyedBy = nullptr;   ///< Its records are not on their keys' partitions.
    const Node* shuffledBy = nullptr;  ///< Since this re-key, one key's records have come from several partitions.
    const Node* cachedBy = nullptr;    ///< It carries the updates of this node's cached table.

    /// The topics whose partitions it is on: one, or two that place a key differently.
    std::vector<TopicId> placement;
    TopicSet origins;  ///< The external topics whose records drive it.
    /// Two flows of one leg get a record in the same call. A topic or a cache starts a new one.
    int leg = 0;
};

/// A node with all that the hazard rules ask about it.
struct NodeFacts {
    const Node* node = nullptr;
    std::vector<Flow> inputs;  ///< After the node's own re-key and repartition.
    std::vector<Flow> reads;   ///< The tables that its script reads.
    std::vector<TopicId> sourceTopics;
    std::vector<StoreId> stores;
    Findings findings;
    Shape result;              ///< Of its conditions, its `add` or its `each`.
    bool streamTimer = false;  ///< A stream-time timer forwards, and no wall-clock timer does.

    [[nodiscard]] const Json& operator[](std::string_view setting) const { return node->settings[setting]; }
    [[nodiscard]] bool is(std::string_view op) const { return node->op == op; }
    [[nodiscard]] bool aggregates() const { return is("count") || is("reduce") || is("aggregate") || is("cogroup"); }
};

/// Follows records from the sources to the sinks, and on through topics that the pipeline reads back. In file order.
std::vector<NodeFacts> traceFlows(const Pipeline& pipeline, const Plan& plan);

/// Whether a topic with these settings has `policy` in its `cleanup.policy`, by their own words.
bool statesPolicy(const TopicPlan& topic, std::string_view policy);

/// Adds a topic to a placement, unless that has one like it or two already.
void addPlacement(std::vector<TopicId>& placement, TopicId topic, const Plan& plan);

}  // namespace weir::analysis
