#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include <set>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/base/text.h"
#include "simulator/file_run.h"
#include "simulator/lineage.h"

namespace weir::cli {
namespace {

/// What `--explain` asks about.
struct Questions {
    /// Asking about everything covers this many inputs and outputs, and any answer lists this many.
    static constexpr std::size_t kMost = 200;

    bool everything = false;
    std::set<std::int64_t> lines;
    std::set<std::size_t> outputs;  ///< From 1.

    static Result<Questions> of(const std::vector<std::string>& arguments) {
        Questions asked;
        for (std::string_view argument : arguments) {
            const bool output = absl::ConsumePrefix(&argument, "out:");
            std::int64_t number = 0;
            if (!output && (argument.empty() || argument == "all")) {
                asked.everything = true;
            } else if (!absl::SimpleAtoi(argument, &number) || number < 1) {
                return fail("--explain takes an input's line number, or out:N for the Nth output, both from 1.");
            } else if (output) {
                asked.outputs.insert(static_cast<std::size_t>(number));
            } else {
                asked.lines.insert(number);
            }
        }
        return asked;
    }
};

template <class Numbers>
std::string listed(std::string_view noun, Numbers numbers) {
    const std::size_t count = numbers.size();
    numbers.resize(std::min(count, Questions::kMost));
    return absl::StrCat(noun, count == 1 ? " " : "s ", absl::StrJoin(numbers, ", "),
                        count > numbers.size() ? absl::StrCat(" and ", count - numbers.size(), " more") : "");
}

/// Follows a run for `--trace` and `--explain`.
class Commentary final : public Observer {
public:
    Commentary(bool traces, Questions questions, const Broker& broker)
        : traces_(traces),
          questions_(std::move(questions)),
          broker_(broker),
          lineage_(broker, [this](std::int64_t line) { return questions_.lines.contains(line); }) {}

    void beforeLine(const ScenarioLine* line, Simulation& simulation) {
        simulation_ = &simulation;
        heading_ = line == nullptr ? "After the last line"
                                   : absl::StrCat("Line ", line->number, ": ", titleOf(*line, simulation.plan()));
        headingAt_ = line == nullptr
                         ? simulation.now()
                         : std::max(simulation.now() + line->by,
                                    simulation.plan().profile == Profile::TestDriver ? 0 : line->arrival.value_or(0));
        if (line == nullptr || line->action != ScenarioLine::Action::Send) return;
        if (questions_.everything && titles_.size() < Questions::kMost) questions_.lines.insert(line->number);
        if (questions_.lines.contains(line->number)) titles_[line->number] = heading_;
    }

    void explain() {
        for (const std::int64_t line : questions_.lines) explainInput(line);
        for (std::size_t output = 1;
             questions_.everything && output <= std::min(broker_.outputCount(), Questions::kMost); ++output)
            questions_.outputs.insert(output);
        for (const std::size_t output : questions_.outputs) explainOutput(output);
    }

    void observe(const Event& event) override {
        lineage_.observe(event);
        const auto entry = traces_ ? narrate(event, arena_) : std::nullopt;
        if (!entry) return;
        // Timers on the way to a line come before its heading.
        if (simulation_->now() >= headingAt_ && !heading_.empty()) say(std::exchange(heading_, ""));
        say(absl::StrCat("  ", formatTime(simulation_->now()), " ", entry->node, "[", event.partition,
                         "]: ", entry->text));
    }
    void leave() override { lineage_.leave(); }
    void observeRow(const RowEvent& event) override { lineage_.observeRow(event); }
    void observeClock(std::string_view node, std::int32_t partition) override {
        lineage_.observeClock(node, partition);
    }
    std::uint32_t tag() override { return lineage_.tag(); }
    std::uint32_t tagInput(std::int64_t line) override { return lineage_.tagInput(line); }

private:
    void explainInput(std::int64_t line) const {
        say(titles_.contains(line) ? titles_.at(line)
                                   : absl::StrCat("Line ", line, " is not a record that the run reached."));
        if (!titles_.contains(line)) return;
        for (const std::string& sentence : lineage_.storyOf(line)) say("  " + sentence);
        std::vector<std::size_t> outputs = lineage_.outputsOf(line);
        for (std::size_t& output : outputs) ++output;
        say(outputs.empty() ? "  It is part of no output."
                            : absl::StrCat("  It is part of ", listed("output", std::move(outputs)), "."));
    }

    void explainOutput(std::size_t output) const {
        if (output > broker_.outputCount()) {
            say(absl::StrCat("There is no output ", output, "; the run gave ", broker_.outputCount(), "."));
            return;
        }
        const RecordText record = toText(broker_.output(output - 1));
        const std::vector<std::int64_t> lines = lineage_.inputsOf(output - 1);
        say(absl::StrCat("Output ", output, ", ", abbreviate(record.key), " = ", abbreviate(record.value), " in ",
                         record.topic, ", was made ",
                         lines.empty() ? "by a timer alone" : "from " + listed("line", lines), "."));
    }

    bool traces_;
    Questions questions_;
    const Broker& broker_;
    Lineage lineage_;
    Simulation* simulation_ = nullptr;
    std::string heading_;
    Millis headingAt_ = 0;
    std::map<std::int64_t, std::string> titles_;
    Arena arena_;
};

}  // namespace

int simulateCommand(const Arguments& arguments) {
    const Result<Questions> questions = Questions::of(arguments.explain);
    if (!questions) return complain(kUnusable, questions.error());
    const Result<Pipeline> pipeline = loadPipeline(arguments.pipeline);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    const auto run =
        prepareRun(*pipeline, {arguments.testDriver ? Profile::TestDriver : Profile::Production, arguments.overrides},
                   arguments.input);
    if (!run) return complain(kUnusable, run.error(), arguments.pipeline);

    ConsoleJournal journal;
    RunSettings settings{{arguments.seed, arguments.instances}, &journal};
    std::optional<Commentary> commentary;
    if (arguments.trace || !arguments.explain.empty()) {
        settings.onStart = [&](Simulation& simulation) {
            return &commentary.emplace(arguments.trace, *questions, simulation.broker());
        };
        settings.onLine = [&](const ScenarioLine* line, Simulation& simulation) {
            commentary->beforeLine(line, simulation);
        };
        settings.onEnd = [&](Simulation&) { commentary->explain(); };
    }
    RecordPrinter printer;
    const auto outcome = ScenarioReader::open(arguments.input, *run->plan).and_then([&](ScenarioReader scenario) {
        return runScenario(*run, scenario, settings, [&](const TopicRecord& record) { printer(record); });
    });
    if (!outcome) return complain(kUnusable, outcome.error());
    say(absl::StrCat(counted(outcome->inputs, "record"), " in, ", outcome->outputs, " out, ",
                     counted(outcome->commits, "commit")));
    for (const std::string& line : outcome->leftovers) say("  " + line);
    for (const Hazard& hazard : outcome->hazards) say("hazard: " + hazard.text());
    return outcome->failure.empty() ? kSuccess
                                    : complain(kFailed, {absl::StrCat(arguments.input, ", ", outcome->failure)});
}

}  // namespace weir::cli
