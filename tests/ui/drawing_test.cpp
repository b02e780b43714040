#include "core/operators/catalog.h"
#include "tests/ui/studio.h"
#include "ui/base/strings.h"

namespace weir::ui {

class DrawingTest : public QObject {
    Q_OBJECT

    static constexpr auto kTwoSources = R"({"weir": 1, "name": "two", "nodes": [
        {"id": "a", "op": "stream", "topic": "a"}, {"id": "b", "op": "stream", "topic": "b"}],
        "layout": {"a": [0, 0], "b": [0, 140]}})";

    /// Drops an operator to the right of the two sources.
    static void addBeside(Studio& studio, const QString& op) {
        studio.openText(kTwoSources);
        studio.drag(studio.palettePoint(op), studio.canvasPoint(0.85, 0.5));
    }

private slots:
    void laysOutAFileWithoutPositions() {
        Studio studio;
        studio.openSample("distinct-wrong");
        double right = -1;
        for (const Node& node : studio.document.pipeline().nodes) {
            const QRectF card = studio.canvas.graph().node(node.id)->cardRect();
            QVERIFY(card.left() > right);
            QVERIFY(studio.canvas.rect().contains(studio.canvas.mapFromScene(card).boundingRect()));
            right = card.right();
        }
        QVERIFY(!studio.document.modified());
    }

    void wiresBothSidesOfAJoin() {
        Studio studio;
        addBeside(studio, "join");
        studio.drag(studio.outputPoint("b"), studio.inputPoint("join", 1));
        QCOMPARE(studio.inputs("join"), ",b");
        studio.drag(studio.inputPoint("join", 0), studio.outputPoint("a"));
        QCOMPARE(studio.inputs("join"), "a,b");
        studio.drag(studio.inputPoint("join", 0), studio.canvasPoint(0.7, 0.1));
        QCOMPARE(studio.inputs("join"), ",b");
    }

    void mergeTakesAnyNumber() {
        Studio studio;
        addBeside(studio, "merge");
        studio.drag(studio.outputPoint("a"), studio.cardPoint("merge"));
        studio.drag(studio.outputPoint("b"), studio.cardPoint("merge"));
        QCOMPARE(studio.inputs("merge"), "a,b");
        studio.click(studio.cardPoint("a"));
        studio.press("Del");
        QCOMPARE(studio.inputs("merge"), "b");
    }

    void cogroupInputsKeepTheirExpressions() {
        Studio studio;
        addBeside(studio, "cogroup");
        studio.drag(studio.outputPoint("a"), studio.cardPoint("cogroup"));
        studio.drag(studio.outputPoint("b"), studio.cardPoint("cogroup"));
        studio.fill("inputs.0.add", "agg + 1");
        studio.fill("inputs.1.add", "agg + 2");
        studio.click(studio.cardPoint("a"));
        studio.press("Del");
        const Json::Array inputs = studio.document.pipeline().find("cogroup")->settings["inputs"].items();
        QCOMPARE(inputs.at(0)["add"].text() + "|" + inputs.at(1).dump(), R"(agg + 1|{"from": "b", "add": "agg + 2"})");
    }

    void wiresFollowTheBranchesOfASplit() {
        Studio studio;
        addBeside(studio, "split");
        studio.click("add branches");
        studio.press("Ctrl+K");
        studio.type("log\n");
        studio.press("Ctrl+0");
        studio.drag(studio.outputPoint("split", 1), studio.inputPoint("log"));
        studio.click(studio.cardPoint("split"));
        studio.fill("branches.1.name", "rest\n");
        QCOMPARE(studio.inputs("log"), "split.rest");
        studio.fill("id", "by\n");
        QCOMPARE(studio.inputs("log"), "by.rest");
    }

    void refusesACycle() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.drag(studio.outputPoint("new"), studio.inputPoint("first"));
        QVERIFY(!studio.document.modified());
    }

    void splicesIntoAWireAndRejoins() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.drag(studio.palettePoint("log"), (studio.outputPoint("new") + studio.inputPoint("out")) / 2);
        QCOMPARE(studio.inputs("log") + " " + studio.inputs("out"), "new log");
        studio.press("Ctrl+Del");
        QCOMPARE(studio.inputs("out"), "new");
        studio.click((studio.outputPoint("ids") + studio.inputPoint("first")) / 2);
        studio.press("Del");
        QCOMPARE(studio.inputs("first"), "");
    }

    void boxSelectsMovesAndPastes() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.drag(studio.cardPoint("changes") - QPoint(0, 90), studio.cardPoint("new"));
        QCOMPARE(studio.document.selection(), (Selection{"changes", "new"}));
        const double top = studio.document.positionOf("first")->y;
        studio.drag(studio.cardPoint("new"), studio.cardPoint("new") + QPoint(0, 60));
        QVERIFY(studio.document.positionOf("changes")->y > top + 40);
        QCOMPARE(studio.document.positionOf("first")->y, top);
        studio.press("Ctrl+C");
        studio.press("Ctrl+V");
        QCOMPARE(studio.document.selection(), (Selection{"changes2", "new2"}));
        QCOMPARE(studio.inputs("changes2") + "|" + studio.inputs("new2"), "|changes2");
    }

    void pansAndZooms() {
        Studio studio;
        studio.openSample("distinct-wrong");
        const QPoint before = studio.cardPoint("changes");
        studio.drag(before, before + QPoint(40, 30), Qt::MiddleButton);
        QVERIFY((studio.cardPoint("changes") - before - QPoint(40, 30)).manhattanLength() <= 2);
        const double zoom = studio.canvas.zoom();
        const QPoint held = studio.cardPoint("new");
        QTest::wheelEvent(studio.window.windowHandle(), held, {0, 240}, {}, Qt::ControlModifier);
        QVERIFY(studio.canvas.zoom() > zoom);
        QVERIFY((studio.cardPoint("new") - held).manhattanLength() <= 3);
        studio.press("Ctrl+0");
        QCOMPARE(studio.cardPoint("changes"), before);
        QVERIFY(!studio.document.modified());
    }

    void showsAProblemOnItsNodeAndInTheList() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.click(studio.cardPoint("new"));
        studio.fill("where", "value !=");
        QCOMPARE(studio.canvas.graph().node("new")->card().problems.size(), 1);
        studio.clickTab("Problems");
        QCOMPARE(studio.column("problems", "Node") + " " + studio.column("problems", "Setting"), "new where");
        studio.press("Ctrl+Z");
        QCOMPARE(studio.column("problems", "Node"), "first new");
        WEIR_VERIFY_CONTAINS(studio.column("problems", "Problem").toStdString(), "Hazard cached-updates");
        studio.clickTab("describe()");
        WEIR_VERIFY_CONTAINS(studio.find<QPlainTextEdit>("describe").toPlainText().toStdString(), "Sub-topology: 0");
    }

    void formsKeepWhatTheyDoNotShow() {
        Studio studio;
        studio.openText(R"({"weir": 1, "name": "x", "nodes": [{"id": "n", "op": "count", "future": [1],
            "window": {"type": "tumbling", "size": "5m", "odd": true, "grace": "0s"}}]})");
        studio.click(studio.cardPoint("n"));
        studio.fill("window.size", "1h");
        QCOMPARE(studio.settings("n"),
                 R"({"future": [1], "window": {"type": "tumbling", "size": "1h", "odd": true, "grace": "0s"}})");
        studio.click("window.type");
        studio.type("session\n");
        const Json window = studio.document.pipeline().find("n")->settings["window"];
        QVERIFY(window.has("gap") && window.has("odd") && !window.has("size"));
    }

    void renamingKeepsReferences() {
        Studio studio;
        studio.openText(R"({"weir": 1, "name": "x", "nodes": [{"id": "t", "op": "table", "topic": "t"},
            {"id": "p", "op": "process", "script": "", "reads": {"t": "t"}}]})");
        studio.click(studio.cardPoint("t"));
        studio.fill("id", "p\n");
        QVERIFY(!studio.document.modified());
        studio.fill("id", "users\n");
        QCOMPARE(studio.settings("p"), R"({"script": "", "reads": {"t": "users"}})");
    }

    void editsANodeFromTheKeyboard() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.click(studio.canvasPoint(0.5, 0.1));
        for (int step = 0; step < 4; ++step) studio.press("Right");
        studio.type("\nfresh\t");
        studio.press("Ctrl+A");
        studio.type("true");
        QCOMPARE(studio.settings("fresh"), R"({"where": "true"})");
        studio.press("Esc");
        studio.press("Ctrl+Del");
        QCOMPARE(studio.inputs("out"), "changes");
    }

    void editsTopicsWithNothingSelected() {
        Studio studio;
        studio.openText(kTwoSources);
        studio.fill("topics.a.partitions", "4");
        QCOMPARE(studio.document.pipeline().topics.dump(), R"({"a": {"partitions": 4}})");
        studio.fill("topics.a.partitions", "");
        QVERIFY(!studio.document.modified());
    }

    void everyOperatorHasAFieldForEachSetting() {
        Studio studio;
        for (const Operator& each : operators()) {
            studio.press("Ctrl+K");
            studio.type(toQt(each.spec.op) + "\n");
            QCOMPARE(studio.document.selection(), Selection{each.spec.op});
            for (const SettingSpec& setting : each.spec.settings) QVERIFY(studio.find(toQt(setting.name)).isEnabled());
        }
    }
};

WEIR_SUITE(DrawingTest);

}  // namespace weir::ui

#include "drawing_test.moc"
