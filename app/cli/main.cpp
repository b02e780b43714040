#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/exchange/diagram.h"
#include "core/exchange/scenario.h"

namespace weir::cli {
namespace {

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "weir " WEIR_VERSION);
        app_.require_subcommand(0, 1);
        addOfflineCommands();
        addLiveCommands();
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? kSuccess : kUnusable;
        }
        if (chosen_ == nullptr) {
            std::cerr << app_.help();
            return kUnusable;
        }
        for (const std::string& setting : settings_) {
            const std::size_t equals = setting.find('=');
            if (equals == std::string::npos)
                return complain(kUnusable, {"--set takes NAME=VALUE, such as --set commit.interval.ms=1000."});
            arguments_.overrides.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
        }
        arguments_.testDriver = profile_ == "test-driver";
        return finish(chosen_(arguments_));
    }

private:
    using Command = int (*)(const Arguments&);

    CLI::App& add(const char* name, const char* help, Command command) {
        return *app_.add_subcommand(name, help)->callback([this, command] { chosen_ = command; });
    }

    CLI::App& withSettings(CLI::App& command) {
        command.add_option("--set", settings_, "Overrides a setting in the pipeline's config")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
        return command;
    }

    CLI::App& withPipeline(CLI::App& command) {
        command.add_option("pipeline", arguments_.pipeline, "A *.weir.json file")->type_name("FILE")->required();
        return withSettings(command);
    }

    CLI::App& withCluster(CLI::App& command) {
        command
            .add_option("--bootstrap-server", arguments_.bootstrapServers,
                        "The cluster; localhost:9092 if no setting names one")
            ->type_name("HOST:PORT");
        command.add_option("--client-config", arguments_.clientConfig, "Kafka client settings, as a properties file")
            ->type_name("FILE")
            ->check(CLI::ExistingPath);
        return withPipeline(command);
    }

    void addInput(CLI::App& command) {
        command.add_option("--input", arguments_.input, "The scenario, as JSON Lines; - reads standard input")
            ->type_name("FILE")
            ->required();
    }

    void addOfflineCommands() {
        CLI::App& check = withPipeline(add("check", "Finds errors and hazards in a pipeline", checkCommand));
        check.add_option("--input", arguments_.input, "A scenario, to find the hazards that only data shows")
            ->type_name("FILE");
        check.add_flag("--strict", arguments_.strict, "Fails on hazards too");
        check.add_flag("--json", arguments_.json, "Reports as JSON");

        CLI::App& diff = withSettings(add("diff", "Says what an upgrade does to state, and how to do it", diffCommand));
        diff.add_option("old", arguments_.oldPipeline, "The version that runs now")->type_name("FILE")->required();
        diff.add_option("new", arguments_.pipeline, "The version to replace it")->type_name("FILE")->required();
        diff.add_flag("--json", arguments_.json, "Reports as JSON");

        withPipeline(
            add("describe", "Prints the topology, as Kafka Streams' describe() does or as a diagram", describeCommand))
            .add_option("--format", arguments_.format, "text if not stated")
            ->check(CLI::IsMember(std::vector<std::string>(kDiagramFormats.begin(), kDiagramFormats.end())));

        CLI::App& simulate =
            withPipeline(add("simulate", "Runs a scenario in simulated time, and prints what reaches the output topics",
                             simulateCommand));
        addInput(simulate);
        simulate
            .add_option("--profile", profile_,
                        "production obeys partitions, cache and commits; test-driver is Kafka's TopologyTestDriver")
            ->check(CLI::IsMember({"production", "test-driver"}));
        simulate.add_option("--seed", arguments_.seed, "Decides how tasks interleave; 0 takes the lowest task first")
            ->check(CLI::NonNegativeNumber);

        simulate.add_option("--instances", arguments_.instances, "How many instances run at the start")
            ->check(CLI::Range(1, kMaxInstances));
        simulate.add_flag("--trace", arguments_.trace, "Tells each record's way through the nodes, on standard error");
        simulate
            .add_option(
                "--explain", arguments_.explain,
                "Tells what became of the input at line N, or with out:N which inputs made the Nth output; alone, of all")
            ->type_name("[N|out:N]")
            ->expected(0, 1)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->allow_extra_args(false);

        CLI::App& explore = withPipeline(add(
            "explore", "Searches for a production run whose result differs from the test driver's", exploreCommand));
        addInput(explore);
        explore.add_option("--runs", arguments_.runs, "How many runs to try; 2000 if not stated")
            ->check(CLI::PositiveNumber);
        explore.add_option("--seed", arguments_.seed, "Decides which runs are tried")->check(CLI::NonNegativeNumber);
        explore
            .add_option("--save", arguments_.save, "Writes the smallest scenario found, for weir simulate to replay")
            ->type_name("FILE");
        explore.add_flag("--json", arguments_.json, "Reports as JSON");

        CLI::App& test = withSettings(add("test", "Runs the tests of pipelines", testCommand));
        test.add_option("pipelines", arguments_.pipelines, "*.weir.json files")->type_name("FILE")->required();
        test.add_option("--junit", arguments_.junit, "Also writes a JUnit XML report")->type_name("FILE");
        test.add_flag("--json", arguments_.json, "Reports as JSON");

        add("operators", "Prints the operator reference, or the JSON Schema of a pipeline file", operatorsCommand)
            .add_option("--format", arguments_.format, "markdown if not stated")
            ->check(CLI::IsMember({"markdown", "schema"}));
    }

    void addLiveCommands() {
        withCluster(add("run", "Runs a pipeline on Kafka, until SIGTERM or Ctrl-C", runCommand))
            .add_flag("--until-drained", arguments_.untilDrained,
                      "Stops once all present input, and all that it caused, is committed");

        addInput(withCluster(
            add("produce", "Creates a pipeline's missing topics, and sends a scenario's records", produceCommand)));

        CLI::App& capture =
            withCluster(add("capture", "Prints what is committed in topics, as a scenario", captureCommand));
        capture.add_option("--topic", arguments_.topics, "A topic to read; the pipeline's sources if not stated")
            ->type_name("TOPIC")
            ->allow_extra_args(false);
        capture.add_flag("--follow", arguments_.follow, "Goes on past the present end, until Ctrl-C");
    }

    CLI::App app_{"Weir shows what a Kafka Streams topology will really emit, and runs it.", "weir"};
    Arguments arguments_;
    std::vector<std::string> settings_;
    std::string profile_;
    Command chosen_ = nullptr;
};

}  // namespace
}  // namespace weir::cli

int main(int argc, char** argv) {
    try {
        return weir::cli::CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: Weir cannot go on: %s\n", error.what());
        return weir::cli::kFailed;
    }
}
