#include "core/operators/join/join.h"

#include "core/pipeline/settings.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 3> kJoinTypes{"inner", "left", "outer"};

void planJoin(NodePlanner& node) {
    const Edge& left = node.input(0);
    const Edge& right = node.anyInput(1);
    const bool tables = left.kind == Edge::Kind::Table, streams = right.kind == Edge::Kind::Stream;
    if (tables && right.kind != Edge::Kind::Table) {
        NodePlanner::refuse(
            "from",
            "a table on the left joins only a table. Put the stream on the left, or a toStream node after the table.");
    }
    if (!streams) node.forbid("window", "only a join of two streams has a window.");
    if (tables || !right.history)
        node.forbid("grace", streams ? "a join of two streams has its grace in 'window'."
                                     : "only a stream that joins a versioned table (one with 'history') can wait.");
    if (!tables && right.kind != Edge::Kind::GlobalTable)
        node.forbid("on",
                    "a stream joins by its key, unless the right side is a global table; selectKey changes the key.");

    const Joiner joiner{toChoice<JoinType>(node["type"], kJoinTypes),
                        node.formula("value", (tables ? 0 : sees::key(left.formats)) | sees::kSides),
                        node.format("valueFormat", kJsonFormat)};
    if (joiner.type == JoinType::Outer && !streams && (!tables || node.has("on"))) {
        NodePlanner::refuse(
            "type", "only two streams, or two tables by their own keys, have an outer join. Use inner or left.");
    }
    const auto plan = streams          ? planStreamStreamJoin
                      : !tables        ? planLookupJoin
                      : node.has("on") ? planForeignKeyJoin
                                       : planTableTableJoin;
    plan(node, joiner);
}

}  // namespace

Operator joinOperator() {
    return {
        {.op = "join",
         .category = Category::Join,
         .summary = "Combines the records or rows of two inputs that share a key.",
         .details =
             "The inputs decide the kind.\n\n"
             "- Two streams need `window`: a left record at t meets right records from t - `before` to t + `after`. An unmatched record of a left or outer join comes out once stream time has passed its window and grace.\n"
             "- A stream and a table: each record meets the table's present row, or with `history` the row as of its timestamp. Table updates emit nothing.\n"
             "- A stream and a global table: the same, by the key that `on` computes, with no repartition.\n"
             "- Two tables give a table, which always has a store. With `on` they join by foreign key.\n\n"
             "A stream's null values are dropped. Except in global and foreign-key joins, both sides need one key format and one partition count; a re-keyed stream is repartitioned to match.",
         .inputs = 2,
         .settings =
             {{.name = "type",
               .type = SettingType::Choice,
               .help = "Which side's unmatched records are kept; inner if not stated.",
               .choices = {kJoinTypes.begin(), kJoinTypes.end()}},
              expression("value", "The result, from left and right. An unmatched side is null.",
                         "left.with({'customer': right.name})"),
              {.name = "window",
               .type = SettingType::Object,
               .help = "For two streams: how far apart in time partners may be.",
               .fields = {required(duration("before", "How much earlier the right record may be.", "5m")),
                          required(duration("after", "How much later the right record may be.", "5m")),
                          required(duration("grace", "How long to wait for records that are out of order.", "1m"))}},
              optionalExpression(
                  "on",
                  "For a global table, or two tables by foreign key: the right side's key, from the left's key and value.",
                  "value.productId"),
              duration("grace", "For a stream and a versioned table: how long records wait for the table to catch up.",
                       "30s"),
              valueFormatSetting()}},
        planJoin};
}

}  // namespace weir
