#include "core/operators/catalog.h"

#include <algorithm>

#include "core/operators/operator.h"

namespace weir {

Operator streamOperator(), tableOperator(), globalTableOperator(), filterOperator(), mapValuesOperator(),
    selectKeyOperator(), mapOperator(), flatMapOperator(), logOperator(), splitOperator(), mergeOperator(),
    repartitionOperator(), toTableOperator(), toStreamOperator(), suppressOperator(), countOperator(), reduceOperator(),
    aggregateOperator(), cogroupOperator(), joinOperator(), processOperator(), toOperator();

const std::vector<Operator>& operators() {
    static const std::vector<Operator> all = [] {
        std::vector<Operator> listed;
        for (const auto make :
             {streamOperator,    tableOperator,       globalTableOperator, filterOperator,   mapValuesOperator,
              selectKeyOperator, mapOperator,         flatMapOperator,     logOperator,      splitOperator,
              mergeOperator,     repartitionOperator, toTableOperator,     toStreamOperator, suppressOperator,
              countOperator,     reduceOperator,      aggregateOperator,   cogroupOperator,  joinOperator,
              processOperator,   toOperator}) {
            listed.emplace_back(make()).spec.settings.append_range(commonSettings());
        }
        return listed;
    }();
    return all;
}

const Operator* findOperator(std::string_view op) {
    const auto found = std::ranges::find_if(operators(), [&](const Operator& each) { return each.spec.op == op; });
    return found == operators().end() ? nullptr : &*found;
}

const std::vector<SettingSpec>& commonSettings() {
    static const std::vector<SettingSpec> settings{
        {.name = "onError",
         .type = SettingType::ErrorPolicy,
         .help =
             "What happens to a record that fails here: the run stops, it is skipped, or it goes to a dead-letter topic."},
        {.name = "note", .type = SettingType::Text, .help = "Free text, shown on the canvas."},
        {.name = "accept", .type = SettingType::Texts, .help = "The hazards that are intended at this node."}};
    return settings;
}

}  // namespace weir
