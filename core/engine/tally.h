#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/plan/event.h"

namespace weir {

/// What a worker has done. Work that was rolled back and done again counts twice.
struct Tally {
    struct OfNode {
        std::uint64_t received = 0;
        std::array<std::uint64_t, kCauseCount> stopped{};
    };

    std::vector<OfNode> nodes;    ///< By NodeId.
    std::uint64_t processed = 0;  ///< Records taken from any topic.
    std::uint64_t written = 0;    ///< Records sent to output topics.
    std::uint64_t restored = 0;   ///< Changelog records replayed.
    std::uint64_t commits = 0;

    /// Adds that of another worker with the same plan.
    void add(const Tally& other);
};

/// How many records have reached each pipeline node.
std::map<std::string, std::uint64_t> receivedByNode(const Plan& plan, const Tally& tally);

/// A line for each pipeline node that stopped records, such as "first: 2 merged in the cache". Records that were only
/// held are left out.
std::vector<std::string> describeStops(const Plan& plan, const Tally& tally);

}  // namespace weir
