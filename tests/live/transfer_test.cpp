#include <algorithm>

#include "core/live/capture.h"
#include "core/live/produce.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

constexpr std::string_view kCopying = R"j({"weir": 1, "name": "copying",
  "topics": {"$in": {"partitions": 3, "value": "string"}, "$out": {"partitions": 3, "value": "string"}},
  "nodes": [
    {"id": "in", "op": "stream", "topic": "$in"},
    {"id": "out", "op": "to", "from": "in", "topic": "$out"}]})j";

constexpr std::string_view kOddRecords = R"({"partition": 2, "key": "a", "value": "plain", "ts": 1000}
{"partition": 0, "key": null, "value": "no key", "ts": 2000}
{"partition": 1, "key": "", "value": "", "ts": 3000}
{"partition": 2, "key": "b", "value": null, "ts": 4000}
{"partition": 0, "key": "c", "value": "gr\u00fc\u00df", "ts": 5000, "headers": {"trace": "t-1", "empty": "", "none": null}}
)";

std::vector<std::string> fieldsOf(const std::vector<Json>& records, const std::vector<const char*>& names) {
    std::vector<std::string> lines;
    for (const Json& record : records) {
        Json::Array fields;
        for (const char* name : names) fields.push_back(record[name]);
        lines.push_back(Json(fields).text());
    }
    return lines;
}

}  // namespace

class TransferTest : public QObject {
    Q_OBJECT

private slots:
    void nullsEmptiesAndHeadersSurviveProduceRunAndCapture() {
        const Rig rig(kCopying);
        const Finished produced = rig.produce(absl::StrCat(kOddRecords, R"({"do": "advance", "by": "1s"})"));
        WEIR_VERIFY_EXIT(produced, 0);
        WEIR_VERIFY_CONTAINS(produced.err, "5 records");
        WEIR_VERIFY_CONTAINS(produced.err, "1 action");
        const Finished captured = rig.weir("capture");
        WEIR_VERIFY_EXIT(captured, 0);
        std::vector names{"ts", "key", "value", "headers", "partition"};
        QCOMPARE(fieldsOf(parseLines(captured.out), names), fieldsOf(parseLines(kOddRecords), names));

        WEIR_VERIFY_EXIT(rig.drain(), 0);
        names.pop_back();
        auto copied = fieldsOf(rig.records("$out"), names);
        std::ranges::sort(copied);
        QCOMPARE(copied, fieldsOf(parseLines(kOddRecords), names));

        WEIR_VERIFY_EXIT(rig.produce(captured.out), 0);
        QCOMPARE(rig.records("$in").size(), 10U);
    }

    void theEpochDoesNotBecomeTheWallClock() {
        const Rig rig(kCopying);
        const Finished produced = rig.produce(R"({"key": "a", "value": "x", "ts": 0})");
        WEIR_VERIFY_CONTAINS(produced.err, "Timestamp 0 is written as 1");
        QCOMPARE(fieldsOf(rig.records("$in"), {"ts"}), std::vector<std::string>{"[1]"});
    }

    void aFaultyLineSendsNothing() {
        const Rig rig(kCopying);
        WEIR_VERIFY_EXIT(rig.produce(""), 0);
        const Finished produced = rig.produce(absl::StrCat(kOddRecords, "{\"key\": \n"));
        WEIR_VERIFY_EXIT(produced, 2);
        WEIR_VERIFY_CONTAINS(produced.err, "input.jsonl: line 6");
        QVERIFY(rig.records("$in").empty());
    }

    void followingSeesWhatComesLater_data() {
        QTest::addColumn<bool>("fromEnd");
        QTest::addColumn<bool>("topicExists");
        QTest::addColumn<QString>("expected");
        QTest::newRow("from the start") << false << true << "early late ";
        QTest::newRow("from the end") << true << true << "late ";
        QTest::newRow("a topic that is made later") << true << false << "late ";
    }
    void followingSeesWhatComesLater() {
        QFETCH(const bool, fromEnd);
        QFETCH(const bool, topicExists);
        QFETCH(const QString, expected);
        const Rig rig(kCopying);
        const auto send = [&](std::string_view value) {
            WEIR_VERIFY_OK(produce(rig.job(), {.text = absl::StrCat("{\"key\": \"a\", \"value\": \"", value, "\"}")}));
        };
        if (topicExists) send("early");
        std::stop_source stop;
        LiveJob job = rig.job();
        job.stop = stop.get_token();
        std::string seen;
        const QDeadlineTimer deadline(kLiveTimeoutMs);
        WEIR_VERIFY_OK(capture(
            job, {
                     .range = fromEnd ? CaptureOptions::Range::FollowFromEnd : CaptureOptions::Range::FollowFromStart,
                     .onStarted = [&] { send("late"); },
                     .onRecord = [&](const TopicRecord& found) { absl::StrAppend(&seen, *found.record.value, " "); },
                     .onIdle =
                         [&] {
                             if (seen.contains("late") || deadline.hasExpired()) stop.request_stop();
                         },
                 }));
        QCOMPARE(seen, expected.toStdString());
    }
};

WEIR_SUITE(TransferTest);

}  // namespace weir::test

#include "transfer_test.moc"
