#include <absl/strings/str_split.h>

#include "core/pipeline/pipeline.h"
#include "tests/cli/program.h"

namespace weir::test {

class SamplesTest : public QObject {
    Q_OBJECT

    static std::string distinctIds(const std::string& sample, const char* input,
                                   std::vector<std::string> options = {}) {
        const std::string folder = absl::StrCat("samples/", sample, "/");
        options.insert(options.begin(), {"simulate", folder + sample + ".weir.json", "--input", folder + input});
        const Ended ended = runWeir(options);
        std::string ids = ended.status == 0 ? "" : ended.err;
        for (const std::string_view line : absl::StrSplit(ended.out, '\n', absl::SkipEmpty()))
            ids += Json::parse(line).value()["key"].text();
        return ids;
    }

    static void addSamples() {
        QTest::addColumn<std::string>("file");
        for (const auto& folder : std::filesystem::directory_iterator(WEIR_SOURCE_DIR "/samples")) {
            const std::string name = folder.path().filename();
            if (folder.is_directory())
                QTest::newRow(name.c_str()) << absl::StrCat("samples/", name, "/", name, ".weir.json");
        }
    }

private slots:
    void passesItsTests_data() { addSamples(); }
    void passesItsTests() {
        QFETCH(const std::string, file);
        const Ended ended = runWeir({"test", file});
        WEIR_VERIFY_STATUS(ended, 0);
        QVERIFY(ended.out.starts_with("pass "));
        WEIR_VERIFY_STATUS(runWeir({"check", file}), 0);
    }

    void isWrittenAsWeirWouldSaveIt_data() { addSamples(); }
    void isWrittenAsWeirWouldSaveIt() {
        QFETCH(const std::string, file);
        QCOMPARE(formatPipeline(parsePipeline(contentOf(file)).value()), contentOf(file));
    }

    void doesNotDependOnTheCacheOrTheCommits_data() { addSamples(); }
    void doesNotDependOnTheCacheOrTheCommits() {
        QFETCH(const std::string, file);
        if (file.contains("distinct-wrong")) return;  // That it does is its story.
        for (const char* setting :
             {"statestore.cache.max.bytes=0", "statestore.cache.max.bytes=200", "commit.interval.ms=7200000"})
            WEIR_VERIFY_STATUS(runWeir({"test", file, "--set", setting}), 0);
    }

    void theWrongDistinctLosesIdsOnlyInProduction() {
        QCOMPARE(distinctIds("distinct-wrong", "ids.jsonl"), "C");
        QCOMPARE(distinctIds("distinct-wrong", "all-repeated.jsonl"), "");
        QCOMPARE(distinctIds("distinct-wrong", "ids.jsonl", {"--profile", "test-driver"}), "ABC");
        QCOMPARE(distinctIds("distinct-wrong", "ids.jsonl", {"--set", "statestore.cache.max.bytes=0"}), "ABC");
    }

    void hazardsFailOnlyAStrictCheck() {
        const std::string wrong = "samples/doubled-sum-wrong/doubled-sum-wrong.weir.json";
        WEIR_VERIFY_CONTAINS(runWeir({"check", wrong}).out, "hazard: node 'total' [replay]");
        const Ended strict = runWeir({"check", wrong, "--strict", "--json"});
        WEIR_VERIFY_STATUS(strict, 1);
        QCOMPARE(Json::parse(strict.out).value()["hazards"].items().at(0)["node"].text(), "total");
        WEIR_VERIFY_STATUS(runWeir({"check", wrong, "--strict", "--set", "processing.guarantee=exactly_once_v2"}), 0);
    }

    void diffFailsUnlessItCanRoll() {
        const std::string wrong = "samples/older-reading-wrong/older-reading-wrong.weir.json";
        WEIR_VERIFY_STATUS(runWeir({"diff", wrong, wrong}), 0);
        WEIR_VERIFY_STATUS(runWeir({"diff", wrong, "absent.weir.json"}), 2);
        const Ended ended =
            runWeir({"diff", wrong, "samples/older-reading-right/older-reading-right.weir.json", "--json"});
        WEIR_VERIFY_STATUS(ended, 1);
        QCOMPARE(Json::parse(ended.out).value()["verdict"].text(), "reset");
    }

    void theRightDistinctGivesEachIdOnce() {
        QCOMPARE(distinctIds("distinct-right", "ids.jsonl"), "ABC");
        QCOMPARE(distinctIds("distinct-right", "all-repeated.jsonl"), "ABC");
        QCOMPARE(distinctIds("distinct-right", "ids.jsonl", {"--profile", "test-driver"}), "ABC");
    }

    void generatedFilesAreCurrent() {
        QVERIFY2(runWeir({"operators"}).out == contentOf("docs/operators.md"),
                 "Run: ./dev weir operators > docs/operators.md");
        QVERIFY2(runWeir({"operators", "--format", "schema"}).out == contentOf("resources/pipeline.schema.json"),
                 "Run: ./dev weir operators --format schema > resources/pipeline.schema.json");
    }
};

WEIR_SUITE(SamplesTest);

}  // namespace weir::test

#include "samples_test.moc"
