#include "core/operators/operator.h"

namespace weir {
namespace {

void planMap(NodePlanner& node) {
    const Edge& input = node.stream();
    const Formats formats{node.format("keyFormat", kStringFormat), node.format("valueFormat", kJsonFormat)};
    const Sees visible = sees::record(input.formats);
    const auto map = [key = node.formula("key", visible), value = node.formula("value", visible), formats](
                         Context& context, const Record& record) {
        context.forward({key.key(context, {record}, formats.key), value.value(context, {record}, formats.value),
                         record.timestamp, record.headers, record.origin});
    };
    node.output(withValueFormat(rekeyed(node.add(node.id(), input, processorOf(map)), formats.key), formats.value));
}

}  // namespace

Operator mapOperator() {
    return {
        {.op = "map",
         .summary = "Computes a new key and a new value.",
         .details = "It marks the stream as re-keyed, as `selectKey` does.",
         .settings = {expression("key", "The new key.", "value.customerId"),
                      expression("value", "The new value.", "value.amount"), keyFormatSetting(), valueFormatSetting()}},
        planMap};
}

}  // namespace weir
