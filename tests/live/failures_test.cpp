#include <absl/strings/str_replace.h>
#include <netinet/in.h>
#include <unistd.h>

#include <thread>

#include "core/live/capture.h"
#include "core/live/produce.h"
#include "core/live/run.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

constexpr std::string_view kDoubling = R"j({"weir": 1, "name": "doubling", "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "twice", "op": "mapValues", "from": "in", "value": "value.n * 2"},
    {"id": "out", "op": "to", "from": "twice", "topic": "$out"}]})j";

constexpr std::string_view kSpreading = R"j({"weir": 1, "name": "spreading", "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "spread", "op": "repartition", "from": "in", "partitions": 2},
    {"id": "out", "op": "to", "from": "spread", "topic": "$out"}]})j";

constexpr std::string_view kSecondIsFaulty = R"({"key": "a", "value": {"n": 1}}
{"key": "b", "value": {"m": 2}}
{"key": "c", "value": {"n": 3}}
)";

/// A loopback port that is held, and refuses connections.
class ClosedPort {
public:
    ClosedPort() {
        sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof(place);
        auto* generic = reinterpret_cast<sockaddr*>(&place);
        if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0) qFatal("No free port.");
        address = absl::StrCat("127.0.0.1:", ntohs(place.sin_port));
    }
    ~ClosedPort() { close(socket_); }

    std::string address;

private:
    int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

}  // namespace

class LiveFailuresTest : public QObject {
    Q_OBJECT

private slots:
    void aFailingRecordStopsTheRunAndIsNotPassedOver() {
        Rig rig(kDoubling);
        WEIR_VERIFY_EXIT(rig.produce(kSecondIsFaulty), 0);
        for (int attempt = 0; attempt < 2; ++attempt) {
            const Finished failed = rig.drain();
            WEIR_VERIFY_EXIT(failed, 1);
            WEIR_VERIFY_CONTAINS(failed.err, "twice");
            WEIR_VERIFY_CONTAINS(failed.err, "offset 1");
            QVERIFY(!keysAndValues(rig.records("$out")).contains("c="));
        }
        rig.overrides.emplace_back("weir.on.error", "skip");
        const Finished skipped = rig.drain();
        WEIR_VERIFY_EXIT(skipped, 0);
        WEIR_VERIFY_CONTAINS(skipped.err, "twice: 1 ");
        QCOMPARE(keysAndValues(rig.records("$out")), "a=2 c=6");
    }

    void aRecordThatTheBrokerRefusesEndsTheRun_data() { addGuarantees(); }
    void aRecordThatTheBrokerRefusesEndsTheRun() {
        QFETCH(const QString, guarantee);
        Rig rig(absl::StrReplaceAll(
            kDoubling, {{"\"nodes\"", R"("topics": {"$out": {"config": {"cleanup.policy": "compact"}}}, "nodes")"}}));
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        WEIR_VERIFY_EXIT(rig.produce(R"({"key": null, "value": {"n": 1}})"), 0);
        for (int attempt = 0; attempt < 2; ++attempt) {
            const Finished failed = rig.drain();
            WEIR_VERIFY_EXIT(failed, 1);
            WEIR_VERIFY_CONTAINS(failed.err, rig.named("Cannot write to topic '$out'"));
        }
    }

    void missingTopicsAreNamedWithTheRemedy() {
        const Rig rig(kDoubling);
        const Finished run = rig.drain();
        WEIR_VERIFY_EXIT(run, 1);
        for (const char* part : {"'$in'", "'$out'", "weir produce"}) WEIR_VERIFY_CONTAINS(run.err, rig.named(part));
        const Finished captured = rig.weir("capture");
        WEIR_VERIFY_EXIT(captured, 1);
        WEIR_VERIFY_CONTAINS(captured.err, rig.named("'$in' does not exist"));
    }

    void anInternalTopicOfAnotherWidthIsRefused() {
        const Rig rig(kSpreading);
        WEIR_VERIFY_EXIT(rig.produce(""), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        rig.write("pipeline.weir.json", absl::StrReplaceAll(kSpreading, {{"\"partitions\": 2", "\"partitions\": 3"}}));
        const Finished run = rig.drain();
        WEIR_VERIFY_EXIT(run, 1);
        WEIR_VERIFY_CONTAINS(run.err, rig.named("'$app-spread-repartition' has 2 partitions"));
    }

    void stateOfAnotherFormatIsRefused() {
        const Rig rig(kDoubling);
        WEIR_VERIFY_EXIT(rig.produce(""), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        rig.write(rig.named("state/$app/weir-format"), "999\n");
        const Finished run = rig.drain();
        WEIR_VERIFY_EXIT(run, 1);
        WEIR_VERIFY_CONTAINS(run.err, "another version of Weir");
    }

    void anAbsentBrokerGivesOneMessage() {
        const ClosedPort port;
        Rig rig(kDoubling);
        rig.bootstrap = port.address;
        const Finished run = rig.drain();
        WEIR_VERIFY_EXIT(run, 1);
        WEIR_VERIFY_CONTAINS(run.err, "Cannot reach Kafka at " + port.address);
        QCOMPARE(std::ranges::count(run.err, '\n'), 1);
    }

    void waitingForAnAbsentBrokerCanBeCancelled() {
        const ClosedPort port;
        Rig rig(kDoubling);
        rig.bootstrap = port.address;
        std::stop_source stop;
        LiveJob job = rig.job();
        job.stop = stop.get_token();
        const std::jthread canceller([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            stop.request_stop();
        });
        const auto report = runLive(job);
        WEIR_VERIFY_OK(report);
        QVERIFY(!report->plan);
        QCOMPARE(produce(job, {.text = std::string(kSecondIsFaulty)}).value().records, 0U);
        QCOMPARE(capture(job, {}).value(), 0U);
    }
};

WEIR_SUITE(LiveFailuresTest);

}  // namespace weir::test

#include "failures_test.moc"
