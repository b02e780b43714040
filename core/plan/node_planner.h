#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/plan/formula.h"
#include "core/plan/plan_builder.h"

namespace weir {

/// What flows from a planned node to its children.
struct Edge {
    enum class Kind : std::uint8_t { Stream, Table, GlobalTable };

    Kind kind = Kind::Stream;
    NodeId node = kNoNode;
    Formats formats;
    bool rekeyed = false;         ///< Its records may be on the wrong partition for their keys.
    std::vector<TopicId> topics;  ///< Those of its sub-topology that feed it.
    /// How long after a window's end its aggregate can still change, and whether the very last instant counts.
    std::optional<Millis> windowClosesAfter;

    // Of tables.
    std::shared_ptr<const TableView> view;
    std::vector<StoreId> viewStores;  ///< What the view reads; the last is the store that updates come from.
    std::optional<Millis> history;    ///< If it is versioned.
};

using Edges = std::map<std::string, Edge, std::less<>>;

/// What an operator plans one pipeline node with. Any call may throw PlanError.
class NodePlanner {
public:
    /// `edges` has the node's inputs, and gets its outputs.
    NodePlanner(PlanBuilder& builder, const Node& node, std::size_t filePosition, Edges& edges);

    [[nodiscard]] const std::string& id() const { return node_.id; }
    [[nodiscard]] const std::string& op() const { return node_.op; }
    [[nodiscard]] PlanBuilder& builder() const { return builder_; }
    [[noreturn]] static void refuse(std::string setting, std::string message);

    // Settings.
    const Json& operator[](std::string_view setting) const { return node_.settings[setting]; }
    [[nodiscard]] bool has(std::string_view setting) const { return node_.settings.has(setting); }
    void require(const std::string& setting, std::string_view reason) const;
    void forbid(const std::string& setting, std::string_view reason) const;
    [[nodiscard]] ErrorPolicy errorPolicy() const;
    [[nodiscard]] bool skipsErrors() const { return errorPolicy().action != ErrorPolicy::Action::Stop; }
    [[nodiscard]] static Millis duration(const Json& setting);
    [[nodiscard]] Format format(const std::string& setting, const Format& otherwise) const;
    [[nodiscard]] Formula formula(const std::string& setting, Sees visible) const {
        return formula(setting, (*this)[setting], visible);
    }
    /// For an expression inside a setting: `label` is that setting's name, then a colon and the place in it.
    [[nodiscard]] static Formula formula(const std::string& label, const Json& source, Sees visible);
    [[nodiscard]] std::optional<Formula> optionalFormula(const std::string& setting, Sees visible) const;
    [[noreturn]] static void refuseSource(const std::string& label, const CompileError& error, bool manyLines);

    // Edges.
    /// Lets the edge's processor be given updates marked Glimpse::Withdrawn.
    Edge takingWithdrawals(Edge edge) {
        builder_.plan().nodes[edge.node].takesWithdrawals = true;
        return edge;
    }
    [[nodiscard]] std::size_t inputCount() const { return inputs_.size(); }
    [[nodiscard]] const Edge& anyInput(std::size_t index) const { return edges_.at(inputs_[index]); }
    /// A stream or a table.
    [[nodiscard]] const Edge& input(std::size_t index = 0) const;
    [[nodiscard]] const Edge& stream(std::size_t index = 0) const;
    [[nodiscard]] const Edge& table(std::size_t index = 0) const;
    [[nodiscard]] const Edge* findEdge(std::string_view name) const;
    void output(Edge edge) { output(id(), std::move(edge)); }
    void output(const std::string& name, Edge edge) { edges_[name] = std::move(edge); }

    // Parts of the plan. Each `add` that takes an edge returns that edge, continued from the new node.
    Edge add(const std::string& name, Edge from, std::shared_ptr<const Processor> processor,
             std::vector<StoreId> stores = {});
    Edge addMerging(const std::string& name, const std::vector<Edge>& from, std::shared_ptr<const Processor> processor,
                    std::vector<StoreId> stores = {});
    Edge addSource(const std::string& name, std::vector<TopicId> topics, std::shared_ptr<const Processor> processor);
    NodeId addSink(const std::string& name, const std::vector<Edge>& from, TopicId topic,
                   std::shared_ptr<const Processor> processor);
    StoreId addStore(StoreSpec spec, bool logged = true) { return builder_.addStore(std::move(spec), id(), logged); }
    /// A clock in the tasks of the node that is added next.
    ClockId addClock(std::string name) {
        return builder_.addClock(std::move(name), static_cast<NodeId>(builder_.plan().nodes.size()));
    }

    TopicId addRepartitionTopic(const std::string& name, const Formats& formats);
    /// Writes records to the partition of their whole key.
    static std::shared_ptr<const Processor> internalSink(TopicId topic);
    /// Kafka Streams' filter, sink and source around the topic `<base>-repartition`.
    Edge repartition(const std::string& base, const Edge& from);
    Edge repartitionIfRekeyed(const std::string& base, const Edge& from) {
        return from.rekeyed ? repartition(base, from) : from;
    }
    /// Requires one key format and one partition count.
    void coPartition(const std::vector<Edge>& sides);
    void coPartition(const Edge& side, TopicId topic);

    /// Makes `edge` the table that `store` holds. What leaves the store's cache goes to the children of its node.
    Edge asTable(Edge edge, StoreId store);
    void requestOldValues(const Edge& table) {
        builder_.plan().stores[table.viewStores.back()].spec.sendsOldValues = true;
    }

private:
    NodeId addNode(PlanNode node);
    void setPolicy(const ErrorPolicy& policy, const Formats& input, ErrorPolicy::Action& action, TopicId& topic);

    PlanBuilder& builder_;
    const Node& node_;
    std::size_t filePosition_;
    Edges& edges_;
    std::vector<std::string> inputs_;
};

}  // namespace weir
