#include "simulator/explore/explorer.h"

#include <absl/strings/str_split.h>

#include "core/pipeline/test_spec.h"
#include "tests/simulator/runs.h"

namespace weir::test {

class ExplorerTest : public QObject {
    Q_OBJECT

    static std::filesystem::path folderOf(const std::string& sample) {
        return std::filesystem::path(WEIR_SOURCE_DIR) / "samples" / sample;
    }

    static std::shared_ptr<const Plan> planOfSample(const std::string& sample, Profile profile = Profile::Production) {
        return compilePlan(loadPipeline(folderOf(sample) / (sample + ".weir.json")).value(), {profile}).value();
    }

    static Exploration exploreSample(const std::string& sample, const std::string& scenario = "") {
        const auto plan = planOfSample(sample);
        const auto input =
            folderOf(sample) / (scenario.empty() ? readTestSpecs(plan->pipeline).value().at(0).input : scenario);
        return explore(plan, ScenarioReader::open(input, *plan).value().readAll().value()).value();
    }

    static std::vector<std::string> hazardsOf(const std::shared_ptr<const Plan>& plan, const Lines& scenario) {
        ScenarioReader reader = readerOf(*plan, scenario);
        const RunOutcome outcome = runScenario({plan}, reader, {}, [](const TopicRecord&) {}).value();
        std::vector<std::string> ids;
        ids.reserve(outcome.hazards.size());
        for (const Hazard& hazard : outcome.hazards) ids.push_back(hazard.id);
        return ids;
    }

private slots:
    void shrinksTheWrongDeduplicationToTwoRecords() {
        const Finding finding = exploreSample("distinct-wrong").finding.value();
        QCOMPARE(finding.records, 2U);
        QVERIFY(finding.conditions.empty());
        WEIR_VERIFY_CONTAINS(absl::StrJoin(finding.reasons, "\n"), "merged in the cache");
    }

    void findsEachFaultAndNoneInItsTwin_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"distinct", "rekey-count", "partitioners", "join-order", "older-reading",
                                 "doubled-sum", "lost-id", "idle-window"})
            QTest::newRow(name) << name;
    }

    void findsEachFaultAndNoneInItsTwin() {
        QFETCH(const QString, name);
        const std::string wrong = name.toStdString() + "-wrong";
        const Exploration exploration = exploreSample(wrong);
        QVERIFY(exploration.finding);
        const Lines saved = absl::StrSplit(exploration.finding->scenario, '\n');
        QVERIFY(outcomeOf(planOfSample(wrong), saved) !=
                outcomeOf(planOfSample(wrong, Profile::TestDriver), saved, {.choices = {.productionClock = true}}));
        const Exploration twin = exploreSample(name.toStdString() + "-right");
        QVERIFY2(!twin.finding, twin.finding ? (twin.finding->difference + twin.finding->scenario).c_str() : "");
    }

    void retentionAndDelayAloneAreNoFinding() {
        QVERIFY(exploreSample("expiring-changelog-wrong", "new-disk.jsonl").finding);
        QVERIFY(!exploreSample("expiring-changelog-right", "new-disk.jsonl").finding);
        const auto batching = planOf(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`p`,`op`:`process`,`from`:`in`,`stores`:{`s`:{`type`:`keyValue`}},`script`:`s.put(key, value);`,"
            "`punctuate`:[{`every`:`1m`,`time`:`wallClock`,`script`:`for (e in s.all()) { forward(e.key, e.value); s.delete(e.key); }`}]},"
            "{`id`:`out`,`op`:`to`,`from`:`p`,`topic`:`out`}");
        QVERIFY(
            !explore(batching, readerOf(*batching, {record("a", 1), action("advance", ",`by`:`2m`")}).readAll().value())
                 .value()
                 .finding);
    }

    void anEmptiedGroupOrARepeatUnderAtLeastOnceIsNoFinding() {
        const auto regroup = planOf(
            "{`id`:`t`,`op`:`table`,`topic`:`in`},{`id`:`n`,`op`:`count`,`from`:`t`,`groupBy`:`value`},{`id`:`m`,`op`:`mapValues`,`from`:`n`,`value`:`value + 1`},"
            "{`id`:`s`,`op`:`toStream`,`from`:`m`},{`id`:`out`,`op`:`to`,`from`:`s`,`topic`:`out`}");
        const auto copy = planOf(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`out`,`op`:`to`,`from`:`in`,`topic`:`out`}", atLeastOnce());
        for (const auto& plan : {regroup, copy}) {
            QVERIFY(!explore(plan,
                             readerOf(*plan, {record("a", 1), record("a", 2), record("b", 3), record("b", 2)})
                                 .readAll()
                                 .value(),
                             {.runs = 300})
                         .value()
                         .finding);
        }
    }

    void aRunShowsSkewOddTimesAndGrowth() {
        const auto plan = planOf(kSum, {}, "`in`:{`partitions`:4}");
        const auto records = [](int keys, Millis start, Millis step) {
            Lines lines;
            for (int i = 0; i < 2000; ++i)
                lines.push_back(record(absl::StrCat("k", i % keys), 1, absl::StrCat(",`ts`:", start + i * step)));
            return lines;
        };
        QCOMPARE(hazardsOf(plan, records(100, kDefaultStartTime, 1)), Lines{});
        QCOMPARE(hazardsOf(plan, records(1, kDefaultStartTime, 1)), Lines{"skew"});
        QCOMPARE(hazardsOf(plan, records(100, kDefaultStartTime / 1000, 1)), Lines{"odd-timestamps"});
        QCOMPARE(hazardsOf(plan, {record("a", 1, ",`ts`:`2031-01-01`,`at`:`2024-01-01`")}), Lines{"odd-timestamps"});
        QCOMPARE(hazardsOf(plan, records(2000, kDefaultStartTime, 1)), Lines{"state-size"});
    }
};

WEIR_SUITE(ExplorerTest);

}  // namespace weir::test

#include "explorer_test.moc"
