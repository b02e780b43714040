#include <csignal>
#include <filesystem>
#include <map>

#include "core/live/run.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

constexpr int kKeys = 20;

/// Without a cache, each key's counts come out as 1, 2, 3 and so on, unless a record is lost or doubled.
constexpr std::string_view kCounting = R"j({"weir": 1, "name": "counting",
  "config": {"statestore.cache.max.bytes": 0},
  "topics": {"$in": {"partitions": 4, "value": "string"}, "$out": {"partitions": 2}},
  "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "total", "op": "count", "from": "in", "groupBy": "value"},
    {"id": "updates", "op": "toStream", "from": "total"},
    {"id": "out", "op": "to", "from": "updates", "topic": "$out"}]})j";

constexpr std::string_view kEchoAndCount = R"j({"weir": 1, "name": "echo",
  "config": {"processing.guarantee": "at_least_once", "commit.interval.ms": "1h"},
  "topics": {"$in": {"value": "string"}, "$out": {"value": "long"}},
  "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "total", "op": "count", "from": "in"},
    {"id": "updates", "op": "toStream", "from": "total"},
    {"id": "out", "op": "to", "from": "updates", "topic": "$out"},
    {"id": "echo", "op": "to", "from": "in", "topic": "$echo"}]})j";

std::string everyKey(int times) {
    std::string lines;
    for (int i = 0; i < times * kKeys; ++i) {
        lines +=
            Json(Json::Object{{"key", absl::StrCat("r", i)}, {"value", absl::StrCat("k", i % kKeys)}}).dump() + "\n";
    }
    return lines;
}

/// "20 keys counted to 7", or the first count that is out of turn.
std::string judgeCounts(const Rig& rig) {
    std::map<std::string, int> counts;
    for (const Json& record : rig.records("$out")) {
        const int expected = ++counts[record["key"].text()];
        if (record["value"].text() != absl::StrCat(expected))
            return absl::StrCat("expected ", expected, ": ", record.text());
    }
    const int first = counts.empty() ? 0 : counts.begin()->second;
    const auto alike = std::ranges::count_if(counts, [&](const auto& entry) { return entry.second == first; });
    return absl::StrCat(alike, " keys counted to ", first);
}

std::string countedTo(int count) { return absl::StrCat(kKeys, " keys counted to ", count); }

bool eventually(const std::function<bool()>& holds) {
    return QTest::qWaitFor([&] { return holds() || (QTest::qWait(100), false); }, kLiveTimeoutMs);
}

}  // namespace

class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    void stateSurvivesRestartsAndALostDisk_data() { addGuarantees(); }
    void stateSurvivesRestartsAndALostDisk() {
        QFETCH(const QString, guarantee);
        Rig rig(kCounting);
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        std::vector<std::uint64_t> restored;
        for (int run = 0; run < 3; ++run) {
            if (run == 2) std::filesystem::remove_all(rig.path("state"));
            WEIR_VERIFY_EXIT(rig.produce(everyKey(5)), 0);
            const auto report = runLive(rig.job(), {.untilDrained = true});
            WEIR_VERIFY_OK(report);
            QVERIFY(report->drained);
            restored.push_back(report->tally.restored);
        }
        QCOMPARE(judgeCounts(rig), countedTo(15));
        QCOMPARE(restored, (std::vector<std::uint64_t>{0, 0, 10 * kKeys}));
    }

    void killingItLosesAndDoublesNothing() {
        Rig rig(kCounting);
        rig.overrides.append_range(Overrides{{"commit.interval.ms", "300"},
                                             {"producer.linger.ms", "1"},
                                             {"session.timeout.ms", "2000"},
                                             {"transaction.timeout.ms", "3000"}});
        WEIR_VERIFY_EXIT(rig.produce(""), 0);
        const auto feeder = rig.start("produce", {"--input", "-"});
        int fed = 0;
        const auto feedFor = [&](int millis) {
            for (int waited = 0; waited < millis; waited += 10, ++fed) {
                feeder->write(everyKey(1).c_str());
                QTest::qWait(10);
            }
        };
        for (int round = 0; round < 4; ++round) {
            if (round == 2) std::filesystem::remove_all(rig.path("state"));
            const std::size_t before = rig.records("$out").size();
            const auto run = rig.start("run");
            QVERIFY(eventually([&] { return feedFor(100), rig.records("$out").size() > before; }));
            feedFor(250 + 70 * round);  // So that the kills fall at different points of a transaction.
            run->kill();
            run->waitForFinished();
        }
        WEIR_VERIFY_EXIT(finish(*feeder), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(judgeCounts(rig), countedTo(fed));
    }

    void aFreezePastItsTimeoutsDoublesNothing() {
        Rig rig(kCounting);
        rig.overrides.append_range(Overrides{{"commit.interval.ms", "500"},
                                             {"producer.linger.ms", "1"},
                                             {"session.timeout.ms", "2000"},
                                             {"transaction.timeout.ms", "2000"}});
        WEIR_VERIFY_EXIT(rig.produce(everyKey(1)), 0);
        const auto frozen = rig.start("run");
        QVERIFY(eventually([&] { return judgeCounts(rig) == countedTo(1); }));
        WEIR_VERIFY_EXIT(rig.produce(everyKey(100)), 0);
        const auto process = static_cast<pid_t>(frozen->processId());
        QCOMPARE(kill(process, SIGSTOP), 0);
        rig.overrides.emplace_back("state.dir", rig.path("another-instance"));
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(kill(process, SIGCONT), 0);
        WEIR_VERIFY_EXIT(rig.produce(everyKey(1)), 0);
        QVERIFY(eventually([&] { return judgeCounts(rig) == countedTo(102); }));
        frozen->terminate();
        const Finished stopped = finish(*frozen);
        WEIR_VERIFY_EXIT(stopped, 0);
        WEIR_VERIFY_CONTAINS(stopped.err, "going back to the last commit");
    }

    void sigtermCommitsAndHandsOver() {
        Rig rig(kEchoAndCount);
        const std::string twice = "{\"key\": \"a\", \"value\": \"x\"}\n{\"key\": \"a\", \"value\": \"y\"}\n";
        WEIR_VERIFY_EXIT(rig.produce(twice), 0);
        const auto run = rig.start("run");
        QVERIFY(eventually([&] { return rig.records("$echo").size() == 2; }));
        QCOMPARE(keysAndValues(rig.records("$out")), "");

        const Finished second = rig.drain();
        QCOMPARE(second.status, 1);
        WEIR_VERIFY_CONTAINS(second.err, "Another run is using");

        run->terminate();
        const Finished stopped = finish(*run);
        WEIR_VERIFY_EXIT(stopped, 0);
        WEIR_VERIFY_CONTAINS(stopped.err, "merged in the cache");
        QCOMPARE(keysAndValues(rig.records("$out")), "a=2");

        rig.overrides.emplace_back("state.dir", rig.path("another-instance"));
        WEIR_VERIFY_EXIT(rig.produce(twice), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(keysAndValues(rig.records("$out")), "a=2 a=4");
        QCOMPARE(keysAndValues(rig.records("$echo")), "a=x a=y a=x a=y");
    }

    void drainingWaitsForTheWholeGroup() {
        Rig rig(kCounting);
        WEIR_VERIFY_EXIT(rig.produce(everyKey(5)), 0);
        const auto first = rig.start("run");
        QVERIFY(eventually([&] { return !rig.records("$out").empty(); }));
        rig.overrides.emplace_back("state.dir", rig.path("another-instance"));
        WEIR_VERIFY_EXIT(rig.produce(everyKey(500)), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(judgeCounts(rig), countedTo(505));

        WEIR_VERIFY_EXIT(rig.produce(everyKey(5)), 0);
        QVERIFY(eventually([&] { return judgeCounts(rig) == countedTo(510); }));
        first->terminate();
        WEIR_VERIFY_EXIT(finish(*first), 0);
    }
};

WEIR_SUITE(RecoveryTest);

}  // namespace weir::test

#include "recovery_test.moc"
