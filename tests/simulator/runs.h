#pragma once

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <string>
#include <vector>

#include "simulator/file_run.h"
#include "tests/support/suite.h"

// Pipelines and scenarios in brief: a ` stands for a double quote.
namespace weir::test {

using Lines = std::vector<std::string>;

inline std::string quoted(std::string_view text) { return absl::StrReplaceAll(text, {{"`", "\""}}); }

/// `nodes` may read the streams or tables that they declare, and the pipeline is named `app`.
inline std::shared_ptr<const Plan> planOf(std::string_view nodes, const Overrides& overrides = {},
                                          std::string_view topics = "") {
    const auto plan =
        parsePipeline(
            test::quoted(absl::StrCat("{`weir`:1,`name`:`app`,`topics`:{", topics, "},`nodes`:[", nodes, "]}")))
            .and_then([&](const Pipeline& pipeline) { return compilePlan(pipeline, {.overrides = overrides}); });
    if (!plan) qFatal("%s", plan.error().message.c_str());
    return *plan;
}

inline ScenarioReader readerOf(const Plan& plan, const Lines& scenario) {
    return ScenarioReader::ofText(test::quoted(absl::StrJoin(scenario, "\n")), "scenario", plan);
}

inline std::string record(std::string_view key, std::int64_t value, std::string_view more = "") {
    return absl::StrCat("{`key`:`", key, "`,`value`:", value, more, "}");
}
inline std::string action(std::string_view verb, std::string_view more = "") {
    return absl::StrCat("{`do`:`", verb, "`", more, "}");
}

/// The outputs as `key=value`, and then the failure if there is one.
inline std::string outcomeOf(const std::shared_ptr<const Plan>& plan, const Lines& scenario,
                             const RunSettings& settings = {}) {
    ScenarioReader reader = readerOf(*plan, scenario);
    Lines outputs;
    const auto outcome = runScenario({plan}, reader, settings, [&](const TopicRecord& output) {
        const RecordText text = toText(output);
        outputs.push_back(absl::StrReplaceAll(text.key + "=" + text.value, {{"\"", ""}}));
    });
    if (!outcome || !outcome->failure.empty()) outputs.push_back(outcome ? outcome->failure : outcome.error().message);
    return absl::StrJoin(outputs, " ");
}

inline constexpr const char* kSum =
    "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`sum`,`op`:`reduce`,`from`:`in`,`add`:`agg + value`},"
    "{`id`:`s`,`op`:`toStream`,`from`:`sum`},{`id`:`out`,`op`:`to`,`from`:`s`,`topic`:`out`}";

inline Overrides atLeastOnce() { return {{"processing.guarantee", "at_least_once"}}; }

}  // namespace weir::test
