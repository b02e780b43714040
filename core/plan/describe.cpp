#include <absl/strings/str_join.h>

#include <algorithm>
#include <tuple>

#include "core/plan/plan.h"

namespace weir {
namespace {

class Describer {
public:
    explicit Describer(const Plan& plan) : plan_(plan), weights_(plan.nodes.size(), 1) {
        for (std::size_t id = plan.nodes.size(); id-- > 0;) {
            for (const NodeId child : plan.nodes[id].children) weights_[id] += weights_[child];
        }
    }

    void append(std::string& out, const SubTopology& sub) const {
        for (const NodeId id : sorted(sub.nodes)) {
            const PlanNode& node = plan_.nodes[id];
            absl::StrAppend(&out, "    ", heading(node), "\n");
            if (node.kind != PlanNode::Kind::Sink) absl::StrAppend(&out, "      --> ", names(node.children), "\n");
            if (node.kind != PlanNode::Kind::Source) absl::StrAppend(&out, "      <-- ", names(node.parents), "\n");
        }
    }

private:
    /// Heaviest first, then by name.
    [[nodiscard]] std::vector<NodeId> sorted(std::vector<NodeId> ids) const {
        std::ranges::sort(ids, [&](NodeId a, NodeId b) {
            return std::tie(weights_[b], plan_.nodes[a].name) < std::tie(weights_[a], plan_.nodes[b].name);
        });
        return ids;
    }

    [[nodiscard]] std::string names(const std::vector<NodeId>& ids) const {
        return ids.empty() ? "none" : absl::StrJoin(sorted(ids), ", ", [&](std::string* out, NodeId id) {
            *out += plan_.nodes[id].name;
        });
    }

    [[nodiscard]] std::string heading(const PlanNode& node) const {
        const std::string topics =
            absl::StrJoin(node.topics, ", ", [&](std::string* out, TopicId id) { *out += plan_.topics[id].shortName; });
        const std::string stores =
            absl::StrJoin(node.stores, ", ", [&](std::string* out, StoreId id) { *out += plan_.stores[id].spec.name; });
        const bool ruled = !node.topicRule.empty();
        switch (node.kind) {
            case PlanNode::Kind::Source:
                return absl::StrCat("Source: ", node.name, " (topics: ", ruled ? node.topicRule : "[" + topics + "]",
                                    ")");
            case PlanNode::Kind::Sink:
                return absl::StrCat("Sink: ", node.name,
                                    ruled ? " (extractor class: " + node.topicRule : " (topic: " + topics, ")");
            case PlanNode::Kind::Processor: break;
        }
        return absl::StrCat("Processor: ", node.name, " (stores: [", stores, "])");
    }

    const Plan& plan_;
    std::vector<std::uint64_t> weights_;
};

}  // namespace

std::string describe(const Plan& plan) {
    const Describer describer(plan);
    std::string out = "Topologies:\n ";
    for (std::size_t id = 0; id < plan.subTopologies.size(); ++id) {
        const SubTopology& sub = plan.subTopologies[id];
        absl::StrAppend(&out, "  Sub-topology: ", id,
                        sub.global ? " for global store (will not generate tasks)\n" : "\n");
        describer.append(out, sub);
        if (!sub.global) out += '\n';
    }
    return out;
}

}  // namespace weir
