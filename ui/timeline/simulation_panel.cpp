#include "ui/timeline/simulation_panel.h"

#include "ui/base/strings.h"
#include "ui/timeline/config_controls.h"
#include "ui/timeline/frame_text.h"

namespace weir::ui {
namespace {

QString clockCaption(const RunView& view) {
    if (view.position == 0) return {};
    QString time = "Clock " + clockText(view.wallClock);
    if (view.nextCommit == kNever || view.finished) return time;
    return time + ", commit in " + toQt(formatDuration(std::max<Millis>(0, view.nextCommit - view.wallClock)));
}

}  // namespace

SimulationPanel::SimulationPanel(Document& document, ScenarioDocument& scenario, const Analysis& analysis,
                                 Simulation& simulation)
    : simulation_(simulation),
      transport_(new Transport(simulation)),
      cancel_(makeButton(tr("Cancel"), "link", [this] { simulation_.cancel(); })),
      again_(makeButton(tr("Run again"), "link", [this] { simulation_.rerun(); })),
      input_(new InputPane(scenario, analysis)),
      trace_(new RowTable("trace", traceColumns(), {})),
      cache_(new RowTable("cache", stateColumns(), tr("Updates wait here for a commit."))),
      stores_(new RowTable("stores", stateColumns(), tr("Nothing is stored."))),
      output_(new RecordTable("output", tr("Nothing has come out."))),
      tracePane_(new Pane(tr("This step"), trace_)),
      cachePane_(new Pane(tr("Cache"), cache_)),
      storesPane_(new Pane(tr("Stores"), stores_)),
      outputPane_(new Pane(tr("Output"), output_)) {
    makeRow({transport_, makeProfileBox(), new ConfigControls(document)}, controls_)->setStretch(0, 1);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(140);
    cancel_->setObjectName("cancel simulation");
    banner_->setObjectName("verdict");
    for (QWidget* tool : std::initializer_list<QWidget*>{progress_, cancel_, again_, clock_}) banner_->addTool(tool);
    QWidget* panes =
        makePaneRow({{input_, 255}, {tracePane_, 400}, {cachePane_, 215}, {storesPane_, 200}, {outputPane_, 260}});
    makeColumn({banner_, panes}, this)->setContentsMargins(8, 6, 8, 8);

    connect(&simulation, &Simulation::changed, this, &SimulationPanel::showFrame);
    connect(&simulation, &Simulation::verdictChanged, this, &SimulationPanel::showVerdict);
    connect(&simulation, &Simulation::progressed, this, &SimulationPanel::showProgress);
    showProgress(100);
}

QWidget* SimulationPanel::makeProfileBox() {
    auto* group = new QWidget;
    QHBoxLayout* row = makeRow({}, group, 0);
    const auto addChoice = [&](Profile profile, const QString& name, const QString& tip) {
        QPushButton* button = makeButton(name, "segment", [this, profile] { simulation_.setProfile(profile); });
        button->setObjectName(name);
        button->setToolTip(tip);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(profile == simulation_.profile());
        button->setProperty("first", row->isEmpty());
        row->addWidget(button);
    };
    addChoice(Profile::Production, tr("Production"), tr("Obeys partitions, the cache and the commit interval."));
    addChoice(Profile::TestDriver, tr("Test driver"),
              tr("Kafka's TopologyTestDriver: one partition, and a commit after every record."));
    return group;
}

void SimulationPanel::showFrame() {
    const auto& [now, before, line] = simulation_.frame();
    input_->showCursor(simulation_.steps() == 0 ? INT_MAX : line, now.linesDone > before.linesDone);
    trace_->setPlaceholder(now.position == 0 ? tr("What a step does to each record, and why one goes no further.")
                                             : tr("No record moves in this step."));
    trace_->setRows(traceRows(now.moment));
    tracePane_->setSubtitle(toQt(now.moment.title));
    cache_->setRows(stateRows(now.cache, before.cache, true));
    cachePane_->setSubtitle(stateCaption(now.cache));
    stores_->setRows(stateRows(now.stores, before.stores, false));
    storesPane_->setSubtitle(stateCaption(now.stores));
    outputPane_->setSubtitle(output_->setRecords(now.outputs, now.outputCount, now.outputCount - before.outputCount));
    clock_->setText(clockCaption(now));
}

void SimulationPanel::showVerdict() {
    const Verdict& verdict = simulation_.verdict();
    banner_->say(verdict.tone, verdict.headline, verdict.details);
}

void SimulationPanel::showProgress(int percent) {
    progress_->setValue(percent);
    progress_->setVisible(percent < 100);
    cancel_->setVisible(percent < 100);
    again_->setVisible(simulation_.cancelled());
    if (percent < 100) {
        banner_->say(Tone::Muted, tr("Simulating…"));
    } else {
        showVerdict();
    }
}

}  // namespace weir::ui
