#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/pipeline/pipeline.h"

// Graphviz is not thread-safe, so these calls take turns. A large graph takes seconds: keep them off a UI thread.

namespace weir {

/// Lays out DOT text and draws it in one of Graphviz's formats, such as `svg` or `png`.
Result<std::string> renderDot(const std::string& dot, const std::string& format);

struct NodeSize {
    double width = 0;
    double height = 0;
};

/// The top left corner of each node, so that records flow from left to right and no two nodes overlap.
/// The pipeline need not be valid. y grows downwards.
Result<std::map<std::string, Point>> layOut(const Pipeline& pipeline,
                                            const std::function<NodeSize(const Node&)>& sizeOf, NodeSize gap);

}  // namespace weir
