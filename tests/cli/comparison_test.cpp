#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>

#include "tests/cli/program.h"

namespace weir::test {

/// How `weir test` compares. The pipeline copies its input, so the input is the output.
class ComparisonTest : public QObject {
    Q_OBJECT

    /// Records are written with ` for a quote and | between lines.
    static int statusOf(std::string_view output, std::string_view expected, const char* compare = "sequence",
                        const char* keyFormat = "`string`") {
        const Scratch scratch;
        const auto write = [&](const char* name, std::string_view text) {
            return scratch.write(name, absl::StrReplaceAll(text, {{"`", "\""}, {"|", "\n"}}));
        };
        write("in.jsonl", output);
        write("out.jsonl", expected);
        const std::string pipeline = absl::Substitute(
            "{`weir`: 1, `name`: `copy`, `topics`: {`in`: {`key`: $0}}, `nodes`: ["
            "{`id`: `in`, `op`: `stream`, `topic`: `in`}, {`id`: `out`, `op`: `to`, `from`: `in`, `topic`: `out`}],"
            "`tests`: [{`name`: `t`, `input`: `in.jsonl`, `expect`: `out.jsonl`, `compare`: `$1`}]}",
            keyFormat, compare);
        return runWeir({"test", write("copy.weir.json", pipeline)}).status;
    }

    static constexpr std::string_view kA1 = "{`key`: `a`, `value`: 1}|", kA2 = "{`key`: `a`, `value`: 2}|",
                                      kB1 = "{`key`: `b`, `value`: 1}|", kBGone = "{`key`: `b`, `value`: null}|";

private slots:
    void orderCountsOnlyWithinAKey() {
        QCOMPARE(statusOf(absl::StrCat(kA1, kB1, kA2), absl::StrCat(kB1, kA1, kA2)), 0);
        QCOMPARE(statusOf(absl::StrCat(kA1, kB1, kA2), absl::StrCat(kA2, kB1, kA1)), 1);
    }

    void missingAndExtraRecordsFail() {
        for (const char* compare : {"sequence", "final"}) {
            QCOMPARE(statusOf(kA1, absl::StrCat(kA1, kB1), compare), 1);
            QCOMPARE(statusOf(absl::StrCat(kA1, kB1), kA1, compare), 1);
            QCOMPARE(statusOf(kA1, "", compare), 1);
        }
        QCOMPARE(statusOf(absl::StrCat(kA1, kA1), kA1), 1);
    }

    void finalTakesTheLastValueAndATombstoneRemovesIt() {
        const std::string output = absl::StrCat(kA1, kB1, kA2, kBGone);
        QCOMPARE(statusOf(output, kA2, "final"), 0);
        QCOMPARE(statusOf(output, output, "final"), 0);
        QCOMPARE(statusOf(output, kA1, "final"), 1);
        QCOMPARE(statusOf(output, absl::StrCat(kA2, kB1), "final"), 1);
    }

    void onlyStatedFieldsAreCompared() {
        const char* output = "{`key`: `a`, `value`: {`x`: 1, `y`: 2}, `ts`: 1000, `headers`: {`h`: `1`}}";
        for (const char* same : {"{`key`: `a`}", "{`value`: {`y`: 2, `x`: 1}}", "{`ts`: `1970-01-01T00:00:01Z`}",
                                 "{`topic`: `out`, `partition`: 0, `headers`: {`h`: `1`}}"})
            QCOMPARE(statusOf(output, same), 0);
        for (const char* other : {"{`key`: `b`}", "{`value`: {`x`: 1}}", "{`value`: null}", "{`ts`: 1001}",
                                  "{`topic`: `in`}", "{`partition`: 1}", "{`headers`: {}}"})
            QCOMPARE(statusOf(output, other), 1);
        QCOMPARE(statusOf(output, "{`vaule`: 1}"), 2);
    }

    void aKeyIncludesItsWindow() {
        const char* format = "{`type`: `windowed`, `size`: 10}";
        const std::string first = "{`key`: `a`, `window`: {`start`: 0, `end`: 10}, `value`: 1}|",
                          second = "{`key`: `a`, `window`: {`start`: 10, `end`: 20}, `value`: 2}|";
        QCOMPARE(statusOf(first + second, second + first, "sequence", format), 0);
        QCOMPARE(statusOf(first + second, second + first, "final", format), 0);
        QCOMPARE(statusOf(first + second, second, "final", format), 1);
    }
};

WEIR_SUITE(ComparisonTest);

}  // namespace weir::test

#include "comparison_test.moc"
