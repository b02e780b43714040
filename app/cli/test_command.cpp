#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "simulator/pipeline_tests.h"

namespace weir::cli {
namespace {

using Verdict = TestResult::Verdict;

struct FileResults {
    std::string file;
    std::vector<TestResult> tests;
};

std::size_t countOf(const FileResults& results, Verdict verdict) {
    return static_cast<std::size_t>(std::ranges::count(results.tests, verdict, &TestResult::verdict));
}

FileResults runTestsOf(const std::string& file, const Overrides& overrides) {
    const auto tests = loadPipeline(file).and_then([&](const Pipeline& pipeline) {
        return runPipelineTests(pipeline, std::filesystem::path(file).parent_path(), overrides);
    });
    if (tests && tests->empty()) say(file + " has no tests.");
    if (tests) return {file, *tests};
    return {file, {{"the pipeline", Verdict::Unusable, tests.error().message}}};
}

std::string xmlText(std::string text) {
    std::ranges::replace_if(text, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n'; }, ' ');
    return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\n", "&#10;"}});
}

std::string junitReport(const std::vector<FileResults>& all) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    for (const FileResults& results : all) {
        absl::StrAppend(&xml, "  <testsuite name=\"", xmlText(results.file), "\" tests=\"", results.tests.size(),
                        "\" failures=\"", countOf(results, Verdict::Failed), "\" errors=\"",
                        countOf(results, Verdict::Unusable), "\">\n");
        for (const TestResult& test : results.tests) {
            absl::StrAppend(&xml, "    <testcase classname=\"", xmlText(results.file), "\" name=\"", xmlText(test.name),
                            "\">");
            if (test.verdict != Verdict::Passed)
                absl::StrAppend(&xml, test.verdict == Verdict::Failed ? "<failure" : "<error", " message=\"",
                                xmlText(test.message), "\"/>");
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    return xml + "</testsuites>\n";
}

void printTest(const std::string& file, const TestResult& test) {
    print(absl::StrCat(std::array{"pass  ", "FAIL  ", "ERROR "}[std::to_underlying(test.verdict)], file, ": ",
                       test.name, "\n"));
    for (const std::string_view line : absl::StrSplit(test.message, '\n', absl::SkipEmpty()))
        print(absl::StrCat("        ", line, "\n"));
}

}  // namespace

int testCommand(const Arguments& arguments) {
    std::vector<FileResults> all;
    Json::Array report;
    std::size_t passed = 0, failed = 0, unusable = 0;
    for (const std::string& file : arguments.pipelines) {
        const FileResults& results = all.emplace_back(runTestsOf(file, arguments.overrides));
        for (const TestResult& test : results.tests) {
            report.emplace_back(Json::Object{{"file", file},
                                             {"name", test.name},
                                             {"passed", test.verdict == Verdict::Passed},
                                             {"message", test.message}});
            if (!arguments.json) printTest(file, test);
        }
        passed += countOf(results, Verdict::Passed);
        failed += countOf(results, Verdict::Failed);
        unusable += countOf(results, Verdict::Unusable);
    }
    print(arguments.json ? Json(Json::Object{{"tests", std::move(report)}}).dump() + "\n"
                         : absl::StrCat(passed, " passed, ", failed + unusable, " failed\n"));
    if (const Status written =
            arguments.junit.empty() ? Status() : writeFileAtomically(arguments.junit, junitReport(all));
        !written)
        return complain(kUnusable, written.error());
    return unusable > 0 ? kUnusable : failed > 0 ? kFailed : kSuccess;
}

}  // namespace weir::cli
