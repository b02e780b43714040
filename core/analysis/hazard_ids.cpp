#include <algorithm>

#include "core/analysis/hazards.h"

namespace weir {

std::string Hazard::text() const { return absl::StrCat("node '", node, "' [", id, "]: ", cause, " ", remedy); }

const std::vector<std::string>& hazardIds() {
    static const std::vector<std::string> ids{"cached-updates",  "rekeyed-state",  "partitioners",  "self-fed-table",
                                              "last-write-wins", "stream-time",    "growing-state", "null-read",
                                              "int-division",    "expiring-topic", "replay",        "skew",
                                              "odd-timestamps",  "state-size"};
    return ids;
}

bool accepts(const Node& node, std::string_view hazardId) {
    return std::ranges::contains(node.settings["accept"].texts(), hazardId);
}

}  // namespace weir
