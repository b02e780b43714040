#include "core/pipeline/test_spec.h"

#include <absl/strings/numbers.h>

namespace weir {

const std::vector<SettingSpec>& testSettingSpecs() {
    using Type = SettingSpec::Type;
    static const std::vector<SettingSpec> specs{
        {.name = "name", .help = "What the test shows.", .required = true},
        {.name = "input", .help = "The scenario file.", .required = true, .example = "orders.jsonl"},
        {.name = "expect", .help = "The file of expected records.", .required = true, .example = "revenue.jsonl"},
        {.name = "profile",
         .type = Type::Choice,
         .help = "The simulator's profile.",
         .choices = {"production", "test-driver"}},
        {.name = "set",
         .type = Type::Named,
         .help = "Settings that override the pipeline's config.",
         .fields = {{.name = "value", .type = Type::Expression}}},
        {.name = "seed", .help = "Decides how tasks interleave; 0 if not stated."},
        {.name = "compare",
         .type = Type::Choice,
         .help = "Every record of each key in order, or only its last value.",
         .choices = {"sequence", "final"}},
        {.name = "note", .help = "Free text."}};
    return specs;
}

Result<std::vector<TestSpec>> readTestSpecs(const Pipeline& pipeline) {
    std::vector<TestSpec> tests;
    for (const Json& json : pipeline.tests.items()) {
        const std::size_t number = tests.size() + 1;
        if (const auto problems = validateSettings(json, testSettingSpecs()); !problems.empty()) {
            return fail("test ", number, ", ", problems[0].setting, ": ", problems[0].message);
        }
        TestSpec& test = tests.emplace_back(json["name"].text(), json["input"].text(), json["expect"].text(),
                                            json["profile"].string() == "test-driver");
        for (const auto& [name, value] : json["set"].fields()) test.overrides.emplace_back(name, value.text());
        test.finalValuesOnly = json["compare"].string() == "final";
        if (json.has("seed") && !absl::SimpleAtoi(json["seed"].text(), &test.seed.emplace()))
            return fail("test ", number, ", seed: must be a whole number from 0.");
    }
    return tests;
}

}  // namespace weir
