#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <functional>
#include <stop_token>

#include "core/analysis/compile.h"
#include "core/analysis/hazards.h"
#include "simulator/simulation.h"

namespace weir {

struct PreparedRun {
    std::shared_ptr<const Plan> plan;
    /// The scenario is known to have no action that reads old records again, so a run need not keep them.
    bool onlyGoesForward = false;
};

/// Compiles a pipeline for a scenario file. A `pattern` is also matched against the topics that its records name.
Result<PreparedRun> prepareRun(const Pipeline& pipeline, CompileOptions options, const std::filesystem::path& scenario);

struct RunOutcome {
    std::string failure;  ///< Empty if the run reached its end.
    std::uint64_t inputs = 0;
    std::uint64_t outputs = 0;
    std::uint64_t commits = 0;
    std::vector<std::string> leftovers;  ///< From describeLeftovers().
    std::vector<Hazard> hazards;         ///< Those that the data shows.
};

struct RunSettings {
    RunChoices choices;
    Journal* journal = nullptr;
    std::stop_token stop;
    /// Called with the new simulation. It returns who is to follow the run, if anyone.
    std::function<Observer*(Simulation&)> onStart;
    /// Called before each line, and with null before the drain.
    std::function<void(const ScenarioLine*, Simulation&)> onLine;
    std::function<void(Simulation&)> onEnd;
};

/// Simulates a scenario as it is read. Fails only if the scenario cannot be read.
/// `takeOutput` is called for one record at a time, in order, but not always on this thread.
Result<RunOutcome> runScenario(const PreparedRun& run, ScenarioReader& scenario, const RunSettings& settings,
                               absl::FunctionRef<void(const TopicRecord&)> takeOutput);

}  // namespace weir
