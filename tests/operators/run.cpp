#include "tests/operators/run.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>

#include "simulator/simulation.h"

namespace weir::test {

std::string PipelineParts::text() const {
    return absl::StrCat(R"({"weir": 1, "name": "app", "topics": {)", absl::StrJoin(topics, ", "), "}, \"nodes\": [\n",
                        absl::StrJoin(nodes, ",\n"), "]}");
}

Result<std::shared_ptr<const Plan>> PipelineParts::plan(const Overrides& overrides) const {
    WEIR_ASSIGN(const Pipeline pipeline, parsePipeline(text()));
    return compilePlan(pipeline, {.overrides = overrides});
}

Result<Simulated> simulate(const std::shared_ptr<const Plan>& plan, const std::string& scenario, std::uint64_t seed) {
    ScenarioReader reader = ScenarioReader::ofText(scenario, "the scenario", *plan);
    Simulated run;
    Arena arena;
    WEIR_ASSIGN(const RunOutcome outcome,
                runScenario({plan}, reader, {.choices = {seed}}, [&](const TopicRecord& record) {
                    appendRecordLine(run.lines, record, arena);
                    run.records.push_back(toText(record));
                }));
    run.failure = outcome.failure;
    run.stops = outcome.leftovers;
    return run;
}

Result<std::vector<std::string>> simulatedBytes(const std::shared_ptr<const Plan>& plan, const std::string& scenario,
                                                std::string_view topic) {
    const TopicPartition partition{plan->findTopic(topic), 0};
    if (partition.topic == kNoTopic) return fail("there is no topic ", topic);
    WEIR_ASSIGN(const auto lines, ScenarioReader::ofText(scenario, "the scenario", *plan).readAll());
    Simulation simulation(plan, lines);
    for (const ScenarioLine& line : lines) WEIR_TRY(simulation.apply(line));
    WEIR_TRY(simulation.drain());

    const auto hex = [](Bytes bytes) { return bytes ? absl::BytesToHexString(*bytes) : "null"; };
    std::vector<std::string> records;
    simulation.broker().at(partition).log.forEach([&](const WireRecord& record) {
        records.push_back(absl::StrCat(hex(record.key), " ", hex(record.value), " ", record.timestamp));
    });
    return records;
}

}  // namespace weir::test
