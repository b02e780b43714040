#include "core/analysis/upgrade.h"

#include <QStringList>

#include "tests/analysis/drafts.h"
#include "tests/support/suite.h"

namespace weir::test {

class UpgradeTest : public QObject {
    Q_OBJECT

    static std::string report(const Result<Pipeline>& before, const Result<Pipeline>& after) {
        if (!before || !after) return (before ? after : before).error().message;
        const auto old = compilePlan(*before), next = compilePlan(*after);
        if (!old || !next) return (old ? next : old).error().message;
        const Upgrade upgrade = compareVersions({*before, **old}, {*after, **next});
        std::string text(verdictName(upgrade.verdict));
        for (const Change& change : upgrade.changes) text += "\n" + change.text();
        return text;
    }

    static Result<Pipeline> revenue(const QString& from = {}, const QString& to = {}) {
        QString nodes =
            QStringList{
                node("paid", "filter", "in", "`where`: `value.paid`"),
                node("keyed", "selectKey", "paid", "`key`: `value.shop`"),
                node(
                    "sum", "aggregate", "keyed",
                    "`initial`: `0`, `add`: `agg + value.n`, `window`: {`type`: `tumbling`, `size`: `5m`, `grace`: `1m`}"),
                node("updates", "toStream", "sum"),
                node("out", "to", "updates", "`topic`: `out`"),
                node("more", "stream", "", "`topic`: `other`"),
                node("seen", "count", "more")}
                .join(", ");
        QString outline = "`config`: {}, `topics`: {`in`: {`partitions`: 4}, `other`: {`partitions`: 2}}";
        return from.isEmpty() ? draft(nodes, outline) : draft(nodes.replace(from, to), outline.replace(from, to));
    }

private slots:
    void edits_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* from, const char* to, const char* verdict, const char* says) {
            QTest::addRow("%s to %s", from, to) << from << to << verdict << says;
        };
        row("value.paid", "value.paid && true", "roll", "");
        row("`paid`", "`renamed`", "roll", "");
        row("value.shop", "( value.shop )", "roll", "");
        row("`5m`", "300000", "roll", "");
        row("`config`: {}", "`config`: {`commit.interval.ms`: 5}, `note`: `n`, `layout`: {`in`: [1, 2]}", "roll", "");
        row("`1m`", "`2m`", "roll", "its retention was 6m and is now 7m");
        row("agg + value.n", "agg + value.m", "roll", "its expressions differ");
        row("`from`: `more`}", "`from`: `more`}, {`id`: `b`, `op`: `count`, `from`: `more`}", "roll",
            "store 'b' of node 'b' is added");
        row("`config`: {}", "`config`: {`processing.guarantee`: `at_least_once`}", "stop-first",
            "processing.guarantee");
        row("`from`: `more`}", "`from`: `more`}, {`id`: `r`, `op`: `repartition`, `from`: `more`}", "stop-first",
            "Only now: [r-repartition]");
        row("`in`: {", "`in`: {`value`: `string`, ", "stop-first", "It must drain");
        row("`op`: `count`", "`op`: `log`", "stop-first", "'app-seen-changelog'");
        row("`topic`: `other`", "`topic`: [`other`, `third`]", "stop-first",
            "its input was other and is now other, third");
        row("`seen`", "`counted`", "reset", "give it back the id 'seen'");
        row("`5m`", "`10m`", "reset", "its window was tumbling size 5m and is now tumbling size 10m");
        row("`tumbling`", "`sliding`", "reset", "its window was");
        row("value.shop", "value.city", "reset", "its key was `value.shop` and is now `value.city`");
        row("`op`: `count`", "`op`: `count`, `valueFormat`: `json`", "reset", "its value format was long");
        row("`op`: `count`", "`op`: `toTable`, `history`: `1h`", "reset", "is now a versioned store");
        row("`0`, `add`: `agg + value.n`", "`[]`, `add`: `agg + [1]`", "reset", "a row was a number and is now a list");
        row("`partitions`: 2", "`partitions`: 3", "reset", "its partition count was 2 and is now 3");
        row("`partitions`: 2", "`partitions`: 2, `partitioner`: `crc32`", "reset", "its partitioner was murmur2");
        row("`other`", "`third`", "reset", "its input was other and is now third");
        row("`config`: {}", "`config`: {`application.id`: `next`}", "reset", "its id was app and is now next");
    }
    void edits() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, verdict);
        QFETCH(const QString, says);
        QVERIFY(revenue().value() != revenue(from, to).value());
        const std::string text = report(revenue(), revenue(from, to));
        QVERIFY2(text.starts_with(verdict.toStdString()), text.c_str());
        if (says.isEmpty()) QCOMPARE(text, verdict.toStdString());
        QVERIFY2(text.contains(says.toStdString()), text.c_str());
    }

    void swappedSidesOfAJoinNeedAReset() {
        const auto joined = [](const QString& sides) {
            return draft(node("other", "stream", "", "`topic`: `other`") + ", " +
                         node("j", "join", sides, "`value`: `left`, `window`: {`before`: 1, `after`: 1, `grace`: 0}"));
        };
        WEIR_VERIFY_CONTAINS(report(joined("[`in`, `other`]"), joined("[`other`, `in`]")), "reset\n");
    }

    void everyRecordedPipelineRollsToItself() {
        for (const auto& folder : std::filesystem::directory_iterator(WEIR_SOURCE_DIR "/tests/conformance/cases")) {
            const Result<Pipeline> pipeline = loadPipeline(folder.path() / "pipeline.weir.json");
            QCOMPARE(report(pipeline, pipeline), "roll");
        }
    }
};

WEIR_SUITE(UpgradeTest);

}  // namespace weir::test

#include "upgrade_test.moc"
