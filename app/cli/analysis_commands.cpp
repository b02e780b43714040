// The commands that judge pipelines without running them.
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/analysis/compile.h"
#include "core/analysis/hazards.h"
#include "core/analysis/upgrade.h"
#include "core/base/text.h"
#include "simulator/file_run.h"

namespace weir::cli {
namespace {

Json toJson(const Problem& problem) {
    return Json::Object{{"node", problem.node}, {"setting", problem.setting}, {"message", problem.message}};
}

Json toJson(const Hazard& hazard) {
    return Json::Object{{"id", hazard.id}, {"node", hazard.node}, {"cause", hazard.cause}, {"remedy", hazard.remedy}};
}

Json toJson(const Change& change) {
    return Json::Object{{"change", std::string(change.kindName())},
                        {"subject", std::string(change.subjectName())},
                        {"name", change.name},
                        {"node", change.node},
                        {"cause", change.cause},
                        {"needs", std::string(verdictName(change.needs))}};
}

template <class Item>
Json toJson(const std::vector<Item>& items) {
    Json::Array list;
    for (const Item& item : items) list.push_back(toJson(item));
    return list;
}

Result<RunOutcome> runQuietly(const Pipeline& pipeline, const Arguments& arguments) {
    WEIR_ASSIGN(const PreparedRun run, prepareRun(pipeline, {.overrides = arguments.overrides}, arguments.input));
    WEIR_ASSIGN(ScenarioReader scenario, ScenarioReader::open(arguments.input, *run.plan));
    return runScenario(run, scenario, {}, [](const TopicRecord&) {});
}

std::string countOrNo(std::size_t count, std::string_view noun) {
    return count == 0 ? absl::StrCat("no ", noun, "s") : counted(count, noun);
}

}  // namespace

int checkCommand(const Arguments& arguments) {
    const std::string& file = arguments.pipeline;
    const Result<Pipeline> pipeline = loadPipeline(file);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    const Compiled compiled = compile(*pipeline, {.overrides = arguments.overrides});
    std::vector<Hazard> hazards = compiled.plan ? findHazards(*pipeline, *compiled.plan) : std::vector<Hazard>();
    if (compiled.plan && !arguments.input.empty()) {
        const Result<RunOutcome> outcome = runQuietly(*pipeline, arguments);
        if (!outcome) return complain(kUnusable, outcome.error());
        if (!outcome->failure.empty())
            return complain(kFailed, {absl::StrCat(arguments.input, ", ", outcome->failure)});
        hazards.append_range(outcome->hazards);
    }
    if (arguments.json) {
        const Json report =
            Json::Object{{"file", file}, {"errors", toJson(compiled.problems)}, {"hazards", toJson(hazards)}};
        print(report.dump() + "\n");
    } else {
        for (const Problem& problem : compiled.problems) print(absl::StrCat(file, ": error: ", problem.text(), "\n"));
        for (const Hazard& hazard : hazards) print(absl::StrCat(file, ": hazard: ", hazard.text(), "\n"));
        say(absl::StrCat(file, ": ", counted(pipeline->nodes.size(), "node"), ", ",
                         countOrNo(compiled.problems.size(), "error"),
                         compiled.plan ? ", " + countOrNo(hazards.size(), "hazard") : ""));
        if (!hazards.empty())
            say(absl::StrCat("If one is intended, say so on its node: \"accept\": [\"", hazards[0].id, "\"]"));
    }
    return !compiled.plan || (arguments.strict && !hazards.empty()) ? kFailed : kSuccess;
}

int diffCommand(const Arguments& arguments) {
    std::vector<Pipeline> pipelines;
    std::vector<std::shared_ptr<const Plan>> plans;
    for (const std::string& file : {arguments.oldPipeline, arguments.pipeline}) {
        Result<Pipeline> pipeline = loadPipeline(file);
        if (!pipeline) return complain(kUnusable, pipeline.error());
        const auto plan = compilePlan(pipelines.emplace_back(*std::move(pipeline)), {.overrides = arguments.overrides});
        if (!plan) return complain(kUnusable, plan.error(), file);
        plans.push_back(*plan);
    }
    const Upgrade upgrade = compareVersions({pipelines[0], *plans[0]}, {pipelines[1], *plans[1]});
    const bool safe = upgrade.verdict == Verdict::Roll;
    if (arguments.json) {
        const Json report = Json::Object{{"old", arguments.oldPipeline},
                                         {"new", arguments.pipeline},
                                         {"safe", safe},
                                         {"verdict", std::string(verdictName(upgrade.verdict))},
                                         {"advice", std::string(verdictAdvice(upgrade.verdict))},
                                         {"changes", toJson(upgrade.changes)}};
        print(report.dump() + "\n");
    } else {
        for (const Change& change : upgrade.changes)
            print(absl::StrCat("[", verdictName(change.needs), "] ", change.text(), "\n"));
        if (upgrade.changes.empty()) print("No store or topic changes.\n");
        print(absl::StrCat("Verdict: ", verdictName(upgrade.verdict), ". ", verdictAdvice(upgrade.verdict), "\n"));
    }
    return safe ? kSuccess : kFailed;
}

}  // namespace weir::cli
