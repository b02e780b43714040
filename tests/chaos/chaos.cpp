// Turns the explorer on Weir itself. Random pipelines whose results do not depend on order run under exactly-once with
// crashes, lost disks, unknown commit outcomes and rebalances, and must give the test driver's results.
// Usage: test-chaos [FIRST_SEED [PIPELINES]]
#include <absl/strings/str_replace.h>

#include <cstdio>
#include <cstdlib>

#include "core/analysis/compile.h"
#include "simulator/explore/variation.h"

namespace weir {
namespace {

constexpr int kRunsOfEachPipeline = 10;

/// A ` stands for a double quote.
class RandomPipeline {
public:
    explicit RandomPipeline(Random& random) : random_(random) {
        for (std::size_t count = random.below(3); count > 0; --count) addStateless();
        addStateful();
        add("`op`:`to`,`topic`:`out`");
    }

    [[nodiscard]] std::string text() const {
        const std::size_t partitions = 12 + random_.below(5);
        const std::string topic = absl::StrCat("{`partitions`:", partitions, "}");
        return absl::StrReplaceAll(
            absl::StrCat("{`weir`:1,`name`:`app`,`config`:{`commit.interval.ms`:", pick({"100", "2500", "60000"}),
                         ",`weir.store.memory.max.bytes`:", pick({"0", "3000", "100000000"}), "},`topics`:{`a`:", topic,
                         ",`b`:", topic, ",`out`:", topic,
                         "},`nodes`:[{`id`:`n0`,`op`:`stream`,`topic`:`a`},{`id`:`b`,`op`:`stream`,`topic`:`b`}",
                         nodes_, "]}"),
            {{"`", "\""}});
    }

private:
    [[nodiscard]] std::string pick(const std::vector<std::string>& options) const {
        return options[random_.below(options.size())];
    }

    void add(const std::string& settings, bool withSecondInput = false) {
        const std::string from = absl::StrCat("`n", count_++, "`");
        absl::StrAppend(&nodes_, ",\n{`id`:`n", count_, "`,`from`:", withSecondInput ? "[" + from + ",`b`]" : from, ",",
                        settings, "}");
    }

    void addStateless() {
        if (random_.oneIn(5)) {
            add("`op`:`merge`", true);
            return;
        }
        add(pick({"`op`:`filter`,`where`:`value % 5 != 0`", "`op`:`mapValues`,`value`:`value * 3`",
                  "`op`:`flatMap`,`each`:`[value, value + 1000]`", "`op`:`selectKey`,`key`:`value % 7`",
                  "`op`:`repartition`"}));
    }

    void addStateful() {
        const std::size_t kind = random_.below(7);
        if (kind == 0) return;
        if (kind == 1) {
            add("`op`:`join`,`window`:{`before`:`20s`,`after`:`20s`,`grace`:`1d`},`value`:`[left, right]`", true);
        } else if (kind == 2) {
            add("`op`:`repartition`");
            add(pick(
                {"`op`:`process`,`stores`:{`s`:{`type`:`keyValue`}},`script`:`let n = s.get(key); n = n == null ? 1 : n + 1; s.put(key, n); forward(key, n);`",
                 "`op`:`process`,`stores`:{`s`:{`type`:`window`,`retention`:`1d`}},`script`:`if (size(s.fetch(key, 0, ts + 999999)) == 0) { s.put(key, 1, ts); forward(key, 0); }`"}));
        } else {
            const std::string window =
                kind < 5 ? ""
                         : ",`window`:{`grace`:`1d`," +
                               pick({"`type`:`tumbling`,`size`:`20s`", "`type`:`hopping`,`size`:`20s`,`advance`:`10s`",
                                     "`type`:`sliding`,`size`:`15s`", "`type`:`session`,`gap`:`8s`"}) +
                               "}";
            add(pick({"`op`:`count`", "`op`:`reduce`,`add`:`agg + value`", "`op`:`count`,`groupBy`:`value % 4`"}) +
                window);
            if (random_.oneIn(3))
                add("`op`:`aggregate`,`groupBy`:`value % 3`,`initial`:`0`,`add`:`agg + value`,`subtract`:`agg - value`");
            add("`op`:`toStream`");
        }
    }

    Random& random_;
    std::string nodes_;
    int count_ = 0;
};

std::vector<ScenarioLine> randomRecords(const Plan& plan, Random& random) {
    constexpr std::int64_t kRecords = 70;
    std::vector<ScenarioLine> lines;
    Millis now = kDefaultStartTime;
    for (std::int64_t i = 1; i <= kRecords; ++i) {
        now += static_cast<Millis>(random.below(3000));
        lines.push_back({.number = i,
                         .topic = plan.findTopic(random.oneIn(3) ? "b" : "a"),
                         .key = absl::StrCat("k", random.below(14)),
                         .value = absl::StrCat(i),
                         .timestamp = now - static_cast<Millis>(random.below(5000)),
                         .arrival = now});
    }
    return lines;
}

Status check(std::uint64_t seed) {
    Random random(seed);
    const std::string text = RandomPipeline(random).text();
    WEIR_ASSIGN(const auto plan,
                parsePipeline(text).and_then([](const Pipeline& pipeline) { return compilePlan(pipeline); }));
    const std::vector<ScenarioLine> records = randomRecords(*plan, random);
    Trial base;
    for (const ScenarioLine& record : records) base.lines.push_back(&record);
    Judge judge(plan);
    for (int run = 0; run < kRunsOfEachPipeline; ++run) {
        Trial trial = vary(base, judge, random, true);
        WEIR_ASSIGN(const std::optional<Difference> difference, judge.judge(trial));
        if (!difference) continue;
        trial.schedule = judge.record(trial);
        WEIR_ASSIGN(const std::vector<ScenarioLine> lines, judge.linesOf(trial));
        std::string scenario;
        for (const ScenarioLine& line : lines) appendScenarioLine(scenario, line, *plan);
        return fail("exactly-once is broken, at the key ", difference->key, difference->failure, "\n", text, "\n",
                    scenario);
    }
    return {};
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    const std::uint64_t first = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
    const std::uint64_t pipelines = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 200;
    for (std::uint64_t seed = first; seed < first + pipelines; ++seed) {
        if (const weir::Status status = weir::check(seed); !status) {
            std::puts(
                absl::StrCat("Seed ", seed, " fails; `test-chaos ", seed, " 1` replays it: ", status.error().message)
                    .c_str());
            return 1;
        }
    }
    std::puts(absl::StrCat(pipelines * weir::kRunsOfEachPipeline, " runs lost and repeated nothing.").c_str());
    return 0;
}
