#include "core/engine/tally.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>

namespace weir {

std::map<std::string, std::uint64_t> receivedByNode(const Plan& plan, const Tally& tally) {
    std::map<std::string, std::uint64_t> received;
    for (std::size_t id = 0; id < plan.nodes.size(); ++id) {
        const PlanNode& node = plan.nodes[id];
        const auto isOwn = [&](NodeId parent) { return plan.nodes[parent].owner == node.owner; };
        const bool fromOutside = node.kind == PlanNode::Kind::Source ? plan.topics[node.topics[0]].isInput()
                                                                     : !std::ranges::all_of(node.parents, isOwn);
        if (!fromOutside) continue;
        received[node.owner] += tally.nodes[id].received;
        // A merge's later pairs also get what its earlier ones have counted.
        for (const NodeId parent : node.parents)
            received[node.owner] -= isOwn(parent) ? tally.nodes[parent].received : 0;
    }
    return received;
}

void Tally::add(const Tally& other) {
    nodes.resize(other.nodes.size());
    for (std::size_t id = 0; id < nodes.size(); ++id) {
        nodes[id].received += other.nodes[id].received;
        for (std::size_t cause = 0; cause < kCauseCount; ++cause)
            nodes[id].stopped[cause] += other.nodes[id].stopped[cause];
    }
    processed += other.processed;
    written += other.written;
    restored += other.restored;
    commits += other.commits;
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
            if (const std::uint64_t count = totals[owner][cause]; count > 0 && cause != std::to_underlying(Cause::Held))
                parts.push_back(absl::StrCat(count, " ", causeText(static_cast<Cause>(cause))));
        }
        if (!parts.empty()) lines.push_back(absl::StrCat(owner, ": ", absl::StrJoin(parts, ", ")));
    }
    return lines;
}

}  // namespace weir
