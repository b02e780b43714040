#pragma once

#include "core/analysis/flow/flow.h"
#include "core/analysis/flow/scope.h"

// What the names in a node's expressions stand for.
namespace weir::analysis {

inline constexpr Traits kOfState = trait::kFromState | trait::kKept;

Shape shapeOf(const Format& format);
/// The shape of a value that was computed elsewhere and is now data, with the traits `as`.
Shape received(const Shape& shape, Traits as);
/// For a record of the flow.
Scope scopeOf(const Flow& flow);

}  // namespace weir::analysis
