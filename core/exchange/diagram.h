#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/plan/plan.h"

namespace weir {

/// The physical plan, left to right: a box for each sub-topology, with its topics and stores.
std::string toDot(const Plan& plan);
std::string toMermaid(const Plan& plan);

inline constexpr std::array<std::string_view, 5> kDiagramFormats{"text", "dot", "mermaid", "svg", "png"};

/// The plan in one of kDiagramFormats; `text` is describe(). Pictures take time: see renderDot().
Result<std::string> renderPlan(const Plan& plan, std::string_view format);

}  // namespace weir
