// Runs the files in cases/. A line of one is a word and its text; a line that starts with # is a comment.
//
//   case NAME             starts a case
//   topic "NAME": {...}   an entry of `topics`
//   node {...}            a node
//   set NAME=VALUE ...    settings; the case runs once for each such line
//   in {...}              a scenario line
//   out {...}             an expected record, compared as `weir test` does; missing and extra records fail
//   fails TEXT            the run stops, with this in its message
//   reports TEXT          a line of the counts of stopped records
//   refused TEXT          the pipeline has an error, with this in its message
//   bytes TOPIC KEY VALUE TIMESTAMP      the topic's next record, in hexadecimal; _ may separate its parts
//   creates TOPIC PARTITIONS NAME=VALUE ...      the topic's partition count and its whole config
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <QDir>
#include <map>

#include "core/base/files.h"
#include "simulator/comparison.h"
#include "tests/operators/run.h"
#include "tests/support/suite.h"

namespace weir::test {

using Texts = std::vector<std::string>;
/// The texts of a case's lines, by their first word.
using Case = std::map<std::string, Texts>;

class CasesTest : public QObject {
    Q_OBJECT

    static std::pair<std::string, std::string> splitFirstWord(std::string_view line) {
        return absl::StrSplit(line, absl::MaxSplits(' ', 1));
    }

    static std::vector<Case> casesIn(const QString& path) {
        const Texts words{"case",  "topic",   "node",    "set",   "in",     "out",
                          "fails", "reports", "refused", "bytes", "creates"};
        const std::string file = readFile(path.toStdString(), 1 << 20).value();
        std::vector<Case> cases;
        for (const std::string_view line : absl::StrSplit(file, '\n', absl::SkipEmpty())) {
            const auto [word, text] = splitFirstWord(line);
            if (word == "#") continue;
            if (word == "case") cases.emplace_back();
            if (cases.empty() || !std::ranges::contains(words, word))
                qFatal("%s: '%s' is out of place", qPrintable(path), word.c_str());
            cases.back()[word].push_back(text);
        }
        return cases;
    }

    static void checkRun(Case& given, const std::shared_ptr<const Plan>& plan) {
        const Result<Simulated> run = simulate(plan, absl::StrJoin(given["in"], "\n"));
        WEIR_VERIFY_OK(run);
        QVERIFY2(run->failure.empty() == given["fails"].empty(), run->failure.c_str());
        for (const std::string& part : given["fails"]) WEIR_VERIFY_CONTAINS(run->failure, part);
        for (const std::string& line : given["reports"])
            QVERIFY2(std::ranges::contains(run->stops, line), absl::StrJoin(run->stops, "\n").c_str());
        JsonLines expected = JsonLines::ofText(absl::StrJoin(given["out"], "\n"), "out");
        JsonLines actual = JsonLines::ofText(run->lines, "the output");
        const Result<std::string> difference = compareOutput(expected, actual, false);
        WEIR_VERIFY_OK(difference);
        QVERIFY2(difference->empty(), absl::StrCat(*difference, "\nin\n", run->lines).c_str());
    }

    static void checkBytes(Case& given, const std::shared_ptr<const Plan>& plan) {
        std::map<std::string, Texts> byTopic;
        for (const std::string& line : given["bytes"]) {
            const auto [topic, record] = splitFirstWord(line);
            byTopic[topic].push_back(absl::StrReplaceAll(record, {{"_", ""}}));
        }
        for (const auto& [topic, expected] : byTopic) {
            const Result<Texts> actual = simulatedBytes(plan, absl::StrJoin(given["in"], "\n"), topic);
            WEIR_VERIFY_OK(actual);
            QCOMPARE(absl::StrJoin(*actual, ", "), absl::StrJoin(expected, ", "));
        }
    }

    static void checkTopics(Case& given, const Plan& plan) {
        for (const std::string& line : given["creates"]) {
            const TopicId id = plan.findTopic(splitFirstWord(line).first);
            QVERIFY2(id != kNoTopic, line.c_str());
            const TopicPlan& topic = plan.topics[id];
            QCOMPARE(absl::StrCat(topic.name, " ", topic.partitions, " ",
                                  absl::StrJoin(topic.config, " ", absl::PairFormatter("="))),
                     line);
        }
    }

private slots:
    void holds_data() {
        QTest::addColumn<Case>("given");
        QTest::addColumn<std::string>("settings");
        for (const QFileInfo& file : QDir(WEIR_SOURCE_DIR "/tests/operators/cases").entryInfoList(QDir::Files)) {
            for (Case& each : casesIn(file.filePath())) {
                for (const std::string& settings : each.contains("set") ? each["set"] : Texts{""})
                    QTest::addRow("%s [%s]", each["case"][0].c_str(), settings.c_str()) << each << settings;
            }
        }
    }

    void holds() {
        QFETCH(Case, given);
        QFETCH(const std::string, settings);
        Overrides overrides;
        for (const std::string_view setting : absl::StrSplit(settings, ' ', absl::SkipEmpty()))
            overrides.push_back(absl::StrSplit(setting, absl::MaxSplits('=', 1)));
        const auto plan = PipelineParts{given["topic"], given["node"]}.plan(overrides);
        if (given.contains("refused")) {
            QVERIFY(!plan);
            for (const std::string& part : given["refused"]) WEIR_VERIFY_CONTAINS(plan.error().message, part);
            return;
        }
        WEIR_VERIFY_OK(plan);
        checkTopics(given, **plan);
        checkBytes(given, *plan);
        checkRun(given, *plan);
    }
};

WEIR_SUITE(CasesTest);

}  // namespace weir::test

#include "cases_test.moc"
