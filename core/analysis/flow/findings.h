#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/analysis/flow/shape.h"

namespace weir::analysis {

/// A piece of a node's expression or script.
struct Place {
    std::string setting;
    std::string text;
};

struct NullRead {
    Place read;
    std::string subject;  ///< The part of it that can be null.
    Shape::Null why = Shape::Null::Never;
};

/// What a script does with one of its own stores.
struct StoreUse {
    bool written = false;
    bool deleted = false;
    bool keyedByTime = false;
    bool holdsMoreThanMarks = false;  ///< Some write replaces a row with something that varies.
    bool holdsState = false;          ///< Some write builds on a row.
};

/// What one node's expressions and scripts do. Of each kind of place, the first is kept.
struct Findings {
    std::optional<NullRead> nullRead;
    std::optional<Place> division;
    std::optional<Place> growth;        ///< It appends to state.
    bool trimsState = false;            ///< It shortens or resets state, or tests its size.
    std::optional<Place> accumulation;  ///< Doing it twice differs from doing it once.

    std::map<std::string, StoreUse> stores;
    std::optional<Shape> forwarded;
    Traits forwardedKeys = trait::kOwnKey;  ///< kOwnKey holds of all, the rest of any.
    Traits forwardConditions = 0;
    bool forwardsOnlyNewRows = true;
    /// Counts of `forward` calls; a steady one is reached whatever the state.
    int forwards = 0;
    int steadyForwards = 0;
};

}  // namespace weir::analysis
