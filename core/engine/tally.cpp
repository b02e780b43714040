#include "core/engine/tally.h"

#include <absl/strings/str_join.h>

#include <map>

namespace weir {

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
