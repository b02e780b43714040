#include "core/operators/operator.h"

namespace weir {
namespace {

void planFlatMap(NodePlanner& node) {
    const Edge& input = node.stream();
    if (!node.has("key")) node.forbid("keyFormat", "without 'key' no key is computed.");
    const Formats formats{node.format("keyFormat", kStringFormat), node.format("valueFormat", kJsonFormat)};
    const Sees visible = sees::record(input.formats);
    const auto expand = [each = node.formula("each", visible), key = node.optionalFormula("key", visible | sees::kItem),
                         value = node.optionalFormula("value", visible | sees::kItem),
                         formats](Context& context, const Record& record) {
        const std::span<const Value> items = each.evaluateAs(Kind::List, context, {record}).asList();
        if (items.empty()) context.stop(Cause::EmptyList, record);
        // All are computed before any is sent, as in Java, so that a failure sends none.
        const auto results = context.arena().allocate<std::pair<Datum, Datum>>(items.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            const Operands operands{.record = record, .item = items[i]};
            std::construct_at(
                &results[i], key ? key->key(context, operands, formats.key) : record.key,
                value ? value->value(context, operands, formats.value) : operands.datumOf(items[i], formats.value));
        }
        for (const auto& [newKey, newValue] : results) {
            const Arena::Scope oneItem(context.arena());
            context.forward({newKey, newValue, record.timestamp, record.headers, record.origin});
        }
    };
    const Edge expanded = withValueFormat(node.add(node.id(), input, processorOf(expand)), formats.value);
    node.output(node.has("key") ? rekeyed(expanded, formats.key) : expanded);
}

}  // namespace

Operator flatMapOperator() {
    return {{.op = "flatMap",
             .summary = "Makes one record for each item of a list.",
             .details = "Without `key` it is flatMapValues, and no repartition follows.",
             .settings = {expression("each", "The list.", "value.lower().split(' ')"),
                          optionalExpression("key", "Each record's key; it also sees item.", "item.sku"),
                          optionalExpression("value", "Each record's value; it also sees item, which is the default.",
                                             "item"),
                          keyFormatSetting(), valueFormatSetting()}},
            planFlatMap};
}

}  // namespace weir
