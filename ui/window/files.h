#pragma once

#include <QWidget>

#include "ui/window/workspace.h"

namespace weir::ui {

/// Opening, saving and exporting, with their dialogs. Nothing here loses the user's work without asking.
class Files : public QObject {
public:
    Files(Workspace& workspace, QWidget& window) : workspace_(workspace), window_(window) {}

    void newPipeline();
    void choosePipeline();
    void open(const std::filesystem::path& path);
    void openSample(const QString& name);
    /// The pipeline, and its scenario if that was edited. False if the user gave up or it failed.
    bool save();
    bool saveAs();

    void chooseScenario();
    void openScenario(const std::filesystem::path& path);
    bool saveScenario();
    bool saveScenarioAs();
    /// The inputs of the pipeline's tests, and then the scenario named after it, if there is one.
    [[nodiscard]] std::vector<std::filesystem::path> knownScenarios() const;

    void exportDiagram();
    /// Asks about unsaved work and a live run. True if the document may go.
    bool mayLeave();
    /// Offers to reload a file that another program has changed.
    void checkDisk();

    static QStringList recent();

private:
    void load(const std::filesystem::path& path);
    bool saveTo(const std::filesystem::path& path);
    bool mayDropScenario();
    [[nodiscard]] std::filesystem::path ownScenario() const;
    std::filesystem::path askWhereToSave(const QString& title, const std::filesystem::path& proposal,
                                         const QStringList& filters);
    bool check(const Status& status, const QString& what);

    Workspace& workspace_;
    QWidget& window_;
    JobRunner exporter_;
};

}  // namespace weir::ui
