#include "simulator/playback.h"

#include "tests/simulator/runs.h"

namespace weir::test {

class PlaybackTest : public QObject {
    Q_OBJECT

private slots:
    void anySeekGivesTheStateThatSteppingForwardGave() {
        const auto plan = planOf(kSum, {{"statestore.cache.max.bytes", "400"}, {"weir.store.memory.max.bytes", "2000"}},
                                 "`in`:{`partitions`:3}");
        Random random(1);
        Lines scenario{action("setup", ",`seed`:5,`instances`:2")};
        for (int i = 0; i < 900; ++i) {
            scenario.push_back(random.oneIn(50) ? action(random.oneIn(2) ? "crash" : "start", ",`instance`:1")
                                                : record(absl::StrCat("k", random.below(30)), i,
                                                         absl::StrCat(",`ts`:", 1000 + 70 * i)));
        }
        Playback playback(plan, readerOf(*plan, scenario).readAll().value());
        std::vector<RunView> views{playback.view(50)};
        while (!playback.finished()) {
            playback.seek(playback.position() + 1);
            views.push_back(playback.view(50));
        }
        QCOMPARE(views.back().failure, "");
        for (int i = 0; i < 60; ++i) {
            const RunView& expected = views[random.below(views.size())];
            playback.seek(expected.position);
            const RunView view = playback.view(50);
            QVERIFY(view.cache == expected.cache && view.stores == expected.stores && view.outputs == expected.outputs);
            QVERIFY(view.partitions == expected.partitions && view.tasks == expected.tasks);
            QCOMPARE(view.moment.title, expected.moment.title);
            QCOMPARE(view.moment.trace.size(), expected.moment.trace.size());
        }
    }

    void showsTheCacheAboveTheStoreAndTheChangelogBelow() {
        const auto plan = planOf(kSum);
        Playback playback(plan, readerOf(*plan, {record("a", 1), action("commit"), record("a", 2)}).readAll().value());
        playback.seek(3);
        const RunView view = playback.view(10);
        QCOMPARE(view.cache.at(0).value, "3");
        QVERIFY(view.cache.at(0).waiting);
        QCOMPARE(view.stores.at(0).value, "1");
        QCOMPARE(playback.records("app-sum-changelog", 0, 10).size(), 1U);
        QCOMPARE(view.partitions.at(0).position, 2);
        QCOMPARE(view.partitions.at(0).committed, 1);
    }

    void expiredWindowsLeaveMemoryAndDisk() {
        const auto plan = planOf(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`n`,`op`:`count`,`from`:`in`,`emit`:`close`,`window`:{`type`:`tumbling`,`size`:`1s`,`grace`:0}}");
        Lines scenario;
        for (int second = 1; second <= 5000; ++second)
            scenario.push_back(record("a", 0, absl::StrCat(",`ts`:", second * 1000)));
        const auto check = [](Simulation& simulation) {
            const Fleet::Instance& instance = simulation.fleet().instances.at(0);
            QCOMPARE_GT(instance.disk.size(), 0U);
            QCOMPARE_LT(instance.disk.size(), 400U);
            QCOMPARE_LT(instance.worker->summarize(nullptr).at(0).stores.at(0).memoryBytes, 100'000);
        };
        QCOMPARE(outcomeOf(plan, scenario, {.onEnd = check}), "");
    }
};

WEIR_SUITE(PlaybackTest);

}  // namespace weir::test

#include "playback_test.moc"
