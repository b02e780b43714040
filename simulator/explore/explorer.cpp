#include "simulator/explore/explorer.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/base/text.h"
#include "simulator/explore/variation.h"
#include "simulator/lineage.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

constexpr std::size_t kMostRecordsExplained = 12;

/// Cleans only changelogs, because any backlog that the search adds would lose its input to retention.
Result<std::vector<ScenarioLine>> withNarrowedCleans(std::vector<ScenarioLine> lines, const Plan& plan) {
    std::vector<ScenarioLine> narrowed;
    for (ScenarioLine& line : lines) {
        if (line.action != Action::Clean || line.topic != kNoTopic) {
            narrowed.push_back(std::move(line));
            continue;
        }
        for (const TopicPlan& topic : plan.topics) {
            if (topic.role != TopicPlan::Role::Changelog) continue;
            WEIR_ASSIGN(narrowed.emplace_back(),
                        readAction(Json::Object{{"do", "clean"}, {"topic", topic.shortName}}, plan));
        }
    }
    return narrowed;
}

/// Makes each record stand alone, so that others can be removed, and takes a `setup` into the plan and the trial.
Result<Trial> prepare(std::shared_ptr<const Plan>& plan, std::vector<ScenarioLine>& lines) {
    Trial base;
    Millis clock = Simulation(plan, lines).now();
    for (ScenarioLine& line : lines) {
        if (line.action == Action::Setup) {
            if (line.details->plan) plan = line.details->plan;
            base.instances = static_cast<int>(std::max<std::int64_t>(line.details->json["instances"].integer(), 1));
            base.seed = line.details->seed.value_or(0);
            base.schedule = line.details->schedule;
        } else if (line.action == Action::Reset || (line.details && line.details->plan)) {
            return fail(
                "line ", line.number,
                " changes or resets the application, which the test driver cannot follow. Explore the parts before and after it apart.");
        }
        clock = std::max(clock + line.by, line.arrival.value_or(0));
        if (line.action == Action::Send) {
            line.partition = partitionOf(line, *plan);
            line.timestamp = line.timestamp.value_or(clock);
            line.arrival = line.arrival.value_or(clock);
        }
        if (line.action != Action::Setup && line.action != Action::Expect) base.lines.push_back(&line);
    }
    return base;
}

/// Takes away all that a difference does not need.
class Shrinker {
public:
    Shrinker(Judge& judge, Trial trial, Difference difference, const ExploreOptions& options)
        : smallest(std::move(trial)), found(std::move(difference)), judge_(judge), options_(options) {}

    Trial smallest;
    Difference found;

    void shrink() {
        if (!smallest.schedule) smallest.schedule = judge_.record(smallest);
        smallest.seed = 0;
        for (bool changed = true; changed;) {
            changed = simplifySettings();
            changed = removeLines() || changed;
            changed = removePairs() || changed;
        }
        while (!smallest.schedule->empty() && smallest.schedule->back() == 0) smallest.schedule->pop_back();
    }

private:
    template <class Change>
    bool attempt(Change change) {
        if (options_.stop.stop_requested()) return false;
        Trial candidate = smallest;
        change(candidate);
        const auto difference = judge_.judge(candidate).value_or(std::nullopt);
        if (options_.onProgress) options_.onProgress(++runs_, true);
        if (!difference) return false;
        smallest = std::move(candidate);
        found = *difference;
        return true;
    }

    bool simplifySettings() {
        bool changed = smallest.cacheBytes && attempt([](Trial& trial) { trial.cacheBytes.reset(); });
        while (smallest.instances > 1 && attempt([](Trial& trial) { --trial.instances; })) changed = true;
        for (std::size_t cut = smallest.schedule->size(); cut > 0; cut /= 2) {
            while (cut <= smallest.schedule->size() && attempt([&](Trial& trial) {
                       trial.schedule = Schedule(smallest.schedule->begin(),
                                                 smallest.schedule->end() - static_cast<std::ptrdiff_t>(cut));
                   }))
                changed = true;
        }
        constexpr std::size_t kLongestToZero = 200;
        for (std::size_t i = 0; i < std::min(smallest.schedule->size(), kLongestToZero); ++i) {
            Schedule plainer = *smallest.schedule;
            if (std::exchange(plainer[i], 0) != 0)
                changed = attempt([&](Trial& trial) { trial.schedule = plainer; }) || changed;
        }
        return changed;
    }

    /// Halves, then quarters, and so on down to single lines.
    bool removeLines() {
        bool changed = false;
        for (auto length = std::ssize(smallest.lines) / 2; length > 0; length /= 2) {
            for (std::ptrdiff_t end = std::ssize(smallest.lines); end > 0; end -= length) {
                changed = attempt([&](Trial& trial) {
                              trial.lines.erase(trial.lines.begin() + std::max<std::ptrdiff_t>(end - length, 0),
                                                trial.lines.begin() + end);
                          }) ||
                          changed;
            }
        }
        return changed;
    }

    /// Some lines go only together, such as a crash and its restart.
    bool removePairs() {
        constexpr std::ptrdiff_t kMostLines = 24;
        for (std::ptrdiff_t second = 1; second < std::ssize(smallest.lines) && std::ssize(smallest.lines) <= kMostLines;
             ++second) {
            for (std::ptrdiff_t first = 0; first < second; ++first) {
                const auto remove = [&](Trial& trial) {
                    trial.lines.erase(trial.lines.begin() + second);
                    trial.lines.erase(trial.lines.begin() + first);
                };
                if (attempt(remove)) return true;
            }
        }
        return false;
    }

    Judge& judge_;
    const ExploreOptions& options_;
    std::size_t runs_ = 0;
};

std::string describeDifference(const Difference& difference) {
    if (!difference.failure.empty())
        return "The test driver finishes, and production fails: " +
               difference.failure.substr(difference.failure.find(": ") + 2);
    const auto listed = [&](const std::vector<std::string>& values) {
        return values.empty() ? "nothing" : abbreviate(absl::StrJoin(values, ", "), 300);
    };
    return absl::StrCat("In '", difference.topic, "', for the key ", abbreviate(difference.key, 200),
                        ", the test driver ", difference.finalValue ? "ends with " : "gives ",
                        listed(difference.expected), " and production ", difference.finalValue ? "with " : "gives ",
                        listed(difference.got), ".");
}

Result<Finding> describeFinding(Judge& judge, const Trial& trial, const Difference& difference,
                                const std::shared_ptr<const Plan>& plan) {
    WEIR_ASSIGN(const std::vector<ScenarioLine> lines, judge.linesOf(trial));
    Finding finding{.difference = describeDifference(difference)};
    if (trial.cacheBytes) finding.conditions.push_back(absl::StrCat("The cache holds ", *trial.cacheBytes, " bytes"));
    if (trial.instances > 1) finding.conditions.push_back(absl::StrCat(trial.instances, " instances run"));
    if (!trial.schedule->empty())
        finding.conditions.emplace_back(
            "Tasks fall behind, or take their turns in another order, as the setup line records");

    Simulation simulation(plan, lines);
    Lineage lineage(simulation.broker(), [](std::int64_t) { return true; });
    const Listeners listeners{.observer = &lineage};
    if (std::ranges::all_of(lines,
                            [&](const ScenarioLine& line) { return simulation.apply(line, listeners).has_value(); }))
        std::ignore = simulation.drain(listeners);
    for (const ScenarioLine& line : lines) {
        appendScenarioLine(finding.scenario, line, *plan);
        const std::string title = absl::StrCat("Line ", line.number, ": ", titleOf(line, *plan));
        if (line.action != Action::Send && line.action != Action::Setup) finding.conditions.push_back(title);
        if (line.action != Action::Send || ++finding.records > kMostRecordsExplained) continue;
        finding.reasons.push_back(title);
        for (const std::string& sentence : lineage.storyOf(line.number, true))
            finding.reasons.push_back("  " + sentence);
    }
    return finding;
}

}  // namespace

Result<Exploration> explore(std::shared_ptr<const Plan> plan, std::vector<ScenarioLine> lines,
                            const ExploreOptions& options) {
    WEIR_ASSIGN(lines, withNarrowedCleans(std::move(lines), *plan));
    WEIR_ASSIGN(const Trial base, prepare(plan, lines));
    Trial unscheduled = base;
    unscheduled.schedule.reset();
    Judge judge(plan);
    Random random(options.seed);
    Exploration exploration;
    while (exploration.runs < options.runs && !options.stop.stop_requested()) {
        // The plainest finding is the most telling, so faults come only after the runs without them.
        const Trial trial =
            exploration.runs == 0 ? base : vary(unscheduled, judge, random, exploration.runs >= options.runs * 2 / 5);
        ++exploration.runs;
        const auto difference = judge.judge(trial);
        if (!difference)
            return fail("there is nothing to compare with, because the test driver fails ", difference.error().message);
        if (options.onProgress) options.onProgress(exploration.runs, false);
        if (!*difference) continue;
        Shrinker shrinker(judge, trial, **difference, options);
        shrinker.shrink();
        WEIR_ASSIGN(exploration.finding, describeFinding(judge, shrinker.smallest, shrinker.found, plan));
        break;
    }
    return exploration;
}

}  // namespace weir
