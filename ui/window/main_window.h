#pragma once

#include <QMainWindow>

#include "ui/canvas/arranger.h"
#include "ui/window/files.h"

namespace weir::ui {

class Deck;
class Inspector;
class LivePanel;
class OperatorPalette;
class ProblemsPanel;
class SimulationPanel;
class TestsPanel;

/// Wires the panels of one workspace together. Its menus are in menus.cpp.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    void open(const std::filesystem::path& path) { files_.open(path); }
    Workspace& workspace() { return workspace_; }
    /// True while an answer from another thread is still to come, a live run's apart.
    [[nodiscard]] bool busy() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void arrangePanels();
    void connectPanels();
    void showTitle();
    void showActivity();

    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addRunMenu();
    void addScenarioActions(QMenu& menu);
    /// Also puts the action above the canvas.
    void pin(QAction* action, const QString& iconName);

    Workspace workspace_;
    Files files_{workspace_, *this};
    Canvas* canvas_;
    Arranger* arranger_;
    OperatorPalette* palette_;
    Inspector* inspector_;
    SimulationPanel* simulationPanel_;
    LivePanel* livePanel_;
    ProblemsPanel* problemsPanel_;
    TestsPanel* testsPanel_;
    Deck* views_;
    Deck* panels_;
};

}  // namespace weir::ui
