#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>

#include <map>
#include <random>
#include <set>

#include "core/analysis/compile.h"
#include "core/base/files.h"
#include "core/operators/catalog.h"
#include "tests/live/rig.h"

namespace weir::test {

class LiveOperatorsTest : public QObject {
    Q_OBJECT

    /// By node: every record of a stream, and the final rows of a table.
    using NodeResults = std::map<std::string, std::multiset<std::string>>;

    static void addNode(Pipeline& pipeline, const std::string& id, const char* op, const std::string& from,
                        Json::Object settings) {
        pipeline.nodes.push_back({.id = id, .op = op, .from = {from}, .settings = std::move(settings)});
    }

    /// Sends what each node emits to `$streams` or `$tables`, keyed by node, key and window. Returns those nodes.
    static std::set<std::string> tapEveryNode(Pipeline& pipeline) {
        const std::string unprefixed = absl::StrReplaceAll(formatPipeline(pipeline), {{"$", ""}});
        std::set<std::string> tapped;
        for (const auto& [name, output] : compile(must(parsePipeline(unprefixed))).outputs) {
            if (output.kind == OutputSummary::Kind::GlobalTable) continue;
            const bool table = output.kind == OutputSummary::Kind::Table;
            const std::string tap = absl::StrCat("tap", tapped.size());
            const char* window = output.formats.key.windowed() ? ", window" : "";
            if (table) addNode(pipeline, tap + "-changes", "toStream", name, {});
            addNode(pipeline, tap, "map", table ? tap + "-changes" : name,
                    {{"key", absl::Substitute("'$0 ' + json.encode([key$1])", name, window)}, {"value", "value"}});
            addNode(pipeline, tap + "-out", "to", tap, {{"topic", table ? "$tables" : "$streams"}});
            tapped.insert(name);
        }
        return tapped;
    }

    /// Times rise, so a task that reads a backlog takes the records in the simulator's order.
    static std::string scenarioOfSeed(std::uint32_t seed) {
        std::mt19937 random(seed);
        std::string lines;
        Millis time = 1'704'067'200'000;
        const auto add = [&](const std::string& topic, std::uint64_t key, const Json& value) {
            time += 500;
            const Json::Object record{
                {"topic", topic}, {"key", absl::StrCat("k", key)}, {"value", value}, {"ts", time}};
            lines += Json(record).dump() + "\n";
        };
        for (int key = 0; key < 6; ++key) add("$global", key, key * 100);
        for (int count = 0; count < 300; ++count) {
            const std::size_t topic = random() % 6, key = random() % 8;
            const bool deletes = topic >= 3 && random() % 6 == 0;
            add(std::array{"$a", "$b", "$c", "$rows", "$versions", "$names"}[topic], key,
                deletes ? Json() : Json(static_cast<int>(random() % 10)));
        }
        // New keys, in both partitions and an hour later, close all that is open.
        time += 3'600'000;
        for (int key = 100; key < 106; ++key) {
            for (const char* topic : {"$a", "$b"}) add(topic, key, 1);
        }
        return lines;
    }

    static NodeResults resultsOf(const std::vector<Json>& records) {
        std::map<std::string, std::multiset<std::string>> valuesByKey;
        for (const Json& record : records) {
            std::multiset<std::string>& values = valuesByKey[record["key"].text()];
            const bool table = record["topic"].text().ends_with("tables");
            if (table) values.clear();
            if (!table || !record["value"].isNull())
                values.insert(record["value"].dump() + (table ? "" : " at " + record["ts"].text()));
        }
        NodeResults results;
        for (const auto& [key, values] : valuesByKey) {
            for (const std::string& value : values)
                results[key.substr(0, key.find(' '))].insert(absl::StrCat(key, " = ", value));
        }
        return results;
    }

private slots:
    void everyOperatorGivesTheSimulatorsResult_data() { addGuarantees(); }
    void everyOperatorGivesTheSimulatorsResult() {
        QFETCH(const QString, guarantee);
        Pipeline pipeline = must(loadPipeline(WEIR_SOURCE_DIR "/tests/live/operators.weir.json"));
        const std::set<std::string> tapped = tapEveryNode(pipeline);
        for (const Operator& each : operators())
            QVERIFY2(std::ranges::contains(pipeline.nodes, each.spec.op, &Node::op), each.spec.op.c_str());

        Rig rig(formatPipeline(pipeline));
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        const std::string scenario = scenarioOfSeed(1);
        WEIR_VERIFY_EXIT(rig.produce(scenario), 0);
        WEIR_VERIFY_EXIT(rig.drain(), 0);
        std::vector<Json> captured = rig.records("$streams");
        captured.append_range(rig.records("$tables"));
        NodeResults live = resultsOf(captured);

        const Finished simulation = rig.weir("simulate", {"--input", rig.write("scenario.jsonl", scenario)});
        WEIR_VERIFY_EXIT(simulation, 0);
        NodeResults simulated = resultsOf(parseLines(simulation.out));
        for (const std::string& node : tapped) {
            QVERIFY2(!simulated[node].empty(), node.c_str());
            std::vector<std::string> onOneSide;
            std::ranges::set_symmetric_difference(live[node], simulated[node], std::back_inserter(onOneSide));
            QVERIFY2(onOneSide.empty(), onOneSide.empty() ? "" : onOneSide[0].c_str());
        }
    }

    void aGraceBufferJoinsEveryRecordAcrossARestart() {
        const Rig rig(R"({"weir": 1, "name": "grace", "nodes": [
            {"id": "in", "op": "stream", "topic": "$in"},
            {"id": "rows", "op": "table", "topic": "$rows", "history": "1h"},
            {"id": "joined", "op": "join", "from": ["in", "rows"], "type": "left", "grace": 10, "value": "left"},
            {"id": "out", "op": "to", "from": "joined", "topic": "$out"}]})");
        for (const auto& times : {std::vector{100, 101, 105}, std::vector{110, 112, 200}}) {
            std::string lines;
            for (const int time : times)
                lines +=
                    Json(Json::Object{{"topic", "$in"}, {"key", "k"}, {"value", time}, {"ts", time}}).dump() + "\n";
            WEIR_VERIFY_EXIT(rig.produce(lines), 0);
            WEIR_VERIFY_EXIT(rig.drain(), 0);
        }
        QCOMPARE(keysAndValues(rig.records("$out")), "k=100 k=101 k=105 k=110 k=112");
    }
};

WEIR_SUITE(LiveOperatorsTest);

}  // namespace weir::test

#include "operators_test.moc"
