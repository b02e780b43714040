#include "core/operators/derived_table.h"

namespace weir {
namespace {

void planMapValues(NodePlanner& node) {
    const Edge& input = node.input();
    const bool table = input.kind == Edge::Kind::Table;
    const Format format = node.format("valueFormat", kJsonFormat);
    const auto map = [formula = node.formula("value", table ? sees::row(input.formats) : sees::record(input.formats)),
                      format, table](Context& context, const Record& record, const Datum& value) {
        return table && value.isNull() ? value : formula.value(context, {record, &value}, format);
    };
    Edge mapped = table ? addDerivedTable(node, input, map,
                                          [](Context& context, const Record& update) { context.forward(update); })
                        : node.add(node.id(), input, processorOf([map](Context& context, const Record& record) {
                                       context.forward(record.withValue(map(context, record, record.value)));
                                   }));
    node.output(withValueFormat(std::move(mapped), format));
}

}  // namespace

Operator mapValuesOperator() {
    return {
        {.op = "mapValues",
         .summary = "Computes a new value, and keeps the key.",
         .details =
             "On a table, tombstones pass untouched and a null result is a tombstone. It has no store: a lookup computes the value again.",
         .settings = {expression("value", "The new value.", "{'id': value.id, 'total': value.price * value.quantity}"),
                      valueFormatSetting()}},
        planMapValues};
}

}  // namespace weir
