#pragma once

#include <optional>
#include <string>

#include "core/analysis/flow/flow.h"

namespace weir::analysis {

struct Warning {
    std::string cause;
    std::string remedy;
};

/// Each rule looks for one hazard at one node. docs/hazards.md says what each one finds.
using Rule = std::optional<Warning>(const NodeFacts& facts, const Plan& plan);

// placement.cpp
Rule rekeyedState, mixedPartitioners;
// timing.cpp
Rule cachedUpdates, selfFedTable, lastWriteWins, waitsOnStreamTime;
// state.cpp
Rule growingState, expiringTopic, changedByReplay;
// expressions.cpp
Rule nullRead, intDivision;

/// "`a / b` in add".
inline std::string quote(const Place& place) { return absl::StrCat("`", place.text, "` in ", place.setting); }

}  // namespace weir::analysis
