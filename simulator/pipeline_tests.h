#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "core/pipeline/config.h"

namespace weir {

struct TestResult {
    enum class Verdict : std::uint8_t { Passed, Failed, Unusable };

    std::string name;
    Verdict verdict = Verdict::Passed;  ///< Unusable if its files or settings cannot be read.
    std::string message;                ///< Why it did not pass.
};

/// Runs the pipeline's `tests`, whose paths are relative to `folder`. `overrides` go over each test's own.
/// Fails if the pipeline has problems.
Result<std::vector<TestResult>> runPipelineTests(const Pipeline& pipeline, const std::filesystem::path& folder,
                                                 const Overrides& overrides = {}, const std::stop_token& stop = {});

}  // namespace weir
