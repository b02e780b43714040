#include "simulator/file_run.h"

#include <algorithm>

#include "core/exchange/record_fields.h"
#include "simulator/simulation.h"

namespace weir {

Result<std::shared_ptr<const Plan>> compileForScenario(const Pipeline& pipeline, CompileOptions options,
                                                       const std::filesystem::path& scenario) {
    std::error_code ignored;
    const bool hasPattern =
        std::ranges::any_of(pipeline.nodes, [](const Node& node) { return node.settings.has("pattern"); });
    // Only a plain file can be read twice. What is wrong with it is reported by the second reading.
    if (auto lines =
            hasPattern && std::filesystem::is_regular_file(scenario, ignored) ? JsonLines::open(scenario) : fail("")) {
        for (Arena arena;;) {
            const Arena::Scope oneLine(arena);
            const Value object = lines->next(arena).value_or(Value());
            if (object.isNull()) break;
            const Value topic = RecordFields::of(object).value_or(RecordFields())[RecordFields::Topic];
            if (topic.is(Kind::String) && !pipeline.topics.has(topic.asText()))
                options.clusterTopics.emplace(topic.asText(), 1);
        }
    }
    return compilePlan(pipeline, options);
}

Result<RunOutcome> runScenario(const std::shared_ptr<const Plan>& plan, ScenarioReader& scenario,
                               const RunSettings& settings, absl::FunctionRef<void(const TopicRecord&)> takeOutput) {
    constexpr std::uint64_t kLinesBetweenHandOvers = 1024;
    // The clock starts with the first record, which actions may come before.
    std::vector<ScenarioLine> opening;
    ScenarioLine line;
    bool more = true;
    while (true) {
        WEIR_ASSIGN(more, scenario.next(line));
        if (!more || line.action == ScenarioLine::Action::Send) break;
        opening.push_back(line);
    }
    Simulation simulation(plan, startTimeOf(more ? &line : nullptr), settings.seed);
    const Listeners listeners{settings.journal};
    RunOutcome outcome;
    const auto handOver = [&] {
        MemoryCluster& cluster = simulation.cluster();
        for (std::size_t i = 0; i < cluster.outputCount(); ++i) takeOutput(cluster.output(i));
        outcome.outputs += cluster.outputCount();
        cluster.forgetThePast();
    };
    std::uint64_t applied = 0;
    const auto apply = [&](const ScenarioLine& next) {
        const Status status = settings.stop.stop_requested() ? fail("cancelled.") : simulation.apply(next, listeners);
        if (!status) outcome.failure = absl::StrCat("at line ", next.number, ": ", status.error().message);
        if (next.action == ScenarioLine::Action::Send) ++outcome.inputs;
        if (++applied % kLinesBetweenHandOvers == 0) handOver();
        return status.has_value();
    };
    bool running = std::ranges::all_of(opening, apply);
    while (running && more) {
        running = apply(line);
        WEIR_ASSIGN(more, running ? scenario.next(line) : false);
    }
    if (const Status drained = running ? simulation.drain(listeners) : Status(); !drained)
        outcome.failure = "after the last line: " + drained.error().message;
    handOver();
    outcome.stillHeld = simulation.cluster().heldRecords();
    outcome.tally = simulation.worker().tally();
    return outcome;
}

}  // namespace weir
