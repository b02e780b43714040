#include "core/operators/materialize.h"
#include "core/operators/source.h"

namespace weir {
namespace {

void planGlobalTable(NodePlanner& node) {
    const ErrorPolicy policy = node.has("onError") ? toErrorPolicy(node["onError"]) : ErrorPolicy();
    if (policy.action == ErrorPolicy::Action::DeadLetter)
        NodePlanner::refuse(
            "onError",
            "every instance reads a global table, so each would write the same dead letters. Use skip or stop.");
    const Edge source = addExternalSource(node, node.id() + "-source", {node["topic"].text()}, false);
    node.builder().markGlobal(source.node);
    Edge table =
        addTableWriter(node, node.id(), source, node.addStore({.name = node.id(), .formats = source.formats}, false));
    for (const NodeId id : {source.node, table.node}) {
        ErrorPolicy::Action& action = node.builder().plan().nodes[id].onError;
        if (action == ErrorPolicy::Action::DeadLetter) action = ErrorPolicy::Action::Skip;
    }
    table.kind = Edge::Kind::GlobalTable;
    node.output(std::move(table));
}

}  // namespace

Operator globalTableOperator() {
    return {
        {.op = "globalTable",
         .category = Category::Source,
         .summary = "Keeps a whole topic as a table on every instance, for lookups by any key.",
         .details =
             "It is loaded before any task starts, and then updated with no regard to stream time. Only the right side of a `join` and a script's `reads` can use it. Its topic is its changelog. It writes no dead letters: a pipeline-wide dead-letter policy skips here.",
         .inputs = 0,
         .settings = {{.name = "topic",
                       .type = SettingType::Topic,
                       .help = "The topic to read.",
                       .required = true,
                       .example = "products"}}},
        planGlobalTable};
}

}  // namespace weir
