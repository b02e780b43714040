#pragma once

#include <map>
#include <vector>

#include "core/analysis/hazards.h"
#include "simulator/simulation.h"

namespace weir {

/// Finds the hazards that only data shows: skew, odd timestamps and growing state.
class RunWatch {
public:
    /// Call it for each record, after it is applied.
    void see(const ScenarioLine& record, Simulation& simulation);
    /// Without those that their nodes accept.
    [[nodiscard]] std::vector<Hazard> hazards(Simulation& simulation) const;

private:
    struct Sample {
        Millis time = 0;
        std::map<std::string, std::int64_t> storeBytes;
    };

    static Sample sample(Simulation& simulation);
    void addOddTimestamps(Simulation& simulation, std::vector<Hazard>& found) const;
    void addGrowth(Simulation& simulation, std::vector<Hazard>& found) const;

    std::uint64_t records_ = 0;
    Sample earlier_;  ///< From between a quarter and a half of the way.
    Sample recent_;
    Millis latestTime_ = kNoTime;
    std::int64_t latestLine_ = 0;
    std::map<std::string, std::string> oddTimes_;  ///< The first cause at each source node.
};

}  // namespace weir
