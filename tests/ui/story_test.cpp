#include <QSlider>

#include "tests/ui/studio.h"

namespace weir::ui {

class StoryTest : public QObject {
    Q_OBJECT

    static Banner& verdict(Studio& studio) { return static_cast<Banner&>(studio.find("verdict")); }

private slots:
    void drawsTheWrongTopologyFromAnEmptyCanvas() {
        Studio studio;
        studio.drag(studio.palettePoint("stream"), studio.canvasPoint(0.12, 0.3));
        studio.type("ids");
        studio.press("Ctrl+K");
        studio.type("reduce\n'stop'");
        studio.drag(studio.palettePoint("toStream"), studio.canvasPoint(0.6, 0.3));
        studio.drag(studio.outputPoint("reduce"), studio.inputPoint("toStream"));
        studio.drag(studio.outputPoint("toStream"), studio.canvasPoint(0.4, 0.75));
        studio.type("filter\nvalue != 'stop'");
        studio.press("Ctrl+K");
        studio.type("to\ndistinct-ids");
        QCOMPARE(studio.inputs("to") + studio.inputs("filter") + studio.inputs("reduce"), "filtertoStreamstream");

        studio.click("processing.guarantee");
        studio.press("Up");
        studio.type("\n");
        studio.fill("commit.interval.ms", "30s\n");
        QCOMPARE(studio.document.pipeline().config.dump(),
                 R"({"processing.guarantee": "at_least_once", "commit.interval.ms": 30000})");

        studio.click("new key");
        studio.type("A\tA\nB\tB\nB\tB\nA\tA\nC\tC\n");
        QCOMPARE(studio.column("output", "Value"), "C");
        QCOMPARE(verdict(studio).tone(), Tone::Warning);
        WEIR_VERIFY_CONTAINS(verdict(studio).text().toStdString(),
                             "The test driver gives A, B, C. Production gives only C.");
        studio.click("Test driver");
        QCOMPARE(studio.column("output", "Value"), "A B C");

        studio.click("new key");
        studio.type("C\tC\n");
        QCOMPARE(studio.column("output", "Value"), "A B C");
        studio.click("Production");
        QCOMPARE(studio.column("output", "Value"), "");
        WEIR_VERIFY_CONTAINS(verdict(studio).text().toStdString(), "Production gives nothing.");

        studio.fill("statestore.cache.max.bytes", "off\n");
        QCOMPARE(studio.column("output", "Value"), "A B C");
        QCOMPARE(verdict(studio).tone(), Tone::Success);
    }

    void playsTheSamples_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("output");
        QTest::newRow("wrong") << "distinct-wrong" << "C";
        QTest::newRow("right") << "distinct-right" << "A B C";
    }
    void playsTheSamples() {
        QFETCH(QString, sample);
        QFETCH(QString, output);
        Studio studio;
        studio.click(sample);
        QCOMPARE(studio.column("output", "Value"), output);
        studio.click("restart");
        QCOMPARE(studio.column("output", "Value"), "");
        studio.click("play");
        QTRY_VERIFY_WITH_TIMEOUT(studio.window.workspace().simulation.frame().now.finished, 60'000);
        QCOMPARE(studio.column("output", "Value"), output);
        studio.click("Test driver");
        QCOMPARE(studio.column("output", "Value"), "A B C");
        QVERIFY(!studio.window.isWindowModified());
    }

    void stepsShowWhyARecordStopped() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.click("restart");
        for (int step = 0; step < 4; ++step) studio.press("F10");
        QCOMPARE(studio.column("cache", "Value"), "stop stop");
        studio.click("back");
        QCOMPARE(studio.column("cache", "Key") + "=" + studio.column("cache", "Value"), "B A=stop A");
        const auto& cache = static_cast<RowTable&>(studio.find("cache")).rows();
        QVERIFY(cache[0].changed && !cache[1].changed);
        WEIR_VERIFY_CONTAINS(studio.column("trace", "What happens").toStdString(), "cache");
        QVERIFY(studio.canvas.graph().node("first")->runMarks().active);
        QVERIFY(!studio.canvas.graph().node("new")->runMarks().active);
        QCOMPARE(studio.canvas.graph().node("ids")->runMarks().received, 3);

        auto& slider = studio.find<QSlider>("position");
        studio.drag(studio.centreOf(slider), studio.centreOf(slider) + QPoint(slider.width(), 0));
        QCOMPARE(studio.column("stores", "Value"), "stop stop C");
        WEIR_VERIFY_CONTAINS(studio.canvas.graph().node("new")->runMarks().stops.toStdString(), "2 filtered");
    }

    void editsTheScenarioInTheTableAndAsText() {
        Studio studio;
        studio.openSample("distinct-wrong");
        auto& table = studio.find<QTreeView>("input");
        const auto cell = [&](int row) {
            return table.viewport()->mapTo(&studio.window, table.visualRect(table.model()->index(row, 2)).center());
        };
        studio.click(cell(2));
        studio.press("F2");
        studio.type("D\n");
        QCOMPARE(studio.column("output", "Key"), "B D C");
        studio.click(cell(0));
        studio.press("Del");
        QCOMPARE(studio.column("output", "Key"), "B D A C");

        studio.click("scenario as text");
        studio.fill("scenario text", "{\"key\": \"Z\", \"value\": \"Z\"}\n{oops");
        QCOMPARE(verdict(studio).tone(), Tone::Error);
        WEIR_VERIFY_CONTAINS(verdict(studio).text().toStdString(), "ids.jsonl");
        for (int step = 0; step < 3; ++step) studio.click("undo");
        QCOMPARE(*studio.window.workspace().scenario.text(), contentOf(studio.path("ids.jsonl")));
        QCOMPARE(studio.column("output", "Key"), "C");
    }

    void editingAsTextKeepsOtherCharacters() {
        Studio studio;
        ScenarioDocument& scenario = studio.window.workspace().scenario;
        scenario.setText("set", "no\u00a0break");
        studio.click("scenario as text");
        studio.click("scenario text");
        studio.type("!");
        QCOMPARE(*scenario.text(), "no\u00a0break!");
    }

    void runsThePipelinesTests() {
        Studio studio;
        studio.openSample("distinct-wrong");
        studio.press("Ctrl+T");
        QCOMPARE(studio.column("test results", "Result"), "passed passed passed");
        studio.click(studio.cardPoint("new"));
        studio.fill("where", "value == 'C'");
        QCOMPARE(studio.column("test results", "Result"), "");
        studio.press("Ctrl+T");
        QCOMPARE(studio.column("test results", "Result"), "passed failed passed");
    }

    void dropsStaleAndCancelledRuns() {
        Studio studio;
        studio.openSample("distinct-right");
        Workspace& workspace = studio.window.workspace();
        std::string many;
        for (int key = 0; key < 50'000; ++key)
            absl::StrAppend(&many, R"({"key": "k)", key, R"(", "value": "v"})", "\n");
        workspace.scenario.setText("many", many);
        QTest::qWait(30);
        workspace.simulation.cancel();
        studio.settle();
        QCOMPARE(verdict(studio).text(), "The simulation was cancelled.");
        QCOMPARE(studio.column("output", "Key"), "");
        workspace.simulation.rerun();
        QTest::qWait(30);
        studio.click("undo");
        QCOMPARE(studio.column("output", "Key"), "A B C");
    }
};

WEIR_SUITE(StoryTest);

}  // namespace weir::ui

#include "story_test.moc"
