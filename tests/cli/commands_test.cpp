#include <absl/strings/str_replace.h>

#include <QXmlStreamReader>

#include "core/pipeline/json.h"
#include "tests/cli/program.h"

namespace weir::test {
namespace {

constexpr std::string_view kHalves = R"({"weir": 1, "name": "halves",
  "nodes": [{"id": "in", "op": "stream", "topic": "in"},
            {"id": "half", "op": "mapValues", "from": "in", "value": "value / 2"},
            {"id": "out", "op": "to", "from": "half", "topic": "out"}],
  "tests": [{"name": "right", "input": "in.jsonl", "expect": "two.jsonl"},
            {"name": "<wrong> & odd", "input": "in.jsonl", "expect": "three.jsonl"}]})";
constexpr std::string_view kFour = R"({"key": "k", "value": 4, "ts": 1000})";
constexpr std::string_view kTwoPrinted = R"({"topic":"out","partition":0,"key":"k","value":2,"ts":1000})"
                                         "\n";

}  // namespace

class CommandsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::string halves_ = scratch_.write("halves.weir.json", kHalves);
    std::string input_ = scratch_.write("in.jsonl", kFour);

    std::string halvesWith(std::string_view old, std::string_view replacement) {
        return scratch_.write("changed.weir.json", absl::StrReplaceAll(kHalves, {{old, replacement}}));
    }
    Ended simulate(std::string_view scenario) { return runWeir({"simulate", halves_, "--input", "-"}, scenario); }

private slots:
    void initTestCase() {
        scratch_.write("two.jsonl", R"({"key": "k", "value": 2})");
        scratch_.write("three.jsonl", R"({"key": "k", "value": 3})");
    }

    void resultsGoToStandardOutputAndTheRestToStandardError() {
        const Ended ended = runWeir({"simulate", halves_, "--input", input_});
        WEIR_VERIFY_STATUS(ended, 0);
        QCOMPARE(ended.out, kTwoPrinted);
        WEIR_VERIFY_CONTAINS(ended.err, "1 record in, 1 out");
    }

    void outputCanBeFedBackThroughStandardInput() {
        const std::string again = absl::StrReplaceAll(simulate(kFour).out, {{"out", "in"}});
        QCOMPARE(Json::parse(simulate(again).out).value()["value"].integer(), 1);
    }

    void anUnusableCommandLineOrFileIsStatus2() {
        const std::vector<std::pair<std::vector<std::string>, std::string>> causes{
            {{}, "simulate"},
            {{"simulat"}, "simulat"},
            {{"simulate", halves_}, "--input"},
            {{"simulate", halves_, "--input", "absent.jsonl"}, "absent.jsonl: cannot read"},
            {{"simulate", halves_, "--input", "samples"}, "samples: cannot read"},
            {{"simulate", halves_, "--input", input_, "--profile", "live"}, "test-driver"},
            {{"simulate", halves_, "--input", input_, "--seed", "-1"}, "--seed"},
            {{"simulate", halves_, "--input", input_, "--set", "commit.interval.ms"}, "NAME=VALUE"},
            {{"simulate", halves_, "--input", input_, "--set", "commit.interval=1"}, "commit.interval.ms"},
            {{"check", "absent.weir.json"}, "absent.weir.json: cannot read"},
            {{"check", input_}, "not a pipeline"},
            {{"describe", halvesWith("mapValues", "mapValue")}, "node 'half', op"},
            {{"describe", halves_, "--format", "pdf"}, "--format"}};
        for (const auto& [arguments, cause] : causes) {
            const Ended ended = runWeir(arguments);
            WEIR_VERIFY_STATUS(ended, 2);
            WEIR_VERIFY_CONTAINS(ended.err, cause);
            QCOMPARE(ended.out, "");
        }
    }

    void aFailedRunIsStatus1AndSetOverridesConfig() {
        const std::string scenario = absl::StrCat(R"({"key": "k", "value": "four", "ts": 1})", "\n", kFour);
        const Ended failed = simulate(scenario);
        WEIR_VERIFY_STATUS(failed, 1);
        WEIR_VERIFY_CONTAINS(failed.err, "at line 1: node 'half'");
        const Ended skipped = runWeir({"simulate", halves_, "--set", "weir.on.error=skip", "--input", "-"}, scenario);
        WEIR_VERIFY_STATUS(skipped, 0);
        QCOMPARE(skipped.out, kTwoPrinted);
        WEIR_VERIFY_CONTAINS(skipped.err, "half: 1 skipped");
    }

    void checkReportsErrorsWithStatus1() {
        QCOMPARE(Json::parse(runWeir({"check", halves_, "--json"}).out).value()["errors"].dump(), "[]");
        const std::string broken = halvesWith("value / 2", "valeu / 2");
        const Ended ended = runWeir({"check", broken, "--json"});
        WEIR_VERIFY_STATUS(ended, 1);
        const Json error = Json::parse(ended.out).value()["errors"].items().at(0);
        QCOMPARE(error["node"].text(), "half");
        QCOMPARE(error["setting"].text(), "value");
        WEIR_VERIFY_CONTAINS(runWeir({"check", broken}).out, error["message"].text());
    }

    void testReportsAsJsonAndAsJunit() {
        const std::string junit = scratch_.write("report.xml", "");
        const Ended ended = runWeir({"test", halves_, "--json", "--junit", junit});
        WEIR_VERIFY_STATUS(ended, 1);
        const Json::Array tests = Json::parse(ended.out).value()["tests"].items();
        QCOMPARE(tests.size(), 2U);
        QVERIFY(tests[0]["passed"].boolean() && !tests[1]["passed"].boolean());

        QStringList elements;
        QXmlStreamReader xml(QByteArray::fromStdString(contentOf(junit)));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement)
                elements << (xml.name() == u"testcase" ? xml.attributes().value("name") : xml.name()).toString();
        }
        QVERIFY(!xml.hasError());
        QCOMPARE(elements.join(", "), "testsuites, testsuite, right, <wrong> & odd, failure");
    }

    void aTestWithoutItsFileIsStatus2() {
        const Ended ended = runWeir({"test", halvesWith("three.jsonl", "absent.jsonl")});
        WEIR_VERIFY_STATUS(ended, 2);
        WEIR_VERIFY_CONTAINS(ended.out, "absent.jsonl: cannot read");
    }

    void scenariosAreReadAsPeopleSaveThem() {
        for (const std::string& scenario :
             {absl::StrCat("\xEF\xBB\xBF", kFour), absl::StrCat("\r\n  ", kFour, " \r\n\r\n"),
              std::string(R"({"Key": "k", "VALUE": 4, "ts": "1970-01-01T01:00:01+01:00"})"),
              std::string(R"({"key": "k", "value": 4, "ts": 1000.0})")})
            QCOMPARE(simulate(scenario).out, kTwoPrinted);
    }

    void pipelinesAreReadAsPeopleSaveThem() {
        const std::string fromWindows =
            scratch_.write("windows.weir.json", "\xEF\xBB\xBF" + absl::StrReplaceAll(kHalves, {{"\n", "\r\n"}}));
        for (const std::string& file : {fromWindows, halvesWith(": 1,", ": 1.0,")})
            QCOMPARE(runWeir({"simulate", file, "--input", input_}).out, kTwoPrinted);
        WEIR_VERIFY_CONTAINS(runWeir({"check", halvesWith(": 1,", ": 2,")}).err, "Upgrade Weir");
        WEIR_VERIFY_CONTAINS(runWeir({"check", halvesWith(": 1,", ": true,")}).err, "Set it to 1");
    }

    void aBadScenarioLineIsNamed() {
        const std::vector<std::pair<std::string, std::string>> causes{
            {R"({"key": "k", "vaule": 4})", "Did you mean 'value'?"},
            {R"({"key": "k", "value": 4},)", "not JSON"},
            {R"({"key": "k", "value": 4, "ts": "noon"})", "ts: "},
            {R"({"key": "k", "value": 4, "topic": "inn"})", "no node reads 'inn'"},
            {R"({"key": "k", "value": 4, "partition": 1})", "has 1 partition"},
            {R"({"do": "advance"})", "by: is missing"}};
        for (const auto& [line, cause] : causes) {
            const Ended ended = simulate(absl::StrCat(kFour, "\n\n", line));
            WEIR_VERIFY_STATUS(ended, 2);
            WEIR_VERIFY_CONTAINS(ended.err, "standard input: line 3: ");
            WEIR_VERIFY_CONTAINS(ended.err, cause);
        }
    }
};

WEIR_SUITE(CommandsTest);

}  // namespace weir::test

#include "commands_test.moc"
