// The commands that only read a pipeline.
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/analysis/compile.h"
#include "core/exchange/diagram.h"
#include "core/exchange/reference.h"

namespace weir::cli {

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
