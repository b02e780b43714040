#include "core/operators/aggregate/aggregation.h"

namespace weir {
namespace {

void planCogroup(NodePlanner& node) {
    const Json::Array& inputs = node["inputs"].items();
    const auto label = [](std::size_t i, const char* setting) {
        return absl::StrCat("inputs: item ", i + 1, ": ", setting);
    };
    const std::optional<Windows> windows = Windows::of(node);
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        Edge& edge = edges.emplace_back(node.stream(i));
        if (!inputs[i].has("groupBy")) continue;
        edge = addKeySelector(node, absl::StrCat(node.id(), "-", i, "-key"), edge,
                              NodePlanner::formula(label(i, "groupBy"), inputs[i]["groupBy"], sees::row(edge.formats)));
    }
    for (std::size_t i = 0; i < edges.size(); ++i)
        edges[i] = node.repartitionIfRekeyed(absl::StrCat(node.id(), "-", i), edges[i]);
    node.coPartition(edges);

    Fold fold{Fold::Kind::Aggregate, node.format("valueFormat", kJsonFormat)};
    compileInitialAndMerge(node, edges[0].formats, windows, fold);
    const AggregateStore store = addAggregateStore(node, {edges[0].formats.key, fold.format}, windows);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        fold.adder = NodePlanner::formula(label(i, "add"), inputs[i]["add"], sees::row(edges[i].formats) | sees::kAgg);
        edges[i] = addStreamAggregator(node, absl::StrCat(node.id(), "-cogroup-agg-", i), edges[i], store, fold);
    }
    node.output(asAggregateTable(node, node.addMerging(node.id() + "-cogroup-merge", edges, passThrough()), store));
}

}  // namespace

Operator cogroupOperator() {
    return {
        {.op = "cogroup",
         .category = Category::Aggregate,
         .summary = "Folds several streams into one result for each key.",
         .details =
             "The inputs share one store and must be co-partitioned. Each has its own stream time; a record whose window has left the store is late.",
         .inputs = OperatorSpec::kAnyNumber,
         .settings = {{.name = "inputs",
                       .type = SettingType::List,
                       .help = "The streams, each with its own way to add.",
                       .required = true,
                       .fields = {{.name = "from", .type = SettingType::Node, .help = "The stream.", .required = true},
                                  optionalExpression("groupBy", "The key to group by; its own if not stated.",
                                                     "value.customerId"),
                                  expression("add", "Combines agg, the result so far, with value.",
                                             "agg.with({'orders': agg.orders + 1})")}},
                      expression("initial", "The result before any record.", "{'orders': 0, 'visits': 0}"),
                      windowSetting(),
                      optionalExpression("merge", "With sessions: combines the results left and right.",
                                         "left + right"),
                      onLateSetting(),
                      keyFormatSetting(),
                      valueFormatSetting()}},
        planCogroup};
}

}  // namespace weir
