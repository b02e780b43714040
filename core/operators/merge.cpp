#include "core/operators/operator.h"

namespace weir {
namespace {

void planMerge(NodePlanner& node) {
    Edge merged = node.stream(0);
    std::set<NodeId> parents{merged.node};
    if (node.inputCount() == 1) merged = node.add(node.id(), merged, passThrough());
    for (std::size_t i = 1; i < node.inputCount(); ++i) {
        const Edge& next = node.stream(i);
        if (!parents.insert(next.node).second)
            NodePlanner::refuse("from", "it has the same stream twice. Remove one wire.");
        if (next.formats.key.windowing != merged.formats.key.windowing ||
            next.formats.key.windowSize != merged.formats.key.windowSize) {
            NodePlanner::refuse("from",
                                "its inputs' keys are not windowed alike. Give them plain keys with selectKey first.");
        }
        merged = node.addMerging(i + 1 == node.inputCount() ? node.id() : absl::StrCat(node.id(), "-", i),
                                 {merged, next}, passThrough());
    }
    node.output(std::move(merged));
}

}  // namespace

Operator mergeOperator() {
    return {{.op = "merge",
             .category = Category::Route,
             .summary = "Combines streams into one.",
             .details = "The result has the first input's formats, and is re-keyed if any input is.",
             .inputs = OperatorSpec::kAnyNumber},
            planMerge};
}

}  // namespace weir
