#include <QTemporaryDir>

#include "core/base/files.h"
#include "tests/simulator/runs.h"

namespace weir::test {

class ClusterTest : public QObject {
    Q_OBJECT

private slots:
    void aCrashInsideACommitRepeatsOnlyUnderAtLeastOnce() {
        for (const auto& [stage, repeated] :
             {std::pair{"changelog", "a=10"}, {"output", "a=5 a=10"}, {"offsets", "a=5"}}) {
            const Lines scenario{record("a", 5), action("crash", absl::StrCat(",`instance`:0,`after`:`", stage, "`")),
                                 action("commit")};
            QCOMPARE(outcomeOf(planOf(kSum, atLeastOnce()), scenario), repeated);
            QCOMPARE(outcomeOf(planOf(kSum), scenario), "a=5");
        }
    }

    void aCommitWithAnUnknownOutcomeCountsOnce() {
        for (const char* applied : {"true", "false"}) {
            const Lines scenario{record("a", 5), action("failCommit", absl::StrCat(",`applied`:", applied)),
                                 action("commit"), action("commit"), record("a", 1)};
            QCOMPARE(outcomeOf(planOf(kSum), scenario), "a=5 a=6");
        }
    }

    void aCrashedInstanceStaysDownUntilItStarts() {
        const Lines scenario{record("a", 1),
                             action("commit"),
                             action("crash", ",`disk`:`lost`"),
                             record("a", 2),
                             action("commit"),
                             action("expect", ",`records`:[{`key`:`a`,`value`:1}]"),
                             action("start"),
                             action("expect", ",`store`:`sum`,`rows`:{`a`:3}")};
        QCOMPARE(outcomeOf(planOf(kSum), scenario), "a=1 a=3");
    }

    void instancesShareTasksAndHandThemOver() {
        const auto plan = planOf(kSum, {}, "`in`:{`partitions`:12}");
        const auto lines = readerOf(*plan, {action("setup", ",`instances`:2"), action("start", ",`instance`:2"),
                                            action("stop", ",`instance`:0")})
                               .readAll()
                               .value();
        Simulation simulation(plan, lines);
        std::vector<std::size_t> tasks;
        for (const ScenarioLine& line : lines) {
            WEIR_VERIFY_OK(simulation.apply(line));
            for (const int id : simulation.fleet().running())
                tasks.push_back(simulation.fleet().instances.at(id).worker->status().tasks);
        }
        QCOMPARE(tasks, (std::vector<std::size_t>{6, 6, 4, 4, 4, 6, 6}));
    }

    void anExpiringChangelogLosesStateAndACompactedOneKeepsIt() {
        const Lines scenario{record("a", 1),  action("commit"),
                             record("a", 2),  action("advance", ",`by`:`8d`"),
                             action("clean"), action("crash", ",`disk`:`lost`"),
                             record("a", 10)};
        QCOMPARE(outcomeOf(planOf(kSum), scenario), "a=1 a=3 a=13");
        QCOMPARE(
            outcomeOf(planOf(kSum, {}, "`sum-changelog`:{`config`:{`cleanup.policy`:`compact,delete`}}"), scenario),
            "a=1 a=3 a=10");
    }

    void inputThatRetentionHasPassedStopsTheRun() {
        const Lines scenario{record("a", 1), action("stop"), record("a", 2), action("advance", ",`by`:`8d`"),
                             action("clean")};
        WEIR_VERIFY_CONTAINS(outcomeOf(planOf(kSum), scenario), "deleted before they were processed");
    }

    void aResetStartsFromTheBeginning() {
        QCOMPARE(outcomeOf(planOf(kSum), {record("a", 1), action("commit"), record("a", 2), action("reset")}),
                 "a=1 a=3 a=3");
    }

    void aResetSparesOtherApplications() {
        const auto as = [](const char* id) {
            return action("start", absl::StrCat(",`set`:{`application.id`:`", id, "`}"));
        };
        QCOMPARE(outcomeOf(planOf(kSum),
                           {as("app-2"), record("a", 1), as("app"), action("reset"), as("app-2"), record("a", 1)}),
                 "a=1 a=1 a=1 a=2");
    }

    void anUpgradeLeavesEarlierOutputInItsOwnFormat() {
        const QTemporaryDir folder;
        const std::string next = folder.filePath("next.weir.json").toStdString();
        const auto counting = [](const char* format) {
            return planOf(absl::StrReplaceAll(kSum, {{"`reduce`", "`count`"}, {",`add`:`agg + value`", ""}}), {},
                          absl::StrCat("`out`:{`value`:`", format, "`}"));
        };
        WEIR_VERIFY_OK(writeFileAtomically(next, formatPipeline(counting("string")->pipeline)));
        QCOMPARE(outcomeOf(counting("long"),
                           {record("a", 0), action("start", ",`pipeline`:`" + next + "`"), record("a", 0)}),
                 "a=1 a=2");
    }

    void aRestartTakesNewSettings() {
        const Lines scenario{record("a", 1), record("a", 1), action("start", ",`set`:{`statestore.cache.max.bytes`:0}"),
                             record("a", 1), record("a", 1)};
        QCOMPARE(outcomeOf(planOf(kSum), scenario), "a=2 a=3 a=4");
    }

    void morePartitionsSuitAStatelessPipelineOnly() {
        const Lines scenario{record("a", 1), action("topic", ",`name`:`in`,`partitions`:3"),
                             record("b", 2, ",`partition`:2")};
        QCOMPARE(
            outcomeOf(planOf("{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`out`,`op`:`to`,`from`:`in`,`topic`:`out`}"),
                      scenario),
            "a=1 b=2");
        WEIR_VERIFY_CONTAINS(outcomeOf(planOf(kSum), scenario),
                             "'app-sum-changelog' has 1 partition, and the pipeline now needs 3");
        QCOMPARE(outcomeOf(planOf(kSum),
                           {scenario[0], action("stop"), action("reset"), scenario[1], action("start"), scenario[2]}),
                 "a=1 a=1 b=2");
    }

    void aRestartDoesNotReopenAClosedWindow() {
        const auto plan = planOf(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`n`,`op`:`count`,`from`:`in`,`window`:{`type`:`tumbling`,`size`:10,`grace`:0,`retention`:1000}},"
            "{`id`:`s`,`op`:`toStream`,`from`:`n`},{`id`:`out`,`op`:`to`,`from`:`s`,`topic`:`out`}");
        QCOMPARE(outcomeOf(plan, {record("a", 0, ",`ts`:25"), action("start"), record("b", 0, ",`ts`:5")}), "a=1");
    }

    void expectationsFailWithTheirLine() {
        const auto plan = planOf(kSum);
        WEIR_VERIFY_CONTAINS(outcomeOf(plan, {record("a", 1), action("expect", ",`records`:[{`key`:`a`}]")}),
                             "at line 2: the output is not as expected");
        WEIR_VERIFY_CONTAINS(outcomeOf(plan, {record("a", 1), action("expect", ",`store`:`sum`,`rows`:[]")}),
                             "at line 2: the rows of 'sum' are not");
        WEIR_VERIFY_CONTAINS(outcomeOf(plan, {record("a", 1), action("expect", ",`error`:`x`")}), "has not failed");
        QCOMPARE(outcomeOf(plan, {record("a", 1), "{`key`:`a`,`value`:[]}", action("expect", ",`error`:`node 'sum'`")}),
                 "");
        WEIR_VERIFY_CONTAINS(outcomeOf(plan, {record("a", 1), "{`key`:`a`,`value`:[]}", action("commit")}),
                             "at line 2: node 'sum'");
    }

    void oneSeedGivesOneRun() {
        const auto plan = planOf(kSum, {{"statestore.cache.max.bytes", "0"}}, "`in`:{`partitions`:6}");
        Lines scenario;
        for (int i = 0; i < 60; ++i) scenario.push_back(record(absl::StrCat("k", i % 9), i));
        const auto run = [&](std::uint64_t seed) { return outcomeOf(plan, scenario, {.choices = {seed, 3}}); };
        QCOMPARE(run(7), run(7));
        QVERIFY(run(7) != run(8));
    }

    void anEndlessLoopIsRefused() {
        const auto plan = planOf(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`out`,`op`:`to`,`from`:`in`,`topic`:`in`}", atLeastOnce());
        ScenarioReader reader = readerOf(*plan, {record("a", 1)});
        WEIR_VERIFY_CONTAINS(runScenario({plan}, reader, {}, [](const TopicRecord&) {}).value().failure,
                             "round a loop");
    }
};

WEIR_SUITE(ClusterTest);

}  // namespace weir::test

#include "cluster_test.moc"
