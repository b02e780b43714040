// Times the simulator: from a file to output lines, the explorer, and seeking in a long run.
#include <absl/strings/str_replace.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>

#include "simulator/explore/explorer.h"
#include "simulator/file_run.h"
#include "simulator/playback.h"

namespace weir {
namespace {

constexpr int kRecords = 1'000'000;

// A ` stands for a double quote.
constexpr std::string_view kStateless =
    "{`id`:`f`,`op`:`filter`,`from`:`in`,`where`:`value.status == 'PAID'`},{`id`:`n`,`op`:`mapValues`,`from`:`f`,`value`:`{'total': value.amount * 2}`}";
constexpr std::string_view kWindowed =
    "{`id`:`c`,`op`:`count`,`from`:`in`,`window`:{`type`:`tumbling`,`size`:`1m`,`grace`:`1d`}},{`id`:`n`,`op`:`toStream`,`from`:`c`}";

Result<Pipeline> pipelineOf(std::string_view nodes) {
    return parsePipeline(absl::StrReplaceAll(
        absl::StrCat(
            "{`weir`:1,`name`:`bench`,`topics`:{`in`:{`partitions`:4},`out`:{`partitions`:4}},`nodes`:[{`id`:`in`,`op`:`stream`,`topic`:`in`},",
            nodes, ",{`id`:`out`,`op`:`to`,`from`:`n`,`topic`:`out`}]}"),
        {{"`", "\""}}));
}

/// One a millisecond, over 1,000 keys.
void writeOrders(const std::filesystem::path& path, int count) {
    std::ofstream file(path);
    Random random(1);
    for (int i = 0; i < count; ++i) {
        file << absl::StrCat(R"({"key":"c-)", random.below(1000), R"(","value":{"order":"o-)", i, R"(","status":")",
                             random.below(5) < 3 ? "PAID" : "NEW", R"(","amount":)", random.below(50'000), R"(},"ts":)",
                             kDefaultStartTime + i, "}\n");
    }
}

double secondsSince(std::chrono::steady_clock::time_point began) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

Status timeFile(const char* name, std::string_view nodes, const std::filesystem::path& input) {
    const auto began = std::chrono::steady_clock::now();
    WEIR_ASSIGN(const PreparedRun run,
                pipelineOf(nodes).and_then([&](const Pipeline& pipeline) { return prepareRun(pipeline, {}, input); }));
    WEIR_ASSIGN(ScenarioReader reader, ScenarioReader::open(input, *run.plan));
    std::ofstream sink("/dev/null");
    std::string line;
    Arena arena;
    WEIR_ASSIGN(const RunOutcome outcome, runScenario(run, reader, {}, [&](const TopicRecord& record) {
                    line.clear();
                    appendRecordLine(line, record, arena);
                    sink << line;
                }));
    if (!outcome.failure.empty()) return fail(outcome.failure);
    std::printf("%s: %.0f records/s\n", name, kRecords / secondsSince(began));
    return {};
}

Status timeAll(const std::filesystem::path& input) {
    WEIR_ASSIGN(const auto plan,
                pipelineOf(kWindowed).and_then([](const Pipeline& pipeline) { return compilePlan(pipeline); }));
    const auto readInput = [&] {
        return ScenarioReader::open(input, *plan).and_then([](ScenarioReader reader) { return reader.readAll(); });
    };
    writeOrders(input, 20);
    WEIR_ASSIGN(std::vector<ScenarioLine> lines, readInput());
    auto began = std::chrono::steady_clock::now();
    WEIR_ASSIGN(const Exploration exploration, explore(plan, std::move(lines)));
    std::printf("explorer, 20 records: %.0f runs/s\n", static_cast<double>(exploration.runs) / secondsSince(began));

    writeOrders(input, kRecords);
    WEIR_TRY(timeFile("stateless", kStateless, input));
    WEIR_TRY(timeFile("windowed count", kWindowed, input));

    WEIR_ASSIGN(lines, readInput());
    Playback playback(plan, std::move(lines));
    playback.seek(SIZE_MAX);
    const std::size_t steps = playback.position();
    double slowest = 0;
    Random random(2);
    for (int i = 0; i < 100; ++i) {
        began = std::chrono::steady_clock::now();
        playback.seek(random.below(steps));
        std::ignore = playback.view(200);
        slowest = std::max(slowest, secondsSince(began));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("slowest of 100 seeks, with its view: %.0f ms, in %ld MiB\n", 1000 * slowest, usage.ru_maxrss / 1024);
    return {};
}

}  // namespace
}  // namespace weir

int main() {  // NOLINT(bugprone-exception-escape)
    const auto input = std::filesystem::temp_directory_path() / absl::StrCat("weir-bench-", getpid(), ".jsonl");
    const weir::Status status = weir::timeAll(input);
    std::filesystem::remove(input);
    if (!status) std::fprintf(stderr, "error: %s\n", status.error().message.c_str());
    return status ? 0 : 1;
}
