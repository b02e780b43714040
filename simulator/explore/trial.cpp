#include "simulator/explore/trial.h"

#include <algorithm>

#include "core/analysis/compile.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

bool has(const Trial& trial, Action action) {
    return std::ranges::contains(trial.lines, action, &ScenarioLine::action);
}

/// The topics that get a table's updates, by whatever way.
std::set<std::string> topicsBelowTables(const Plan& plan) {
    std::set<std::string> topics;
    const Compiled compiled = compile(plan.pipeline, plan.options);
    std::set<std::string> below;
    const auto isBelow = [&](const std::string& output) { return below.contains(std::string(nodeOfOutput(output))); };
    for (std::size_t known = SIZE_MAX;
         std::exchange(known, below.size() + topics.size()) != below.size() + topics.size();) {
        for (const Node& node : plan.pipeline.nodes) {
            std::vector<std::string> inputs = inputsOf(node);
            const auto kindOf = [&](const std::string& name) {
                return compiled.outputs.contains(name) ? compiled.outputs.at(name).kind : OutputSummary::Kind::Stream;
            };
            // A table that a stream only looks rows up in sends it no updates.
            if (node.op == "join" && kindOf(inputs[1]) != OutputSummary::Kind::Stream) inputs.pop_back();
            if (kindOf(node.id) != OutputSummary::Kind::Stream || std::ranges::any_of(inputs, isBelow))
                below.insert(node.id);
        }
        for (const PlanNode& node : plan.nodes) {
            const auto isFed = [&](TopicId topic) { return topics.contains(plan.topics[topic].name); };
            if (node.kind == PlanNode::Kind::Source && std::ranges::any_of(node.topics, isFed))
                below.insert(node.owner);
            if (node.kind != PlanNode::Kind::Sink || !below.contains(node.owner)) continue;
            if (node.topics.empty() || plan.topics[node.topics[0]].role == TopicPlan::Role::External)
                topics.insert(node.topics.empty() ? "" : plan.topics[node.topics[0]].name);
        }
    }
    return topics;
}

}  // namespace

Judge::Judge(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)), topicsBelowTables_(topicsBelowTables(*plan_)) {
    regroups_ = std::ranges::any_of(plan_->nodes,
                                    [](const PlanNode& node) { return node.name == node.owner + "-aggregate-sink"; });
}

bool Judge::isBelowTable(const std::string& topic) const {
    const TopicId id = plan_->findTopic(topic);
    return topicsBelowTables_.contains(id != kNoTopic && plan_->topics[id].written ? topic : "");
}

const ScenarioLine* Judge::action(const Json& json) {
    const auto [made, isNew] = actions_.try_emplace(json.dump());
    if (isNew) made->second = readAction(json, *plan_).value();
    return &made->second;
}

Result<std::shared_ptr<const Plan>> Judge::variant(Profile profile, std::optional<std::int64_t> cacheBytes,
                                                   bool dropEmptiedGroups) {
    std::shared_ptr<const Plan>& plan = variants_[{profile, cacheBytes, dropEmptiedGroups}];
    if (plan) return plan;
    CompileOptions options = plan_->options;
    options.profile = profile;
    options.dropEmptiedGroups = dropEmptiedGroups;
    if (cacheBytes) options.overrides.emplace_back("statestore.cache.max.bytes", absl::StrCat(*cacheBytes));
    WEIR_ASSIGN(plan, compilePlan(plan_->pipeline, options));
    return plan;
}

std::vector<const ScenarioLine*> Judge::endingOf(const Trial& trial) {
    std::vector<const ScenarioLine*> ending;
    if (has(trial, Action::Hold)) ending.push_back(action(Json::Object{{"do", "release"}}));
    Millis longestPeriod = 0;
    for (const TaskGroup& group : plan_->groups) {
        for (const TimerPlan& timer : group.timers)
            longestPeriod = std::max(longestPeriod, timer.wallClock ? timer.period : 0);
    }
    if (longestPeriod == 0) return ending;
    if (has(trial, Action::Crash) || has(trial, Action::Stop))
        ending.push_back(action(Json::Object{{"do", "start"}, {"instance", 0}}));
    const auto first = std::ranges::find(trial.lines, Action::Send, &ScenarioLine::action);
    const Millis start = first == trial.lines.end() ? 0 : (*first)->arrival.value_or(0);
    Millis end = start;
    for (const ScenarioLine* line : trial.lines) end = std::max(end + line->by, line->arrival.value_or(0));
    ending.push_back(action(Json::Object{
        {"do", "advance"}, {"by", formatDuration(std::min(end - start + 2 * longestPeriod, kLongestDuration))}}));
    return ending;
}

Result<Judge::Results> Judge::run(const Trial& trial, Profile profile, bool dropEmptiedGroups, Schedule* recording) {
    WEIR_ASSIGN(const auto plan, variant(profile, trial.cacheBytes, dropEmptiedGroups));
    const auto first = std::ranges::find(trial.lines, Action::Send, &ScenarioLine::action);
    Simulation simulation(plan, first == trial.lines.end() ? std::span<const ScenarioLine>() : std::span(*first, 1),
                          {trial.seed, trial.instances, true});
    if (trial.schedule) simulation.fleet().chooser = SeededChooser(*trial.schedule);
    simulation.fleet().chooser.recording = recording;
    for (const ScenarioLine* line : trial.lines) {
        if (line->topic == kNoTopic || !dropEmptiedGroups) {
            WEIR_TRY(simulation.apply(*line));
            continue;
        }
        // That plan has more topics, so they have other ids.
        ScenarioLine renumbered = *line;
        renumbered.topic = plan->findTopic(plan_->topics[line->topic].name);
        WEIR_TRY(simulation.apply(renumbered));
    }
    for (const ScenarioLine* line : endingOf(trial)) WEIR_TRY(simulation.apply(*line));
    WEIR_TRY(simulation.drain());

    Results results;
    for (std::size_t i = 0; i < simulation.broker().outputCount(); ++i) {
        RecordText record = toText(simulation.broker().output(i));
        if (record.window)
            absl::StrAppend(&record.key, " in the window from ", formatTime(record.window->start), " to ",
                            formatTime(record.window->end));
        const bool finalValue = isBelowTable(record.topic);
        const auto values = results.try_emplace({std::move(record.topic), std::move(record.key)}).first;
        if (finalValue) values->second.clear();
        finalValue&& record.value == "null" ? void(results.erase(values))
                                            : values->second.push_back(std::move(record.value));
    }
    for (auto& [key, values] : results) std::ranges::sort(values);
    return results;
}

Result<const Judge::Results*> Judge::referenceFor(const Trial& trial, bool dropEmptiedGroups) {
    Trial plain;
    std::ranges::copy_if(trial.lines, std::back_inserter(plain.lines),
                         [](const ScenarioLine* line) { return line->action <= Action::Advance; });
    Reference& reference = references_[dropEmptiedGroups ? 1 : 0];
    if (!reference.results || reference.lines != plain.lines) {
        WEIR_ASSIGN(reference.results, run(plain, Profile::TestDriver, dropEmptiedGroups));
        reference.lines = plain.lines;
    }
    return &*reference.results;
}

Result<std::vector<Difference>> Judge::differences(const Trial& trial, bool dropEmptiedGroups) {
    WEIR_ASSIGN(const Results* expected, referenceFor(trial, dropEmptiedGroups));
    Result<Results> got = run(trial, Profile::Production, dropEmptiedGroups);
    std::vector<Difference> found;
    if (!got) found.push_back({.failure = got.error().message});
    if (!got || *got == *expected) return found;
    // At-least-once promises no more than that: a record that is written again after a fault is no difference.
    const bool mayRepeat = plan_->config.guarantee == Guarantee::AtLeastOnce &&
                           (has(trial, Action::Crash) || has(trial, Action::FailCommit));
    for (const auto& [key, values] : *expected) got->try_emplace(key);
    for (const auto& [key, values] : *got) {
        const std::vector<std::string> wanted =
            expected->contains(key) ? expected->at(key) : std::vector<std::string>();
        const auto isWanted = [&](const std::string& value) { return std::ranges::binary_search(wanted, value); };
        if (values == wanted ||
            (mayRepeat && std::ranges::includes(values, wanted) && std::ranges::all_of(values, isWanted)))
            continue;
        found.push_back({key.first, key.second, isBelowTable(key.first), wanted, values});
    }
    return found;
}

Result<std::optional<Difference>> Judge::judge(const Trial& trial) {
    WEIR_ASSIGN(std::vector<Difference> found, differences(trial, false));
    if (!found.empty() && regroups_ && found[0].failure.empty()) {
        // Whether a group that has emptied ever had a row depends on the cache, and means nothing. Keep what differs
        // without such rows too.
        const auto without = differences(trial, true);
        std::erase_if(found, [&](const Difference& each) {
            return without && std::ranges::none_of(*without, [&](const Difference& other) {
                       return !other.failure.empty() || (other.topic == each.topic && other.key == each.key);
                   });
        });
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

Schedule Judge::record(const Trial& trial) {
    Schedule schedule;
    std::ignore = run(trial, Profile::Production, false, &schedule);
    return schedule;
}

Result<std::vector<ScenarioLine>> Judge::linesOf(const Trial& trial) {
    Json setup = Json::Object{{"do", "setup"}}, settings;
    for (const auto& [name, value] : plan_->options.overrides) {
        if (!isSecret(name)) settings.set(name, value);
    }
    if (trial.cacheBytes) settings.set("statestore.cache.max.bytes", *trial.cacheBytes);
    if (trial.instances > 1) setup.set("instances", trial.instances);
    setup.set("set", settings);
    if (trial.schedule && !trial.schedule->empty()) {
        Json::Array choices;
        for (const std::uint32_t choice : *trial.schedule) choices.emplace_back(std::int64_t{choice});
        setup.set("schedule", std::move(choices));
    }
    std::vector<ScenarioLine> lines;
    WEIR_ASSIGN(const auto plan, variant(Profile::Production, trial.cacheBytes, false));
    if (setup.fields().size() > 1)
        lines.push_back({.action = Action::Setup,
                         .details = std::make_shared<const ActionDetails>(
                             ActionDetails{.json = setup, .plan = plan, .schedule = trial.schedule})});
    for (const ScenarioLine* line : trial.lines) lines.push_back(*line);
    for (const ScenarioLine* line : endingOf(trial)) lines.push_back(*line);
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i].number = static_cast<std::int64_t>(i + 1);
    return lines;
}

}  // namespace weir
