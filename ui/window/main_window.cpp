#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QScreen>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>

#include "ui/base/strings.h"
#include "ui/canvas/operator_palette.h"
#include "ui/inspector/inspector.h"
#include "ui/live/live_panel.h"
#include "ui/reports/problems_panel.h"
#include "ui/reports/tests_panel.h"
#include "ui/reports/text_views.h"
#include "ui/timeline/frame_text.h"
#include "ui/timeline/simulation_panel.h"
#include "ui/window/deck.h"
#include "ui/window/start_page.h"

namespace weir::ui {
namespace {

constexpr auto kGeometryKey = "geometry";

struct SplitPart {
    QWidget* widget;
    int size;
    int stretch;
};

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<SplitPart> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const SplitPart& part : parts) {
        splitter->addWidget(part.widget);
        splitter->setStretchFactor(splitter->count() - 1, part.stretch);
        sizes << part.size;
    }
    splitter->setSizes(sizes);
    return splitter;
}

}  // namespace

MainWindow::MainWindow()
    : canvas_(new Canvas(workspace_.document, workspace_.analysis)),
      arranger_(new Arranger(*canvas_)),
      palette_(new OperatorPalette),
      inspector_(new Inspector(workspace_.document, workspace_.analysis)),
      simulationPanel_(
          new SimulationPanel(workspace_.document, workspace_.scenario, workspace_.analysis, workspace_.simulation)),
      livePanel_(new LivePanel(workspace_.document, workspace_.scenario, workspace_.analysis, workspace_.live)),
      problemsPanel_(new ProblemsPanel(workspace_.analysis, [this](const std::string& id) { canvas_->reveal(id); })),
      testsPanel_(new TestsPanel(workspace_.document)),
      views_(new Deck),
      panels_(new Deck) {
    arrangePanels();
    connectPanels();
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addRunMenu();
    if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) {
        resize(QSize(1560, 940).boundedTo(screen()->availableSize()));
    }
    workspace_.document.reset();
    palette_->setFocus();
}

// The panels refer to the workspace, which would otherwise go first.
MainWindow::~MainWindow() {
    disconnect(&workspace_.document.history(), nullptr, nullptr, nullptr);
    for (QWidget* child : findChildren<QWidget*>()) child->blockSignals(true);
    delete takeCentralWidget();
}

void MainWindow::arrangePanels() {
    new StartPage(*canvas_, workspace_.document, files_);
    views_->addPage(tr("Canvas"), canvas_);
    views_->addPage("describe()", TextView::ofPlan(workspace_.document, workspace_.analysis));
    views_->addPage("JSON", TextView::ofFile(workspace_.document));
    panels_->addPage(tr("Simulate"), simulationPanel_, simulationPanel_->controls());
    panels_->addPage(tr("Live"), livePanel_, livePanel_->controls());
    panels_->addPage(tr("Tests"), testsPanel_, testsPanel_->controls());
    panels_->addPage(tr("Problems"), problemsPanel_);
    QSplitter* top = makeSplitter(Qt::Horizontal, {{palette_, 156, 0}, {views_, 900, 1}, {inspector_, 290, 0}});
    setCentralWidget(makeSplitter(Qt::Vertical, {{top, 420, 4}, {panels_, 320, 3}}));
}

void MainWindow::connectPanels() {
    connect(palette_, &OperatorPalette::chosen, canvas_, [this](const OperatorSpec& spec) {
        views_->turnTo(canvas_);
        canvas_->addOperator(spec);
    });
    connect(palette_, &OperatorPalette::dragged, canvas_, &Canvas::hoverOperator);
    connect(palette_, &OperatorPalette::dropped, canvas_, &Canvas::dropOperator);
    connect(canvas_, &Canvas::nodeAdded, inspector_, &Inspector::focusGap);
    connect(canvas_, &Canvas::settingsWanted, inspector_, &Inspector::startEditing);
    new QShortcut(Qt::Key_Escape, inspector_, canvas_, qOverload<>(&QWidget::setFocus), Qt::WidgetWithChildrenShortcut);

    connect(&workspace_.document, &Document::changed, this, &MainWindow::showTitle);
    connect(&workspace_.document, &Document::fileChanged, this, &MainWindow::showTitle);
    connect(&workspace_.scenario, &ScenarioDocument::fileChanged, this, &MainWindow::showTitle);
    connect(&workspace_.simulation, &Simulation::changed, this, &MainWindow::showActivity);
    connect(&workspace_.live, &LiveSession::changed, this, [this] {
        panels_->setTitle(livePanel_, workspace_.live.phase() == LiveSession::Phase::Idle ? tr("Live") : tr("Live ●"));
        showActivity();
    });
    connect(panels_->tabs(), &QTabBar::currentChanged, this, &MainWindow::showActivity);
    connect(&workspace_.analysis, &Analysis::updated, this, [this] {
        const std::size_t count = workspace_.analysis.compiled().problems.size() + workspace_.analysis.hazards().size();
        panels_->setTitle(problemsPanel_, count == 0 ? tr("Problems") : tr("Problems (%1)").arg(count));
    });
}

bool MainWindow::busy() const {
    return workspace_.analysis.busy() || workspace_.simulation.busy() || arranger_->busy() || testsPanel_->busy();
}

void MainWindow::showTitle() {
    const Document& document = workspace_.document;
    setWindowTitle(toQt(document.path().empty() ? document.pipeline().name : document.path().filename().string()) +
                   "[*]");
    setWindowModified(document.modified() || workspace_.scenario.modified());
}

void MainWindow::showActivity() {
    canvas_->graph().setActivity(panels_->page() == livePanel_ ? livePanel_->activity()
                                                               : activityOf(workspace_.simulation.frame().now));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_.mayLeave());
    if (event->isAccepted()) QSettings().setValue(kGeometryKey, saveGeometry());
}

void MainWindow::changeEvent(QEvent* event) {
    QMainWindow::changeEvent(event);
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        QMetaObject::invokeMethod(this, [this] { files_.checkDisk(); }, Qt::QueuedConnection);
    }
}

}  // namespace weir::ui
