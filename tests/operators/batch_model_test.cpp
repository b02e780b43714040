#include <absl/strings/str_join.h>

#include "tests/operators/random_tables.h"
#include "tests/support/suite.h"

namespace weir::test {

class BatchModelTest : public QObject {
    Q_OBJECT

    static Overrides randomSettings(std::mt19937_64& random) {
        const auto oneOf = [&](std::vector<const char*> values) { return values[random() % values.size()]; };
        return {{"processing.guarantee", oneOf({"at_least_once", "exactly_once_v2"})},
                {"commit.interval.ms", oneOf({"1", "20", "100", "30000"})},
                {"statestore.cache.max.bytes", oneOf({"0", "1", "130", "250", "400", "1000", "10485760"})},
                {"weir.store.memory.max.bytes", oneOf({"0", "2000", "100000000", "100000000"})}};
    }

    static std::map<std::string, Rows> finalTables(const Simulated& run) {
        std::map<std::string, Rows> tables;
        for (const RecordText& record : run.records) {
            std::string key = record.key.substr(1, record.key.size() - 2);
            if (record.window) absl::StrAppend(&key, "@", record.window->start, "-", record.window->end);
            if (record.value == "null") {
                tables[record.topic].erase(key);
            } else {
                tables[record.topic][key] = std::stoll(record.value);
            }
        }
        return tables;
    }

    static std::string shown(const Rows& rows) { return absl::StrJoin(rows, " ", absl::PairFormatter("=")); }

    static void check(const RandomTables& made, std::mt19937_64& random, int seed) {
        const PipelineParts pipeline = made.pipeline(static_cast<int>(1 + random() % 3));
        const Overrides settings = randomSettings(random);
        const std::uint64_t schedule = random() % 3;
        const auto plan = pipeline.plan(settings);
        WEIR_VERIFY_OK(plan);
        const Result<Simulated> run = simulate(*plan, made.scenario(), schedule);
        WEIR_VERIFY_OK(run);
        std::map<std::string, Rows> tables = finalTables(*run);
        for (const auto& [topic, rows] : made.expected()) {
            if (run->failure.empty() && tables[topic] == rows) continue;
            qInfo("%s", pipeline.text().c_str());
            qInfo("%s", made.scenario().c_str());
            QFAIL(absl::StrCat("seed ", seed, ", with --seed ", schedule, " --set ",
                               absl::StrJoin(settings, " --set ", absl::PairFormatter("=")), ": ", topic, " is {",
                               shown(tables[topic]), "} and should be {", shown(rows), "}. ", run->failure)
                      .c_str());
        }
    }

private slots:
    /// WEIR_SEEDS asks for a longer search.
    void finalTablesDoNotDependOnSettings() {
        const int seeds = std::max(qEnvironmentVariableIntValue("WEIR_SEEDS"), 600);
        for (int seed = 1; seed <= seeds && !QTest::currentTestFailed(); ++seed) {
            const RandomTables made(seed);
            std::mt19937_64 random(~seed);
            for (int run = 0; run < 4 && !QTest::currentTestFailed(); ++run) check(made, random, seed);
        }
    }
};

WEIR_SUITE(BatchModelTest);

}  // namespace weir::test

#include "batch_model_test.moc"
