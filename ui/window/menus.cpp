#include <QActionGroup>
#include <QMenuBar>

#include "ui/base/strings.h"
#include "ui/canvas/clipboard.h"
#include "ui/canvas/operator_palette.h"
#include "ui/document/samples.h"
#include "ui/live/live_panel.h"
#include "ui/reports/tests_panel.h"
#include "ui/timeline/simulation_panel.h"
#include "ui/window/deck.h"
#include "ui/window/main_window.h"

namespace weir::ui {
namespace {

/// A submenu that is filled each time it opens.
void addLiveMenu(QMenu& parent, const QString& title, std::function<void(QMenu&)> fill) {
    QMenu* menu = parent.addMenu(title);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill = std::move(fill)] {
        menu->clear();
        fill(*menu);
        if (menu->isEmpty()) menu->addAction(QMenu::tr("None"))->setEnabled(false);
    });
}

}  // namespace

void MainWindow::pin(QAction* action, const QString& iconName) {
    action->setObjectName(iconName);
    action->setIcon(icon(iconName, Tone::Muted));
    action->setIconVisibleInMenu(false);
    views_->addTool(makeToolButton(action));
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&New"), QKeySequence::New, &files_, &Files::newPipeline);
    pin(menu->addAction(tr("&Open…"), QKeySequence::Open, &files_, &Files::choosePipeline), "open");
    addLiveMenu(*menu, tr("Open &Recent"), [this](QMenu& list) {
        for (const QString& path : Files::recent())
            list.addAction(plainCaption(path), this, [this, path] { open(path.toStdString()); });
    });
    addLiveMenu(*menu, tr("Open Sa&mple"), [this](QMenu& list) {
        for (const Sample& sample : samples())
            list.addAction(sample.name, this, [this, sample] { files_.openSample(sample.name); });
    });
    pin(menu->addAction(tr("&Save"), QKeySequence::Save, &files_, &Files::save), "save");
    menu->addAction(tr("Save &As…"), {"Ctrl+Shift+S"}, &files_, &Files::saveAs);
    menu->addSeparator();
    addScenarioActions(*menu);
    addScenarioActions(simulationPanel_->input().menu());
    menu->addSeparator();
    menu->addAction(tr("&Export Diagram…"), {"Ctrl+E"}, &files_, &Files::exportDiagram);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), {"Ctrl+Q"}, this, &QWidget::close);
}

void MainWindow::addScenarioActions(QMenu& menu) {
    addLiveMenu(menu, tr("This Pipeline's Scenarios"), [this](QMenu& list) {
        for (const std::filesystem::path& path : files_.knownScenarios()) {
            list.addAction(plainCaption(toQt(path.filename().string())), this,
                           [this, path] { files_.openScenario(path); });
        }
    });
    menu.addAction(tr("Open Scenario…"), &files_, &Files::chooseScenario);
    menu.addAction(tr("Save Scenario"), &files_, &Files::saveScenario);
    menu.addAction(tr("Save Scenario As…"), &files_, &Files::saveScenarioAs);
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = workspace_.document.history().createUndoAction(this);
    QAction* redo = workspace_.document.history().createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
    menu->addActions({undo, redo});
    pin(undo, "undo");
    pin(redo, "redo");
    menu->addSeparator();
    menu->addAction(tr("&Add Node"), {"Ctrl+K"}, palette_, qOverload<>(&QWidget::setFocus));

    // These keys mean something else in a table or a text, so they work only on the canvas.
    const auto add = [&](const QString& text, const QList<QKeySequence>& keys, std::function<void()> act) {
        QAction* action = menu->addAction(text, this, std::move(act));
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
        canvas_->addAction(action);
    };
    add(tr("Cu&t"), {QKeySequence::Cut}, [this] {
        copySelection(*canvas_);
        canvas_->removeSelection(false);
    });
    add(tr("&Copy"), {QKeySequence::Copy}, [this] { copySelection(*canvas_); });
    add(tr("&Paste"), {QKeySequence::Paste}, [this] { pasteNodes(*canvas_); });
    add(tr("D&uplicate"), {{"Ctrl+D"}}, [this] { duplicateSelection(*canvas_); });
    add(tr("&Delete"), {Qt::Key_Delete, Qt::Key_Backspace}, [this] { canvas_->removeSelection(false); });
    add(tr("Delete and Re&join"), {{"Ctrl+Del"}}, [this] { canvas_->removeSelection(true); });
    add(tr("&Select All"), {QKeySequence::SelectAll},
        [this] { workspace_.document.select(canvas_->graph().nodesIn(canvas_->sceneRect())); });
    connect(canvas_, &Canvas::menuWanted, menu, [menu](QPoint point) { menu->popup(point); });
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    menu->addAction(tr("Zoom &In"), canvas_, [this] { canvas_->zoomBy(1.25); })->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    menu->addAction(tr("Zoom &Out"), QKeySequence::ZoomOut, canvas_, [this] { canvas_->zoomBy(0.8); });
    pin(menu->addAction(tr("Zoom to &Fit"), {"Ctrl+0"}, canvas_, &Canvas::zoomToFit), "fit");
    pin(menu->addAction(tr("Lay Out &Automatically"), {"Ctrl+L"}, arranger_, &Arranger::arrange), "layout");
    menu->addSeparator();
    auto* group = new QActionGroup(menu);
    for (const auto& [choice, name] :
         {std::pair(Appearance::System, tr("Follow the &System")), std::pair(Appearance::Light, tr("&Light")),
          std::pair(Appearance::Dark, tr("&Dark"))}) {
        QAction* action = group->addAction(menu->addAction(name, this, [choice] { setAppearance(choice); }));
        action->setCheckable(true);
        action->setChecked(choice == appearance());
    }
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    for (QAction* action : simulationPanel_->transport().actions()) {
        menu->addAction(action);
        action->setIconVisibleInMenu(false);
        connect(action, &QAction::triggered, this, [this] { panels_->turnTo(simulationPanel_); });
    }
    menu->addSeparator();
    menu->addAction(tr("Run &Tests"), {"Ctrl+T"}, this, [this] {
        panels_->turnTo(testsPanel_);
        testsPanel_->run();
    });
    menu->addAction(tr("Run or Stop &Live"), {"Ctrl+R"}, this, [this] {
        panels_->turnTo(livePanel_);
        livePanel_->runOrStop();
    });
}

}  // namespace weir::ui
