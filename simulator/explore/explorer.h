#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/exchange/scenario.h"

namespace weir {

struct ExploreOptions {
    std::size_t runs = 2'000;
    std::uint64_t seed = 0;
    /// A stop ends the search, or keeps the smallest finding so far.
    std::stop_token stop;
    /// Called after each run, with the runs so far and whether a difference is being shrunk.
    std::function<void(std::size_t runs, bool shrinking)> onProgress;
};

struct Finding {
    std::string scenario;  ///< Self-contained, as JSON Lines.
    std::size_t records = 0;
    std::string difference;               ///< What differs, as a sentence.
    std::vector<std::string> conditions;  ///< What the production run needs besides its records.
    std::vector<std::string> reasons;  ///< What became of each record in it; those that start with spaces are details.
};

struct Exploration {
    std::size_t runs = 0;  ///< Of the search, without the shrinking.
    std::optional<Finding> finding;
};

/// Looks for a production run whose result differs from the test driver's, given the same wall clock: in a key's final
/// value below a table, and in any record elsewhere. Then shrinks it. Fails if the test driver does.
Result<Exploration> explore(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines,
                            const ExploreOptions& options = {});

}  // namespace weir
