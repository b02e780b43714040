#include "core/operators/operator.h"

namespace weir {
namespace {

void planSplit(NodePlanner& node) {
    const Edge& input = node.stream();
    const Json::Array& branches = node["branches"].items();
    if (branches.empty()) NodePlanner::refuse("branches", "is empty. Add a branch.");
    std::vector<std::optional<Formula>> conditions;
    std::set<std::string> names;
    for (const Json& branch : branches) {
        const std::string name = branch["name"].text();
        if (!names.insert(name).second)
            NodePlanner::refuse("branches", absl::StrCat("two are named '", name, "'. Rename one."));
        if (!branch.has("where") && &branch != &branches.back()) {
            NodePlanner::refuse(
                "branches",
                absl::StrCat("'", name, "' has no 'where', so it takes all that is left. Move it to the end."));
        }
        conditions.emplace_back();
        if (branch.has("where"))
            conditions.back() = NodePlanner::formula("branches: " + name, branch["where"], sees::record(input.formats));
    }
    const Edge split = node.add(
        node.id(), input, processorOf([conditions](Context& context, const Record& record) {
            const auto taker = std::ranges::find_if(
                conditions, [&](const auto& where) { return !where || where->test(context, {record}); });
            taker == conditions.end() ? context.stop(Cause::NoBranch, record)
                                      : context.forwardTo(static_cast<std::size_t>(taker - conditions.begin()), record);
        }));
    for (const Json& branch : branches) {
        const std::string name = absl::StrCat(node.id(), ".", branch["name"].text());
        node.output(name, node.add(name, split, passThrough()));
    }
}

}  // namespace

Operator splitOperator() {
    return {
        {.op = "split",
         .category = Category::Route,
         .summary = "Sends each record down the first branch whose condition holds.",
         .details =
             "A last branch without `where` takes the rest; without one, the rest is dropped. Children say `\"from\": \"<id>.<name>\"`.",
         .settings = {{.name = "branches",
                       .type = SettingType::List,
                       .help = "The branches, in the order that they are tried.",
                       .required = true,
                       .fields = {{.name = "name",
                                   .type = SettingType::Name,
                                   .help = "The branch's name.",
                                   .required = true,
                                   .example = "large"},
                                  optionalExpression("where", "The condition to take a record.",
                                                     "value.amount >= 100")}}}},
        planSplit};
}

}  // namespace weir
