#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/plan/plan.h"

namespace weir {

/// Something that is allowed, and that often gives a wrong result in production.
struct Hazard {
    std::string id;  ///< One of hazardIds().
    std::string node;
    std::string cause;   ///< Starts in lower case, and ends with a full stop.
    std::string remedy;  ///< Whole sentences.

    /// "node 'x' [id]: cause Remedy".
    [[nodiscard]] std::string text() const;
};

/// What a node's `accept` may name: those of findHazards(), then those that only a run shows.
const std::vector<std::string>& hazardIds();

/// Whether the node's `accept` names the hazard.
bool accepts(const Node& node, std::string_view hazardId);

/// The hazards that no node accepts, in file order. `plan` is that of `pipeline`, for production.
std::vector<Hazard> findHazards(const Pipeline& pipeline, const Plan& plan);

}  // namespace weir
