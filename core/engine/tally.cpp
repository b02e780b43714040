#include "core/engine/tally.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>

namespace weir {

std::map<std::string, std::uint64_t> receivedByNode(const Plan& plan, const Tally& tally) {
    std::map<std::string, std::uint64_t> received;
    for (std::size_t id = 0; id < plan.nodes.size(); ++id) {
        const PlanNode& node = plan.nodes[id];
        const bool isEntrance = node.kind == PlanNode::Kind::Source
                                    ? plan.topics[node.topics[0]].isInput()
                                    : std::ranges::none_of(node.parents, [&](NodeId parent) {
                                          return plan.nodes[parent].owner == node.owner;
                                      });
        // The last of a merge's pairs gets all of its records, and a join's sides count apart.
        const bool endsMerge =
            node.name == node.owner && node.parents.size() == 2 && !isEntrance && node.stores.empty();
        if (endsMerge) received[node.owner] = 0;
        if (isEntrance || endsMerge) received[node.owner] += tally.nodes[id].received;
    }
    return received;
}

std::vector<std::string> describeStops(const Plan& plan, const Tally& tally) {
    std::vector<std::string> owners;
    std::map<std::string, std::array<std::uint64_t, kCauseCount>> totals;
    for (std::size_t id = 0; id < tally.nodes.size(); ++id) {
        const auto [total, isNew] = totals.try_emplace(plan.nodes[id].owner);
        if (isNew) owners.push_back(total->first);
        for (std::size_t cause = 0; cause < kCauseCount; ++cause)
            total->second[cause] += tally.nodes[id].stopped[cause];
    }
    std::vector<std::string> lines;
    for (const std::string& owner : owners) {
        std::vector<std::string> parts;
        for (std::size_t cause = 0; cause < kCauseCount; ++cause) {
            if (const std::uint64_t count = totals[owner][cause]; count > 0)
                parts.push_back(absl::StrCat(count, " ", causeText(static_cast<Cause>(cause))));
        }
        if (!parts.empty()) lines.push_back(absl::StrCat(owner, ": ", absl::StrJoin(parts, ", ")));
    }
    return lines;
}

}  // namespace weir
