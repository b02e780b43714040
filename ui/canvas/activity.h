#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace weir::ui {

/// What a run, simulated or live, shows on the canvas. Nodes go by their ids.
struct Activity {
    std::map<std::string, std::uint64_t> received;
    std::vector<std::string> stops;  ///< From describeStops().
    std::set<std::string> activeNodes;
    std::set<std::pair<std::string, std::string>> activeWires;
};

}  // namespace weir::ui
