#include <absl/strings/str_replace.h>

#include <map>
#include <random>

#include "core/base/files.h"
#include "core/live/link.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

constexpr std::string_view kRevenue = R"j({"weir": 1, "name": "revenue",
  "topics": {"$orders": {"partitions": 3}, "$customers": {"partitions": 2}, "$out": {"partitions": 2}},
  "nodes": [
    {"id": "orders", "op": "stream", "topic": "$orders"},
    {"id": "customers", "op": "table", "topic": "$customers"},
    {"id": "byCustomer", "op": "selectKey", "from": "orders", "key": "value.customer"},
    {"id": "located", "op": "join", "from": ["byCustomer", "customers"], "type": "inner",
     "value": "{'country': right.country, 'amount': left.amount}"},
    {"id": "total", "op": "aggregate", "from": "located", "groupBy": "value.country",
     "window": {"type": "tumbling", "size": "1m", "grace": "1h"}, "initial": "0", "add": "agg + value.amount"},
    {"id": "updates", "op": "toStream", "from": "total"},
    {"id": "out", "op": "to", "from": "updates", "topic": "$out"}]})j";

std::string revenueInput() {
    constexpr Millis kStart = 1'704'067'200'000;
    std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a test must be repeatable.
    std::string lines;
    const auto add = [&](const char* topic, const std::string& key, const Json::Object& value, Millis time) {
        lines += Json(Json::Object{{"topic", topic}, {"key", key}, {"value", value}, {"ts", time}}).dump() + "\n";
    };
    for (int customer = 0; customer < 40; ++customer) {
        add("$customers", absl::StrCat("c", customer), {{"country", absl::StrCat("land", customer % 7)}}, kStart);
    }
    for (Millis order = 1; order <= 3'000; ++order) {
        const Json::Object value{{"customer", absl::StrCat("c", random() % 45)},
                                 {"amount", static_cast<int>(random() % 100)}};
        add("$orders", absl::StrCat("o", order), value, kStart + order * 100);
    }
    return lines;
}

std::map<std::string, std::string> finalValues(const std::vector<Json>& records) {
    std::map<std::string, std::string> last;
    for (const Json& record : records) {
        last[absl::StrCat(record["partition"].text(), " ", record["key"].text(), " ", record["window"].text())] =
            absl::StrCat(record["value"].text(), " at ", record["ts"].text());
    }
    return last;
}

std::string sampleFile(const QString& sample, const QString& file) {
    return readFile(QString(WEIR_SOURCE_DIR "/samples/%1/%2").arg(sample, file).toStdString(), 1 << 20).value();
}

}  // namespace

class LiveResultsTest : public QObject {
    Q_OBJECT

private slots:
    void samplesTellTheirStory_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("expected");
        const QString all = "A=A B=B C=C";
        const QString exactlyOnce = "processing.guarantee=exactly_once_v2";
        QTest::newRow("wrong") << "distinct-wrong" << "ids.jsonl" << "" << "C=C";
        QTest::newRow("wrong, exactly once") << "distinct-wrong" << "ids.jsonl" << exactlyOnce << "C=C";
        QTest::newRow("wrong, all repeated") << "distinct-wrong" << "all-repeated.jsonl" << "" << "";
        QTest::newRow("wrong, no cache") << "distinct-wrong" << "ids.jsonl" << "statestore.cache.max.bytes=0" << all;
        QTest::newRow("right") << "distinct-right" << "ids.jsonl" << "" << all;
        QTest::newRow("right, all repeated, at least once")
            << "distinct-right" << "all-repeated.jsonl" << "processing.guarantee=at_least_once" << all;
    }
    void samplesTellTheirStory() {
        QFETCH(const QString, sample);
        QFETCH(const QString, input);
        QFETCH(const QString, setting);
        QFETCH(const QString, expected);
        Rig rig(absl::StrReplaceAll(sampleFile(sample, sample + ".weir.json"),
                                    {{"\"ids\"", "\"$ids\""}, {"\"distinct-ids\"", "\"$out\""}}));
        if (!setting.isEmpty())
            rig.overrides.emplace_back(setting.section('=', 0, 0).toStdString(), setting.section('=', 1).toStdString());
        WEIR_VERIFY_EXIT(rig.produce(sampleFile(sample, input)), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(keysAndValues(rig.records("$out")), expected.toStdString());
    }

    void aChainOfRepartitionsEndsAsSimulated_data() { addGuarantees(); }
    void aChainOfRepartitionsEndsAsSimulated() {
        QFETCH(const QString, guarantee);
        Rig rig(kRevenue);
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        WEIR_VERIFY_EXIT(rig.produce(revenueInput()), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        const Finished simulated = rig.weir("simulate", {"--input", rig.path("input.jsonl")});
        WEIR_VERIFY_EXIT(simulated, 0);
        const auto expected = finalValues(parseLines(simulated.out));
        QVERIFY(expected.size() >= 5 * 7);
        const auto results = rig.records("$out");
        QVERIFY(finalValues(results) == expected);
        // With 30 s commits the cache merges all of a window's updates, unless draining commits too early.
        if (guarantee == "at_least_once") QCOMPARE(results.size(), expected.size());

        WEIR_VERIFY_EXIT(rig.drain(), 0);
        QCOMPARE(rig.records("$out").size(), results.size());
    }

    void internalTopicsAreMadeAsKafkaStreamsMakesThem() {
        Rig rig(kRevenue);
        rig.overrides.emplace_back("topic.segment.ms", "3600000");
        WEIR_VERIFY_EXIT(rig.produce(""), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        const std::vector names{rig.named("$app-customers-changelog"), rig.named("$app-total-changelog"),
                                rig.named("$app-total-repartition")};
        std::vector<Properties> configs;
        std::vector<TopicInfo> infos;
        WEIR_VERIFY_OK(withLink(rig.job(), [&](Link& link) -> Status {
            WEIR_ASSIGN(configs, link.admin.configs(names));
            WEIR_ASSIGN(infos, link.admin.describe(names));
            return {};
        }));
        QCOMPARE(configs[0]["cleanup.policy"], "compact");
        QCOMPARE(configs[0]["segment.ms"], "3600000");
        QCOMPARE(configs[1]["cleanup.policy"], "compact,delete");
        QCOMPARE(configs[1]["retention.ms"], absl::StrCat(60'000 + 3'600'000 + kDay));
        QCOMPARE(configs[2]["cleanup.policy"], "delete");
        QCOMPARE(configs[2]["retention.ms"], "-1");
        for (const TopicInfo& info : infos) QCOMPARE(info.partitions, 2);
    }
};

WEIR_SUITE(LiveResultsTest);

}  // namespace weir::test

#include "results_test.moc"
