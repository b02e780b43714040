#include "simulator/file_run.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <cstring>

#include "core/exchange/record_fields.h"
#include "core/value/json.h"
#include "simulator/run_hazards.h"
#include "simulator/run_view.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

/// Errs towards true. It reads only lines that may be actions, as parsing every line twice would slow a long run.
bool mayLookBack(std::string_view line, Arena& arena) {
    if (!std::ranges::any_of(std::array{"\"do\"", "\"Do\"", "\"DO\"", "\"dO\"", "\\u00"},
                             [&](const char* name) { return memmem(line.data(), line.size(), name, 4) != nullptr; }))
        return false;
    const Arena::Scope oneLine(arena);
    const Value object = parseJson(line, arena).value_or(Value());
    return object.is(Kind::Map) && std::ranges::any_of(object.asMap(), [](const MapEntry& field) {
               const auto says = [&](const char* verb) {
                   return field.value.is(Kind::String) && absl::EqualsIgnoreCase(field.value.asText(), verb);
               };
               return absl::EqualsIgnoreCase(field.key.asText(), "do") &&
                      !std::ranges::any_of(std::array{"advance", "commit", "hold", "release", "setup"}, says);
           });
}

}  // namespace

Result<PreparedRun> prepareRun(const Pipeline& pipeline, CompileOptions options,
                               const std::filesystem::path& scenario) {
    std::error_code ignored;
    const bool hasPattern =
        std::ranges::any_of(pipeline.nodes, [](const Node& node) { return node.settings.has("pattern"); });
    // Only a plain file can be read twice. What is wrong with it is reported by the second reading.
    auto lines = std::filesystem::is_regular_file(scenario, ignored) ? JsonLines::open(scenario) : fail("");
    bool onlyGoesForward = lines.has_value();
    for (Arena arena; lines && lines->nextText().value_or(false);) {
        onlyGoesForward = onlyGoesForward && !mayLookBack(lines->text(), arena);
        const Arena::Scope oneLine(arena);
        const Value object = hasPattern ? parseJson(lines->text(), arena).value_or(Value()) : Value();
        const Value topic =
            object.is(Kind::Map) ? RecordFields::of(object).value_or(RecordFields())[RecordFields::Topic] : Value();
        if (topic.is(Kind::String) && !pipeline.topics.has(topic.asText()))
            options.clusterTopics.emplace(topic.asText(), 1);
    }
    WEIR_ASSIGN(auto plan, compilePlan(pipeline, options));
    return PreparedRun{std::move(plan), onlyGoesForward};
}

Result<RunOutcome> runScenario(const PreparedRun& run, ScenarioReader& scenario, const RunSettings& settings,
                               absl::FunctionRef<void(const TopicRecord&)> takeOutput) {
    constexpr std::uint64_t kLinesBetweenHandOvers = 1024;
    std::vector<ScenarioLine> opening;
    ScenarioLine line;
    for (bool more = true; more && (opening.empty() || opening.back().action != Action::Send);) {
        WEIR_ASSIGN(more, scenario.next(line));
        if (more) opening.push_back(line);
    }
    Simulation simulation(run.plan, opening, settings.choices);
    const Listeners listeners{settings.journal, settings.onStart ? settings.onStart(simulation) : nullptr};
    const bool forgets = run.onlyGoesForward && listeners.observer == nullptr;
    RunOutcome outcome;
    RunWatch watch;
    const auto handOver = [&] {
        for (; outcome.outputs < simulation.broker().outputCount(); ++outcome.outputs)
            takeOutput(simulation.broker().output(outcome.outputs));
        if (forgets) simulation.fleet().kafka.forgetThePast();
    };
    std::uint64_t applied = 0;
    const auto apply = [&](const ScenarioLine& next) {
        if (settings.onLine) settings.onLine(&next, simulation);
        const Status status = settings.stop.stop_requested() ? fail("cancelled.") : simulation.apply(next, listeners);
        if (!status || (run.onlyGoesForward && !simulation.failure().empty()))
            outcome.failure = status ? simulation.failure() : status.error().message;
        if (next.action == Action::Send) ++outcome.inputs;
        if (next.action == Action::Send && status) watch.see(next, simulation);
        if (++applied % kLinesBetweenHandOvers == 0) handOver();
        return outcome.failure.empty();
    };
    for (bool running = std::ranges::all_of(opening, apply); running; running = running && apply(line)) {
        WEIR_ASSIGN(running, scenario.next(line));
    }
    if (settings.onLine && outcome.failure.empty()) settings.onLine(nullptr, simulation);
    if (const Status drained = outcome.failure.empty() ? simulation.drain(listeners) : Status(); !drained)
        outcome.failure = drained.error().message;
    handOver();
    outcome.commits = simulation.fleet().commits();
    outcome.leftovers = describeLeftovers(simulation);
    outcome.hazards = watch.hazards(simulation);
    if (settings.onEnd) settings.onEnd(simulation);
    return outcome;
}

}  // namespace weir
