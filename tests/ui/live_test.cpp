#include <absl/strings/str_replace.h>

#include <QUuid>

#include "tests/ui/studio.h"

namespace weir::ui {

class LiveTest : public QObject {
    Q_OBJECT

    static constexpr int kPatience = 90'000;

    /// Under names of its own, since other tests share the broker.
    static void openRenamed(Studio& studio, const std::string& sample) {
        studio.openSample(sample);
        const std::string tag = QUuid::createUuid().toString(QUuid::Id128).toStdString();
        studio.openText(
            absl::StrReplaceAll(studio.document.text(), {{"ids\"", "ids-" + tag + "\""}, {sample, sample + tag}}));
        studio.clickTab("Live");
        studio.fill("bootstrap", qEnvironmentVariable("WEIR_TEST_BOOTSTRAP"));
    }
    static std::string status(Studio& studio) {
        return static_cast<Banner&>(studio.find("live status")).text().toStdString();
    }

private slots:
    void init() {
        if (qEnvironmentVariableIsEmpty("WEIR_TEST_BOOTSTRAP")) QSKIP("WEIR_TEST_BOOTSTRAP names no broker");
    }

    void runsTheSamples_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<QString>("output");
        QTest::newRow("wrong") << "distinct-wrong" << "C";
        QTest::newRow("right") << "distinct-right" << "A B C";
    }
    void runsTheSamples() {
        QFETCH(QString, sample);
        QFETCH(QString, output);
        Studio studio;
        openRenamed(studio, sample.toStdString());
        studio.click("send");
        QTRY_VERIFY_WITH_TIMEOUT(studio.find<QPlainTextEdit>("journal").toPlainText().contains("Sent 5 records."),
                                 kPatience);
        studio.click("run");
        QTRY_VERIFY2_WITH_TIMEOUT(status(studio).contains("5 records processed"), status(studio).c_str(), kPatience);
        QCOMPARE(studio.canvas.graph().node(studio.document.pipeline().nodes.front().id)->runMarks().received, 5);
        studio.click("run");
        QTRY_VERIFY2_WITH_TIMEOUT(status(studio).starts_with("Stopped."), status(studio).c_str(), kPatience);
        QTRY_COMPARE_WITH_TIMEOUT(studio.column("live output", "Value"), output, kPatience);
        QVERIFY(!studio.window.isWindowModified());
    }

    void namesAMissingTopic() {
        Studio studio;
        openRenamed(studio, "distinct-right");
        studio.click("run");
        QTRY_VERIFY2_WITH_TIMEOUT(status(studio).starts_with("That failed."), status(studio).c_str(), kPatience);
        WEIR_VERIFY_CONTAINS(status(studio), "ids-");
        QCOMPARE(studio.find<QPushButton>("run").text(), "Run");
    }
};

WEIR_SUITE(LiveTest);

}  // namespace weir::ui

#include "live_test.moc"
