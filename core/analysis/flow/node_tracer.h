#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/analysis/flow/flow.h"

namespace weir::analysis {

/// A pipeline node's parts in the plan.
struct Owned {
    std::vector<TopicId> topics;  ///< That its sources read.
    std::vector<StoreId> stores;
};

/// The flows that have been traced so far.
struct Wires {
    std::map<std::string, Flow, std::less<>> outputs;  ///< By name from outputsOf().
    std::map<TopicId, Flow> written;                   ///< What `to` nodes send to each topic.
    int legs = 0;
};

/// `wires` has the node's inputs, and gets its outputs.
NodeFacts traceNode(const Node& node, const Owned& owned, const Plan& plan, Wires& wires);

}  // namespace weir::analysis
