#include "core/operators/operator.h"

namespace weir {

Edge addKeySelector(NodePlanner& node, const std::string& name, const Edge& from, Formula key) {
    const Format format = node.format("keyFormat", kStringFormat);
    const auto select = [formula = std::move(key), format](Context& context, const Record& record) {
        Record keyed = record;
        keyed.key = formula.key(context, {keyed}, format);
        context.forward(keyed);
    };
    return rekeyed(node.add(name, from, processorOf(select)), format);
}

Operator selectKeyOperator() {
    return {
        {.op = "selectKey",
         .summary = "Computes a new key, and keeps the value.",
         .details =
             "The record stays on its partition until an aggregate, a join or `toTable` below repartitions it. `process` does not.",
         .settings = {expression("key", "The new key.", "value.customerId"), keyFormatSetting()}},
        [](NodePlanner& node) {
            node.output(addKeySelector(node, node.id(), node.stream(),
                                       node.formula("key", sees::record(node.stream().formats))));
        }};
}

}  // namespace weir
