#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simulator/simulation.h"

namespace weir {

/// One production run to try: a scenario with its faults, and all that a `setup` line would say.
struct Trial {
    std::vector<const ScenarioLine*> lines;
    std::optional<std::int64_t> cacheBytes;  ///< Unset keeps the pipeline's.
    int instances = 1;
    std::uint64_t seed = 0;  ///< Used if there is no schedule.
    std::optional<Schedule> schedule;
};

/// One key of one topic whose results differ.
struct Difference {
    std::string topic;
    std::string key;  ///< As JSON, with its window.
    bool finalValue = false;
    std::vector<std::string> expected;  ///< The test driver's values, as JSON.
    std::vector<std::string> got;
    std::string failure;  ///< Instead: why the production run failed.
};

/// Runs trials, and compares each with the test driver on the same records and wall clock.
class Judge {
public:
    /// `plan` is for the production profile.
    explicit Judge(std::shared_ptr<const Plan> plan);

    /// The first difference. Fails if the test driver does.
    Result<std::optional<Difference>> judge(const Trial& trial);
    /// The lines of a trial as a scenario of its own: a setup, its lines, and its ending.
    Result<std::vector<ScenarioLine>> linesOf(const Trial& trial);
    /// The choices that the trial's seed makes.
    Schedule record(const Trial& trial);

    /// An action that lives as long as the judge.
    const ScenarioLine* action(const Json& json);
    [[nodiscard]] const Plan& plan() const { return *plan_; }

private:
    /// By topic and key: the values as JSON, sorted, or only the last.
    using Results = std::map<std::pair<std::string, std::string>, std::vector<std::string>>;
    struct Reference {
        std::vector<const ScenarioLine*> lines;
        std::optional<Results> results;
    };

    Result<std::shared_ptr<const Plan>> variant(Profile profile, std::optional<std::int64_t> cacheBytes,
                                                bool dropEmptiedGroups);
    /// Lets delayed work finish: releases backlogs, and gives wall-clock timers as long again as the scenario took.
    std::vector<const ScenarioLine*> endingOf(const Trial& trial);
    Result<Results> run(const Trial& trial, Profile profile, bool dropEmptiedGroups, Schedule* recording = nullptr);
    Result<const Results*> referenceFor(const Trial& trial, bool dropEmptiedGroups);
    Result<std::vector<Difference>> differences(const Trial& trial, bool dropEmptiedGroups);
    [[nodiscard]] bool isBelowTable(const std::string& topic) const;

    std::shared_ptr<const Plan> plan_;
    std::set<std::string> topicsBelowTables_;  ///< An empty name stands for those that `topicFrom` computes.
    bool regroups_ = false;
    std::map<std::tuple<Profile, std::optional<std::int64_t>, bool>, std::shared_ptr<const Plan>> variants_;
    std::array<Reference, 2> references_;
    std::map<std::string, ScenarioLine> actions_;
};

}  // namespace weir
