// count, reduce and aggregate, which differ only in their fold.
#include "core/operators/aggregate/aggregation.h"

namespace weir {
namespace {

Fold compileFold(NodePlanner& node, Fold::Kind kind, const Formats& grouped, const std::optional<Windows>& windows) {
    const Format usual = kind == Fold::Kind::Count    ? kLongFormat
                         : kind == Fold::Kind::Reduce ? grouped.value
                                                      : kJsonFormat;
    Fold fold{kind, node.format("valueFormat", usual)};
    const Sees visible = (kind == Fold::Kind::Reduce ? sees::kValue : sees::row(grouped)) | sees::kAgg;
    if (kind == Fold::Kind::Aggregate) compileInitialAndMerge(node, grouped, windows, fold);
    fold.adder = node.optionalFormula("add", visible);
    fold.subtractor = node.optionalFormula("subtract", visible);
    return fold;
}

template <Fold::Kind kKind>
void planAggregation(NodePlanner& node) {
    Edge input = node.input();
    if (input.kind == Edge::Kind::Table) {
        node.require("groupBy", "A table has one row a key, so say what to group its rows by.");
        node.forbid("window", "only a stream can be windowed.");
        if (kKind != Fold::Kind::Count)
            node.require("subtract",
                         "Say how a row that changes or goes leaves its group, for example: agg - value.amount");
        planRegroup(node, compileFold(node, kKind, {node.format("keyFormat", kStringFormat), input.formats.value},
                                      Windows::of(node)));
        return;
    }
    node.forbid("subtract", "nothing is taken out of a stream's aggregate.");
    if (!node.has("groupBy")) node.forbid("keyFormat", "without 'groupBy' no key is computed.");
    const std::optional<Windows> windows = Windows::of(node);
    if (node.has("groupBy"))
        input = addKeySelector(node, node.id() + "-key", input, node.formula("groupBy", sees::row(input.formats)));
    Fold fold = compileFold(node, kKind, input.formats, windows);
    input = node.repartitionIfRekeyed(node.id(), input);
    const AggregateStore store = addAggregateStore(node, {input.formats.key, fold.format}, windows);
    node.output(asAggregateTable(node, addStreamAggregator(node, node.id(), input, store, std::move(fold)), store));
}

OperatorSpec aggregationSpec(std::string op, std::string summary, std::string details,
                             std::vector<SettingSpec> settings, std::string_view valueFormat) {
    settings.insert(
        settings.end(),
        {optionalExpression(
             "groupBy",
             "The key to group by, which causes a repartition. A stream keeps its own if not stated; a table needs one.",
             "value.storeId"),
         windowSetting(),
         {.name = "emit",
          .type = SettingType::Choice,
          .help = "With a window: every update, or one result when it closes.",
          .choices = {"update", "close"}},
         onLateSetting(),
         keyFormatSetting(),
         valueFormatSetting(valueFormat)});
    return {.op = std::move(op),
            .category = Category::Aggregate,
            .summary = std::move(summary),
            .details = std::move(details),
            .settings = std::move(settings)};
}

SettingSpec subtractSetting() {
    return optionalExpression("subtract", "On a table: agg without a row's old value.", "agg - value.amount");
}

}  // namespace

Operator countOperator() {
    return {
        aggregationSpec(
            "count", "Counts the records, or the rows, of each key.",
            "The result is a table, whose updates pass through the record cache. Null keys are dropped. So are null values, except in tumbling, hopping and session windows. On a table, a group that has emptied stays as 0.",
            {}, "long"),
        planAggregation<Fold::Kind::Count>};
}

Operator reduceOperator() {
    return {
        aggregationSpec(
            "reduce", "Combines each key's values into one of the same kind.",
            "The first value is taken as it is. A null result deletes the row, and the next record starts afresh. Otherwise as `count`.",
            {expression("add", "Combines agg, the result so far, with value.", "agg + value"), subtractSetting()},
            "the input's"),
        planAggregation<Fold::Kind::Reduce>};
}

Operator aggregateOperator() {
    return {
        aggregationSpec(
            "aggregate", "Folds each key's values into a result of any shape.",
            "A null result deletes the row, and the next record starts from `initial`. Otherwise as `count`.",
            {expression("initial", "The result before any record.", "0"),
             expression("add", "Combines agg, the result so far, with value.", "agg + value.amount"), subtractSetting(),
             optionalExpression("merge", "With sessions: combines the results left and right.", "left + right")},
            "json"),
        planAggregation<Fold::Kind::Aggregate>};
}

}  // namespace weir
