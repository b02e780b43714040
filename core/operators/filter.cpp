#include "core/operators/derived_table.h"

namespace weir {
namespace {

void planTableFilter(NodePlanner& node, const Edge& table) {
    const auto keep = [where = node.formula("where", sees::row(table.formats))](Context& context, const Record& record,
                                                                                const Datum& value) {
        return !value.isNull() && where.test(context, {record, &value}) ? value : Datum();
    };
    node.requestOldValues(table);
    const auto emit = [versioned = table.history.has_value()](Context& context, const Record& update) {
        if (!update.value.isNull() || !update.oldValue.isNull() || versioned) {
            context.forward(update);
            return;
        }
        if (update.glimpse != Glimpse::Withdrawn) context.stop(Cause::Filtered, update);
        if (update.glimpse == Glimpse::None) return;
        Record withdrawal = update;
        withdrawal.glimpse = Glimpse::Withdrawn;
        context.forward(withdrawal);
    };
    node.output(addDerivedTable(node, table, keep, emit));
}

void planFilter(NodePlanner& node) {
    const Edge& input = node.input();
    if (input.kind == Edge::Kind::Table) {
        planTableFilter(node, input);
        return;
    }
    node.output(node.add(node.id(), input,
                         processorOf([where = node.formula("where", sees::record(input.formats))](
                                         Context& context, const Record& record) {
                             where.test(context, {record}) ? context.forward(record)
                                                           : context.stop(Cause::Filtered, record);
                         })));
}

}  // namespace

Operator filterOperator() {
    return {
        {.op = "filter",
         .summary = "Keeps the records, or the rows, for which a condition holds.",
         .details =
             "On a stream the condition also sees null values. On a table it does not: a row that stops matching becomes a tombstone, and one that never matched emits nothing.",
         .settings = {expression("where", "The condition to keep a record.",
                                 "value != null && value.status == 'PAID'")}},
        planFilter};
}

}  // namespace weir
