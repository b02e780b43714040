#include "core/live/drain.h"

#include "core/analysis/compile.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

constexpr std::string_view kThroughTopic = R"j({"weir": 1, "name": "through",
  "topics": {"$in": {"partitions": 2}, "$names": {"partitions": 3}},
  "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "park", "op": "to", "from": "in", "topic": "$middle"},
    {"id": "middle", "op": "stream", "topic": "$middle"},
    {"id": "names", "op": "globalTable", "topic": "$names"},
    {"id": "named", "op": "join", "from": ["middle", "names"], "type": "inner", "on": "key", "value": "right"},
    {"id": "out", "op": "to", "from": "named", "topic": "$out"}]})j";

constexpr std::string_view kCountdown = R"j({"weir": 1, "name": "countdown", "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "left", "op": "filter", "from": "in", "where": "value > 0"},
    {"id": "less", "op": "mapValues", "from": "left", "value": "value - 1"},
    {"id": "again", "op": "to", "from": "less", "topic": "$in"}]})j";

constexpr std::string_view kNamedInput = R"j({"topic": "$names", "key": "a", "value": "Ada"}
{"topic": "$in", "key": "a", "value": 1})j";

}  // namespace

class DrainTest : public QObject {
    Q_OBJECT

private slots:
    void inputThatKeepsComingDoesNotKeepItAlive_data() { addGuarantees(); }
    void inputThatKeepsComingDoesNotKeepItAlive() {
        QFETCH(const QString, guarantee);
        Rig rig(kThroughTopic);
        rig.overrides.append_range(
            Overrides{{"processing.guarantee", guarantee.toStdString()}, {"producer.linger.ms", "0"}});
        QCOMPARE(chainDepth(*must(compilePlan(rig.job().pipeline))), 1);
        WEIR_VERIFY_EXIT(rig.produce(kNamedInput), 0);
        const auto feeder = rig.start("produce", {"--input", "-"});
        const std::string stranger = rig.named("{\"topic\": \"$in\", \"key\": \"unknown\", \"value\": 2}\n");
        const auto feedUntil = [&](auto holds) {
            return QTest::qWaitFor([&] { return feeder->write(stranger.c_str()), holds(); }, kLiveTimeoutMs);
        };
        QVERIFY(feedUntil([&] { return rig.records("$in").size() > 1; }));
        const auto run = rig.start("run", {"--until-drained"});
        QVERIFY(feedUntil([&] { return run->state() == QProcess::NotRunning; }));
        WEIR_VERIFY_EXIT(finish(*run), 0);
        WEIR_VERIFY_EXIT(finish(*feeder), 0);
        QVERIFY(rig.records("$middle").size() > 1);
        QCOMPARE(keysAndValues(rig.records("$out")), "a=Ada");
    }

    void aCycleRunsUntilItAddsNothing_data() { addGuarantees(); }
    void aCycleRunsUntilItAddsNothing() {
        QFETCH(const QString, guarantee);
        Rig rig(kCountdown);
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        QCOMPARE(chainDepth(*must(compilePlan(rig.job().pipeline))), std::nullopt);
        WEIR_VERIFY_EXIT(rig.produce("{\"key\": \"n\", \"value\": 5}"), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(keysAndValues(rig.records("$in")), "n=5 n=4 n=3 n=2 n=1 n=0");
    }

    void startingAtTheLatestOffsetIsDrainedAtOnce() {
        Rig rig(kCountdown);
        rig.overrides.emplace_back("auto.offset.reset", "latest");
        WEIR_VERIFY_EXIT(rig.produce("{\"key\": \"n\", \"value\": 5}"), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(keysAndValues(rig.records("$in")), "n=5");
    }
};

WEIR_SUITE(DrainTest);

}  // namespace weir::test

#include "drain_test.moc"
