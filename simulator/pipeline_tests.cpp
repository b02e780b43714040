#include "simulator/pipeline_tests.h"

#include "core/pipeline/test_spec.h"
#include "simulator/comparison.h"
#include "simulator/file_run.h"

namespace weir {
namespace {

/// Why the test fails; empty if it passes.
Result<std::string> runTest(const Pipeline& pipeline, const TestSpec& test, const std::filesystem::path& folder,
                            const Overrides& overrides, const std::stop_token& stop) {
    CompileOptions options{test.testDriver ? Profile::TestDriver : Profile::Production, test.overrides};
    options.overrides.append_range(overrides);
    WEIR_ASSIGN(const PreparedRun run, prepareRun(pipeline, options, folder / test.input));
    WEIR_ASSIGN(ScenarioReader scenario, ScenarioReader::open(folder / test.input, *run.plan));

    std::string output;
    Arena arena;
    WEIR_ASSIGN(JsonLines expected, JsonLines::open(folder / test.expect));
    WEIR_ASSIGN(const RunOutcome outcome,
                runScenario(run, scenario, {.choices = {test.seed}, .stop = stop},
                            [&](const TopicRecord& record) { appendRecordLine(output, record, arena); }));
    if (!outcome.failure.empty()) return absl::StrCat(test.input, ", ", outcome.failure);
    JsonLines actual = JsonLines::ofText(std::move(output), "the output");
    return compareOutput(expected, actual, test.finalValuesOnly);
}

}  // namespace

Result<std::vector<TestResult>> runPipelineTests(const Pipeline& pipeline, const std::filesystem::path& folder,
                                                 const Overrides& overrides, const std::stop_token& stop) {
    WEIR_TRY(compilePlan(pipeline, {.overrides = overrides}));
    WEIR_ASSIGN(const std::vector<TestSpec> tests, readTestSpecs(pipeline));
    std::vector<TestResult> results;
    for (const TestSpec& test : tests) {
        using enum TestResult::Verdict;
        const Result<std::string> difference = runTest(pipeline, test, folder, overrides, stop);
        results.push_back({test.name,
                           !difference           ? Unusable
                           : difference->empty() ? Passed
                                                 : Failed,
                           difference ? *difference : difference.error().message});
    }
    return results;
}

}  // namespace weir
