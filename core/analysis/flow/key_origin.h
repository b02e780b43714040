#pragma once

#include "core/analysis/flow/flow.h"

namespace weir::analysis {

/// Equal for expressions that differ only in spacing, comments, quotes and parentheses. `source` must compile.
std::size_t fingerprintOf(std::string_view source);

/// The origin of keys that `expression` computes from records whose keys came from `before`.
KeyOrigin keyComputedBy(const std::string& expression, const KeyOrigin& before);
/// The same for the keys that a `process` node forwards.
KeyOrigin keyForwardedBy(const Node& process, const KeyOrigin& before);

}  // namespace weir::analysis
