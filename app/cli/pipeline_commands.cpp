// The commands that only read a pipeline.
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/analysis/compile.h"
#include "core/base/text.h"
#include "core/exchange/diagram.h"
#include "core/exchange/reference.h"

namespace weir::cli {

int checkCommand(const Arguments& arguments) {
    const Result<Pipeline> pipeline = loadPipeline(arguments.pipeline);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    const std::vector<Problem> problems = compile(*pipeline, {.overrides = arguments.overrides}).problems;
    Json::Array errors;
    for (const Problem& problem : problems) {
        errors.emplace_back(
            Json::Object{{"node", problem.node}, {"setting", problem.setting}, {"message", problem.message}});
        if (!arguments.json) print(absl::StrCat(arguments.pipeline, ": error: ", problem.text(), "\n"));
    }
    if (arguments.json)
        print(Json(Json::Object{{"file", arguments.pipeline}, {"errors", std::move(errors)}}).dump() + "\n");
    if (!arguments.json)
        say(absl::StrCat(arguments.pipeline, ": ", counted(pipeline->nodes.size(), "node"), ", ",
                         problems.empty() ? "no errors" : counted(problems.size(), "error")));
    return problems.empty() ? kSuccess : kFailed;
}

int describeCommand(const Arguments& arguments) {
    const Result<Pipeline> pipeline = loadPipeline(arguments.pipeline);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    const auto plan = compilePlan(*pipeline, {.overrides = arguments.overrides});
    if (!plan) return complain(kUnusable, plan.error(), arguments.pipeline);
    const Result<std::string> drawn = renderPlan(**plan, arguments.format.empty() ? "text" : arguments.format);
    if (!drawn) return complain(kFailed, drawn.error(), arguments.pipeline);
    print(*drawn);
    return kSuccess;
}

int operatorsCommand(const Arguments& arguments) {
    print(arguments.format == "schema" ? pipelineSchema() : operatorReference());
    return kSuccess;
}

}  // namespace weir::cli
