#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <stop_token>

#include "core/analysis/compile.h"
#include "core/engine/tally.h"
#include "core/exchange/record_text.h"
#include "core/exchange/scenario.h"

namespace weir {

/// As compilePlan(). A `pattern` is also matched against the topics that the scenario's records name.
Result<std::shared_ptr<const Plan>> compileForScenario(const Pipeline& pipeline, CompileOptions options,
                                                       const std::filesystem::path& scenario);

struct RunOutcome {
    std::string failure;  ///< Empty if the run reached its end.
    std::uint64_t inputs = 0;
    std::uint64_t outputs = 0;
    std::int64_t stillHeld = 0;  ///< Records in partitions that were never released.
    Tally tally;
};

struct RunSettings {
    std::uint64_t seed = 0;
    Journal* journal = nullptr;
    std::stop_token stop;
};

/// Simulates a scenario as it is read, keeping neither its input nor its output. Fails only if the scenario cannot be
/// read.
Result<RunOutcome> runScenario(const std::shared_ptr<const Plan>& plan, ScenarioReader& scenario,
                               const RunSettings& settings, absl::FunctionRef<void(const TopicRecord&)> takeOutput);

}  // namespace weir
