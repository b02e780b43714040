#include <QApplication>
#include <QTemporaryDir>

#include "tests/support/suite.h"
#include "ui/window/application.h"

int main(int argc, char** argv) {
    // Settings, samples and stores go to a home of the test's own.
    const QTemporaryDir home;
    for (const char* folder : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
        qputenv(folder, home.filePath(folder).toUtf8());
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    weir::ui::setUpApplication();
    return weir::test::runSuites(argc, argv);
}
