#include <absl/strings/str_split.h>

#include <QAbstractItemModelTester>
#include <random>

#include "core/base/files.h"
#include "core/operators/catalog.h"
#include "tests/ui/studio.h"

namespace weir::ui {

class FilesTest : public QObject {
    Q_OBJECT

    static constexpr auto kOddlySaved =
        "{ \"weir\":1,\r\n\t\"name\":\"odd\", \"nodes\":[{\"op\":\"stream\",\"id\":\"a\",\"topic\":\"a\"},\r\n"
        "{\"id\":\"b\",\"op\":\"to\",\"from\":\"a\",\"topic\":\"b\"}]}";

    static void editAtRandom(Pipeline& pipeline, std::mt19937& random) {
        const auto anyId = [&] { return pipeline.nodes[random() % pipeline.nodes.size()].id; };
        switch (pipeline.nodes.empty() ? 0 : random() % 7) {
            case 0:
            case 1: addNode(pipeline, newNode(operators()[random() % operators().size()].spec), {1, 2}); break;
            case 2: removeNodes(pipeline, {anyId(), anyId()}, random() % 2 == 0); break;
            case 3: setWire(pipeline, {anyId(), random() % 2}, anyId()); break;
            case 4: renameNode(pipeline, anyId(), absl::StrCat("n", random())); break;
            case 5: pipeline.layout[anyId()] = {static_cast<double>(random() % 500), 0}; break;
            default: pipeline.config.set("commit.interval.ms", static_cast<int>(random() % 100));
        }
    }

private slots:
    void undoRestoresTheSavedBytes() {
        Studio studio;
        studio.openText(kOddlySaved);
        studio.press("Ctrl+S");
        QCOMPARE(contentOf(studio.path("test.weir.json")), kOddlySaved);
        studio.drag(studio.cardPoint("b"), studio.cardPoint("b") + QPoint(0, 50));
        studio.fill("topic", "other");
        studio.press("Ctrl+S");
        WEIR_VERIFY_CONTAINS(contentOf(studio.path("test.weir.json")), R"("topic": "other")");
        studio.click("undo");
        studio.click("undo");
        QVERIFY(studio.window.isWindowModified());
        studio.press("Ctrl+S");
        QCOMPARE(contentOf(studio.path("test.weir.json")), kOddlySaved);
    }

    void randomEditsUndoAndRedoExactly() {
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            Document document;
            std::vector<Pipeline> versions{document.pipeline()};
            for (int step = 0; step < 60; ++step) {
                Pipeline expected = document.pipeline();
                editAtRandom(expected, random);
                document.edit("edit", [&](Pipeline& pipeline) { pipeline = expected; });
                QVERIFY2(document.pipeline() == expected, qPrintable(QString("seed %1").arg(seed)));
                if (expected != versions.back()) versions.push_back(expected);
            }
            for (int jump = 0; jump < 30; ++jump) {
                const std::size_t index = random() % versions.size();
                document.history().setIndex(static_cast<int>(index));
                QVERIFY2(document.pipeline() == versions[index], qPrintable(QString("seed %1").arg(seed)));
            }
        }
    }

    void movingANodeChangesOneLine() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.drag(studio.cardPoint("out"), studio.cardPoint("out") + QPoint(0, 50));
        studio.press("Ctrl+L");
        QCOMPARE(studio.document.positionOf("out")->y, studio.document.positionOf("new")->y);
        const std::vector<std::string> before = absl::StrSplit(studio.document.text(), '\n');
        studio.drag(studio.cardPoint("new"), studio.cardPoint("new") + QPoint(0, 50));
        const std::vector<std::string> after = absl::StrSplit(studio.document.text(), '\n');
        QCOMPARE(after.size(), before.size());
        QCOMPARE(std::ranges::count_if(after, [&](const auto& line) { return !std::ranges::contains(before, line); }),
                 1);
    }

    void anUnfinishedPipelineAndItsScenarioSaveAndOpen() {
        Studio studio;
        studio.type("stream\nin");
        studio.press("Ctrl+K");
        studio.type("join\n");
        studio.click("new key");
        studio.type("k\t{\"n\": 1}\n");
        const Pipeline drawn = studio.document.pipeline();
        studio.answerFileName(studio.path("draft"));
        studio.press("Ctrl+S");
        QVERIFY(!studio.window.isWindowModified());
        QCOMPARE(contentOf(studio.path("draft.jsonl")), "{\"key\": \"k\", \"value\": {\"n\": 1}}\n");

        studio.press("Ctrl+N");
        QVERIFY(studio.document.pipeline().nodes.empty());
        studio.answerFileName(studio.path("draft.weir.json"));
        studio.press("Ctrl+O");
        QVERIFY(studio.document.pipeline() == drawn);
        QCOMPARE(studio.window.workspace().scenario.lineCount(), 1);
    }

    void testsFollowASaveToAnotherFolder() {
        Studio studio;
        studio.openSample("distinct-wrong");
        std::filesystem::create_directory(studio.path("sub"));
        studio.answerFileName(studio.path("sub/copy.weir.json"));
        studio.press("Ctrl+Shift+S");
        WEIR_VERIFY_CONTAINS(contentOf(studio.path("sub/copy.weir.json")), R"("input": "../ids.jsonl")");
        QVERIFY(!studio.window.isWindowModified());
    }

    void asksBeforeLosingWork() {
        Studio studio;
        studio.openText(kOddlySaved);
        studio.fill("name", "renamed");
        studio.answer(QMessageBox::Cancel);
        QVERIFY(!studio.window.close());
        studio.answer(QMessageBox::Save);
        QVERIFY(studio.window.close());
        WEIR_VERIFY_CONTAINS(contentOf(studio.path("test.weir.json")), "renamed");
    }

    void asksBeforeOverwritingAnotherProgramsChange() {
        Studio studio;
        studio.openText(kOddlySaved);
        WEIR_VERIFY_OK(writeFileAtomically(studio.path("test.weir.json"), "theirs"));
        for (int attempt = 0; attempt < 2; ++attempt) {
            studio.answer(QMessageBox::No);
            studio.press("Ctrl+S");
            QCOMPARE(contentOf(studio.path("test.weir.json")), "theirs");
        }
    }

    void aBadFileLeavesTheDocumentAlone() {
        Studio studio;
        studio.openText(kOddlySaved);
        QString message;
        studio.answerWith([&](QWidget& dialog) {
            message = dynamic_cast<QMessageBox&>(dialog).text();
            dialog.close();
        });
        studio.openText("{\n  oops", "bad.weir.json");
        WEIR_VERIFY_CONTAINS(message.toStdString(), "bad.weir.json: line 2");
        QCOMPARE(studio.document.text(), kOddlySaved);
    }

    void exportsTheDiagram() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.answerFileName(studio.path("picture"));
        studio.press("Ctrl+E");
        QTRY_VERIFY_WITH_TIMEOUT(contentOf(studio.path("picture.svg")).contains("</svg>"), 60'000);
    }

    void usersTextIsNeverRichText() {
        Studio studio;
        studio.openText(R"({"weir": 1, "name": "<b>x</b>", "nodes": [
            {"id": "<b>a</b>", "op": "filter", "where": "<b>", "note": "<b>n</b>", "<b>s</b>": 1}]})");
        studio.click(studio.cardPoint("<b>a</b>"));
        for (const QLabel* label : studio.window.findChildren<QLabel*>()) {
            if (label->text().contains("<b>")) QCOMPARE(label->textFormat(), Qt::PlainText);
            QVERIFY(!label->toolTip().contains("<b>"));
        }
        WEIR_VERIFY_CONTAINS(studio.canvas.graph().node("<b>a</b>")->toolTip().toStdString(), "&lt;b&gt;n");
    }

    void tablesObeyQtsModelRules() {
        Studio studio;
        for (const QTreeView* table : studio.window.findChildren<QTreeView*>())
            new QAbstractItemModelTester(table->model(), table->model());
        studio.openSample("distinct-wrong");
        studio.click("back");
        QCOMPARE(studio.column("cache", "Key"), "C A B");
    }
};

WEIR_SUITE(FilesTest);

}  // namespace weir::ui

#include "files_test.moc"
