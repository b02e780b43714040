#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/config.h"
#include "core/pipeline/operator_spec.h"

namespace weir {

/// An entry in a pipeline's `tests`. Paths are relative to the pipeline's file.
struct TestSpec {
    std::string name;
    std::string input;
    std::string expect;
    bool testDriver = false;
    Overrides overrides;
    std::optional<std::uint64_t> seed;
    bool finalValuesOnly = false;
};

const std::vector<SettingSpec>& testSettingSpecs();
Result<std::vector<TestSpec>> readTestSpecs(const Pipeline& pipeline);

}  // namespace weir
