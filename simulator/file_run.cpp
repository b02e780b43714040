#include "simulator/file_run.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "core/exchange/record_fields.h"
#include "core/value/json.h"
#include "simulator/run_hazards.h"
#include "simulator/run_view.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

/// Whether `"do"` is in the line, in any letter case. It has no branch, so that it is vectorised.
bool mentionsDo(std::string_view line) {
    constexpr char kLower = 0x20;
    unsigned char found = 0;
    for (std::size_t at = 3; at < line.size(); ++at) {
        found |= static_cast<unsigned char>(((line[at - 3] ^ '"') | ((line[at - 2] | kLower) ^ 'd') |
                                             ((line[at - 1] | kLower) ^ 'o') | (line[at] ^ '"')) == 0);
    }
    return found != 0 || line.contains("\\u00");
}

/// Far quicker than reading by line, for the many long scenarios that have only records.
bool mayHaveActions(const std::filesystem::path& path) {
    constexpr std::size_t kOverlap = 3;
    std::ifstream file(path, std::ios::binary);
    std::string block(1 << 16, ' ');
    while (file.read(&block[kOverlap], std::ssize(block) - std::streamsize{kOverlap}) || file.gcount() > 0) {
        const std::string_view read(block.data(), kOverlap + static_cast<std::size_t>(file.gcount()));
        if (mentionsDo(read)) return true;
        block.replace(0, kOverlap, std::string(read.substr(read.size() - kOverlap)));
    }
    return false;
}

/// It parses only lines that may be actions, as parsing every line twice would slow a long run.
bool mayLookBack(std::string_view line, Arena& arena) {
    if (!mentionsDo(line)) return false;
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

constexpr std::size_t kLinesAhead = 4, kCacheLine = 64;

/// Lines of a scenario, in memory that the next ones reuse.
struct Batch {
    std::vector<ScenarioLine> lines;
    bool more = true;
    Status status;

    /// Another core has written the lines.
    void prefetch(std::size_t index) const {
        if (index + kLinesAhead >= lines.size()) return;
        const char* further = reinterpret_cast<const char*>(&lines[index + kLinesAhead]);
        for (std::size_t at = 0; at < sizeof(ScenarioLine); at += kCacheLine) __builtin_prefetch(further + at);
        if (lines[index].value) __builtin_prefetch(lines[index].value->data());
    }

    /// It takes in a record if any is left, since the first starts the clock.
    void read(ScenarioReader& scenario) {
        constexpr std::size_t kLines = 4096, kBytes = 8 << 20;
        std::size_t count = 0, bytes = 0;
        for (more = true; more && (bytes == 0 || (count < kLines && bytes < kBytes));) {
            ScenarioLine& line = count < lines.size() ? lines[count] : lines.emplace_back();
            const Result<bool> found = scenario.next(line);
            if (!found) status = std::unexpected(found.error());
            more = found.value_or(false);
            count += more ? 1 : 0;
            if (line.action == Action::Send) bytes += 1 + (line.value ? line.value->size() : 0);
        }
        lines.resize(count);
    }
};

}  // namespace

Result<PreparedRun> prepareRun(const Pipeline& pipeline, CompileOptions options,
                               const std::filesystem::path& scenario) {
    std::error_code ignored;
    const bool hasPattern =
        std::ranges::any_of(pipeline.nodes, [](const Node& node) { return node.settings.has("pattern"); });
    // Only a plain file can be read twice. What is wrong with it is reported by the second reading.
    auto lines = std::filesystem::is_regular_file(scenario, ignored) ? JsonLines::open(scenario) : fail("");
    bool onlyGoesForward = lines.has_value();
    const bool worthReading = lines && (hasPattern || mayHaveActions(scenario));
    for (Arena arena; worthReading && lines->nextText().value_or(false);) {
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
    Batch batch, next;
    batch.read(scenario);
    Simulation simulation(run.plan, batch.lines, settings.choices);
    const Listeners listeners{settings.journal, settings.onStart ? settings.onStart(simulation) : nullptr};
    RunOutcome outcome;
    RunWatch watch;
    const auto handOver = [&](const Broker& broker) {
        for (; outcome.outputs < broker.outputCount(); ++outcome.outputs) takeOutput(broker.output(outcome.outputs));
    };
    const auto apply = [&](const ScenarioLine& line) {
        if (settings.onLine) settings.onLine(&line, simulation);
        const Status status = settings.stop.stop_requested() ? fail("cancelled.") : simulation.apply(line, listeners);
        if (!status || (run.onlyGoesForward && !simulation.failure().empty()))
            outcome.failure = status ? simulation.failure() : status.error().message;
        if (line.action == Action::Send) ++outcome.inputs;
        if (line.action == Action::Send && status) watch.see(line, simulation);
        return outcome.failure.empty();
    };
    for (; batch.more && outcome.failure.empty(); std::swap(batch, next)) {
        // Text in and out is half of the work, so another thread does it meanwhile, on a copy of the topics.
        const std::jthread exchange([&, before = simulation.broker()] {
            handOver(before);
            next.read(scenario);
        });
        if (run.onlyGoesForward && listeners.observer == nullptr) simulation.fleet().kafka.forgetThePast();
        for (std::size_t i = 0; i < batch.lines.size() && apply(batch.lines[i]); ++i) batch.prefetch(i + kLinesAhead);
    }
    if (outcome.failure.empty()) WEIR_TRY(batch.status);
    if (outcome.failure.empty() && std::ranges::all_of(batch.lines, apply)) {
        if (settings.onLine) settings.onLine(nullptr, simulation);
        if (const Status drained = simulation.drain(listeners); !drained) outcome.failure = drained.error().message;
    }
    handOver(simulation.broker());
    outcome.commits = simulation.fleet().commits();
    outcome.leftovers = describeLeftovers(simulation);
    outcome.hazards = watch.hazards(simulation);
    if (settings.onEnd) settings.onEnd(simulation);
    return outcome;
}

}  // namespace weir
