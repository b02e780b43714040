#include <QApplication>
#include <QCommandLineParser>

#include "ui/window/application.h"
#include "ui/window/main_window.h"

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    weir::ui::setUpApplication();

    QCommandLineParser parser;
    parser.setApplicationDescription("Draws a stream topology, steps it through simulated time and runs it on Kafka.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "A pipeline to open.", "[FILE]");
    const bool understood = parser.parse(QApplication::arguments());
    if (!understood || parser.positionalArguments().size() > 1) {
        const QString cause = understood ? "Give at most one file." : parser.errorText();
        QCommandLineParser::showMessageAndExit(QCommandLineParser::MessageType::Error, "weir-studio: " + cause + "\n",
                                               2);
    }
    parser.process(application);

    weir::ui::MainWindow window;
    window.show();
    for (const QString& file : parser.positionalArguments()) window.open(file.toStdString());
    return QApplication::exec();
}
