#include <chrono>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "simulator/explore/explorer.h"
#include "simulator/file_run.h"

namespace weir::cli {
namespace {

void printAsJson(const Exploration& exploration) {
    Json finding;
    if (const auto& found = exploration.finding) {
        finding = Json::Object{{"difference", found->difference},
                               {"records", static_cast<std::int64_t>(found->records)},
                               {"conditions", Json::Array(found->conditions.begin(), found->conditions.end())},
                               {"reasons", Json::Array(found->reasons.begin(), found->reasons.end())},
                               {"scenario", found->scenario}};
    }
    print(Json(Json::Object{{"runs", static_cast<std::int64_t>(exploration.runs)}, {"finding", std::move(finding)}})
              .dump() +
          "\n");
}

/// The scenario is the result, so that it can be piped to `weir simulate`; the words go beside it.
void printFinding(const Finding& finding, std::size_t runs) {
    say(absl::StrCat("Found a difference in run ", runs, ", and shrank it to ", counted(finding.records, "record"),
                     "."));
    say(finding.difference);
    say(finding.conditions.empty() ? "It needs no fault: the pipeline's own settings are enough." : "It needs:");
    for (const std::string& condition : finding.conditions) say("  " + condition);
    say("In production:");
    for (const std::string& reason : finding.reasons) say("  " + reason);
    print(finding.scenario);
}

}  // namespace

int exploreCommand(const Arguments& arguments) {
    const Result<Pipeline> pipeline = loadPipeline(arguments.pipeline);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    const auto run = prepareRun(*pipeline, {.overrides = arguments.overrides}, arguments.input);
    if (!run) return complain(kUnusable, run.error(), arguments.pipeline);
    auto lines = ScenarioReader::open(arguments.input, *run->plan).and_then([](ScenarioReader reader) {
        return reader.readAll();
    });
    if (!lines) return complain(kUnusable, lines.error());

    ExploreOptions options{.seed = arguments.seed.value_or(0), .stop = stopOnSignal()};
    options.runs = arguments.runs.value_or(options.runs);
    options.onProgress = [&options, said = std::chrono::steady_clock::now()](std::size_t runs, bool shrinking) mutable {
        if (std::chrono::steady_clock::now() - said < std::chrono::seconds(2)) return;
        said = std::chrono::steady_clock::now();
        say(shrinking ? absl::StrCat("shrinking: ", runs, " runs; Ctrl-C keeps the smallest so far")
                      : absl::StrCat("searching: ", runs, " of ", options.runs, " runs"));
    };
    const Result<Exploration> exploration = explore(run->plan, *std::move(lines), options);
    if (!exploration) return complain(kFailed, exploration.error(), arguments.input);

    const std::optional<Finding>& finding = exploration->finding;
    if (arguments.json) {
        printAsJson(*exploration);
    } else if (finding) {
        printFinding(*finding, exploration->runs);
    } else {
        say(absl::StrCat("No difference from the test driver in ", counted(exploration->runs, "run"), "."));
    }
    if (!finding)
        return exploration->runs < options.runs ? complain(kFailed, {"stopped before the end of the search."})
                                                : kSuccess;
    const Status saved = arguments.save.empty() ? Status() : writeFileAtomically(arguments.save, finding->scenario);
    return saved ? kFailed : complain(kUnusable, saved.error());
}

}  // namespace weir::cli
