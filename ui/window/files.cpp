#include "ui/window/files.h"

#include <QFileDialog>
#include <QSettings>

#include "core/base/files.h"
#include "core/exchange/diagram.h"
#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/document/samples.h"

namespace weir::ui {
namespace {

constexpr auto kRecentKey = "recentFiles";
constexpr auto kPipelineFilter = "Pipelines (*.weir.json)";
constexpr auto kScenarioFilter = "Scenarios (*.jsonl)";
constexpr auto kSaveAnswers = QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel;

void remember(const std::filesystem::path& path) {
    QStringList paths = Files::recent();
    paths.removeAll(toQt(path.string()));
    paths.prepend(toQt(path.string()));
    QSettings().setValue(kRecentKey, paths.mid(0, 8));
}

}  // namespace

QStringList Files::recent() { return QSettings().value(kRecentKey).toStringList(); }

bool Files::check(const Status& status, const QString& what) {
    if (!status) showError(&window_, what, status.error().message);
    return status.has_value();
}

void Files::newPipeline() {
    if (!mayLeave()) return;
    workspace_.document.reset();
    workspace_.scenario.reset();
}

void Files::choosePipeline() {
    const QString path =
        QFileDialog::getOpenFileName(&window_, tr("Open Pipeline"), toQt(workspace_.document.folder().string()),
                                     QString(kPipelineFilter) + ";;All files (*)");
    if (!path.isEmpty()) open(path.toStdString());
}

void Files::open(const std::filesystem::path& path) {
    if (mayLeave()) load(path);
}

void Files::load(const std::filesystem::path& path) {
    if (!check(workspace_.document.open(path), tr("The pipeline cannot be opened."))) return;
    remember(workspace_.document.path());
    const std::vector<std::filesystem::path> scenarios = knownScenarios();
    if (scenarios.empty()) return workspace_.scenario.reset();
    check(workspace_.scenario.reset(scenarios.front()), tr("The pipeline's scenario cannot be opened."));
}

void Files::openSample(const QString& name) {
    const Result<std::filesystem::path> path = installSample(name);
    if (path) return open(*path);
    showError(&window_, tr("The sample cannot be opened."), path.error().message);
}

bool Files::save() {
    finishTyping();
    Document& document = workspace_.document;
    if (document.path().empty()) return saveAs();
    document.noticeChangeOnDisk();
    if (document.conflicted() && ask(&window_, tr("Overwrite the file?"), tr("Another program has changed it."),
                                     QMessageBox::Yes | QMessageBox::No) != QMessageBox::Yes) {
        return false;
    }
    return saveTo(document.path());
}

bool Files::saveAs() {
    finishTyping();
    const Document& document = workspace_.document;
    const std::filesystem::path path =
        askWhereToSave(tr("Save Pipeline"),
                       document.path().empty() ? document.pipeline().name + ".weir.json" : document.path().string(),
                       {kPipelineFilter});
    return !path.empty() && saveTo(path);
}

bool Files::saveTo(const std::filesystem::path& path) {
    if (!check(workspace_.document.save(path), tr("The pipeline was not saved."))) return false;
    remember(workspace_.document.path());
    return !workspace_.scenario.modified() || saveScenario();
}

void Files::chooseScenario() {
    const QString path =
        QFileDialog::getOpenFileName(&window_, tr("Open Scenario"), toQt(workspace_.document.folder().string()),
                                     QString(kScenarioFilter) + ";;All files (*)");
    if (!path.isEmpty()) openScenario(path.toStdString());
}

void Files::openScenario(const std::filesystem::path& path) {
    if (mayDropScenario()) check(workspace_.scenario.open(path), tr("The scenario cannot be opened."));
}

bool Files::saveScenario() {
    std::filesystem::path path = workspace_.scenario.path();
    if (path.empty() && !QFile::exists(ownScenario())) path = ownScenario();
    return path.empty() ? saveScenarioAs() : check(workspace_.scenario.save(path), tr("The scenario was not saved."));
}

bool Files::saveScenarioAs() {
    const std::filesystem::path path =
        askWhereToSave(tr("Save Scenario"), workspace_.document.folder() / "scenario.jsonl", {kScenarioFilter});
    return !path.empty() && check(workspace_.scenario.save(path), tr("The scenario was not saved."));
}

std::filesystem::path Files::ownScenario() const {
    const std::filesystem::path& path = workspace_.document.path();
    return path.empty() ? path : path.parent_path() / path.stem().replace_extension(".jsonl");
}

std::vector<std::filesystem::path> Files::knownScenarios() const {
    std::vector<std::filesystem::path> paths;
    const auto add = [&](const std::filesystem::path& path) {
        if (!std::ranges::contains(paths, path) && QFileInfo(path).isFile()) paths.push_back(path);
    };
    for (const Json& test : workspace_.document.pipeline().tests.items())
        add(workspace_.document.folder() / test["input"].string());
    add(ownScenario());
    return paths;
}

void Files::exportDiagram() {
    const std::shared_ptr<const Plan> plan = workspace_.analysis.compiled().plan;
    if (!plan) return showError(&window_, tr("There is no diagram yet."), "Only a pipeline without problems has one.");
    const std::filesystem::path path =
        askWhereToSave(tr("Export Diagram"), workspace_.document.folder() / workspace_.document.pipeline().name,
                       {"SVG picture (*.svg)", "PNG picture (*.png)", "Graphviz (*.dot)", "Mermaid (*.mmd)",
                        "describe() text (*.txt)"});
    if (path.empty()) return;
    const QString suffix = QFileInfo(path).suffix().toLower();
    const std::string format = suffix == "mmd" ? "mermaid" : suffix == "txt" ? "text" : suffix.toStdString();
    exporter_.start([this, plan, path, format](const Job& job) {
        const Status status = renderPlan(*plan, format).and_then([&](const std::string& bytes) {
            return writeFileAtomically(path, bytes);
        });
        job.post([this, status] { check(status, tr("The diagram was not exported.")); });
    });
}

std::filesystem::path Files::askWhereToSave(const QString& title, const std::filesystem::path& proposal,
                                            const QStringList& filters) {
    QFileDialog dialog(&window_, title, toQt(proposal.string()), filters.join(";;"));
    const auto followFilter = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    connect(&dialog, &QFileDialog::filterSelected, this, followFilter);
    followFilter(filters.first());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().first().toStdString() : "";
}

bool Files::mayLeave() {
    finishTyping();
    if (workspace_.live.phase() != LiveSession::Phase::Idle &&
        ask(&window_, tr("Stop the live run?"), tr("It commits its work first."),
            QMessageBox::Yes | QMessageBox::Cancel) != QMessageBox::Yes) {
        return false;
    }
    if (!workspace_.document.modified()) return mayDropScenario();
    const auto answer = ask(&window_, tr("Save the changes to %1?").arg(toQt(workspace_.document.pipeline().name)),
                            tr("They are lost otherwise."), kSaveAnswers);
    return answer == QMessageBox::Save ? save() : answer == QMessageBox::Discard;
}

bool Files::mayDropScenario() {
    if (!workspace_.scenario.modified()) return true;
    const auto answer =
        ask(&window_, tr("Save the changes to the scenario?"), tr("They are lost otherwise."), kSaveAnswers);
    return answer == QMessageBox::Save ? saveScenario() : answer == QMessageBox::Discard;
}

void Files::checkDisk() {
    Document& document = workspace_.document;
    const bool edited = document.modified();
    if (!document.noticeChangeOnDisk()) return;
    const QString question =
        tr("Another program has changed %1. Reload it?").arg(toQt(document.path().filename().string()));
    QString cost = edited ? tr("Your unsaved changes would be lost.") : tr("You have no unsaved changes to it.");
    if (workspace_.live.phase() != LiveSession::Phase::Idle) cost += tr(" The live run would stop.");
    if (ask(&window_, question, cost, QMessageBox::Yes | QMessageBox::No) == QMessageBox::Yes) {
        check(document.open(document.path()), tr("The pipeline cannot be opened."));
    }
}

}  // namespace weir::ui
