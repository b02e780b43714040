#include "ui/live/live_panel.h"

#include <absl/strings/str_join.h>

#include <QDateTime>
#include <QFileDialog>
#include <QSettings>

#include "core/base/text.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

QLineEdit* makeRememberedEdit(const QString& key, const QString& placeholder) {
    auto* edit = new QLineEdit(QSettings().value("live/" + key).toString());
    edit->setObjectName(key);
    edit->setAccessibleName(key);
    edit->setPlaceholderText(placeholder);
    QObject::connect(edit, &QLineEdit::textChanged, edit,
                     [key](const QString& text) { QSettings().setValue("live/" + key, text); });
    return edit;
}

QString phaseText(const WorkerStatus& status) {
    if (status.phase == WorkerStatus::Phase::Joining) return "Joining the group…";
    if (status.phase == WorkerStatus::Phase::Restoring)
        return QString("Restoring, %1 to go…").arg(status.restoreRemaining);
    return toQt("Running " + counted(status.tasks, "task") + ".");
}

QString tallyText(const RunReport& report) {
    QString text = toQt(absl::StrCat(counted(report.tally.processed, "record"), " processed, ", report.tally.written,
                                     " written, ", counted(report.tally.commits, "commit"), "."));
    const Millis wait = report.status.nextCommit - QDateTime::currentMSecsSinceEpoch();
    if (report.status.phase == WorkerStatus::Phase::Running && report.status.nextCommit != kNever && wait > 1000) {
        text += QString(" The next commit is in %1 s.").arg(wait / 1000);
    }
    return text;
}

}  // namespace

LivePanel::LivePanel(const Document& document, const ScenarioDocument& scenario, const Analysis& analysis,
                     LiveSession& session)
    : document_(document),
      scenario_(scenario),
      analysis_(analysis),
      session_(session),
      bootstrap_(makeRememberedEdit("bootstrap", "localhost:9092")),
      clientConfig_(makeRememberedEdit("clientConfig", tr("optional .properties file"))),
      send_(makeButton({}, "", [this] { sendOrStop(); })),
      run_(makeButton({}, "primary", [this] { runOrStop(); })),
      output_(new RecordTable("live output",
                              tr("Records appear here once the run has committed them to its output topics."))),
      outputPane_(new Pane(tr("Output"), output_)) {
    QToolButton* browse = makeToolButton("open", tr("Choose a client config file"), [this] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Client Config"), clientConfig_->text());
        if (!path.isEmpty()) clientConfig_->setText(path);
    });
    makeRow({makeLabel(tr("Broker"), "muted"), bootstrap_, makeLabel(tr("Client config"), "muted"), clientConfig_,
             browse, send_, run_},
            controls_);
    send_->setObjectName("send");
    send_->setToolTip(tr("Creates the pipeline's missing topics, and sends the scenario's records to them."));
    run_->setObjectName("run");
    banner_->setObjectName("live status");
    journal_->setObjectName("journal");
    journal_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    makeColumn({banner_, makePaneRow({{outputPane_, 600}, {new Pane(tr("Log"), journal_), 600}})}, this)
        ->setContentsMargins(8, 6, 8, 8);

    connect(&session, &LiveSession::changed, this, &LivePanel::showSession);
    connect(&analysis, &Analysis::updated, this, &LivePanel::showSession);
    connect(&document, &Document::logicChanged, this, [this] { editedSinceStart_ = true; });
    connect(&document, &Document::replaced, &session, &LiveSession::reset);
    showSession();
}

LiveJob LivePanel::job() const {
    return {.pipeline = document_.pipeline(),
            .folder = document_.folder(),
            .connection = {bootstrap_->text().trimmed().toStdString(), clientConfig_->text().trimmed().toStdString()}};
}

void LivePanel::runOrStop() {
    if (session_.phase() != LiveSession::Phase::Idle) return session_.stop();
    const std::shared_ptr<const Plan> plan = analysis_.compiled().plan;
    if (!plan) return;
    std::vector<std::string> topics;
    for (const TopicPlan& topic : plan->topics) {
        if (topic.role == TopicPlan::Role::External && topic.written) topics.push_back(topic.name);
    }
    editedSinceStart_ = false;
    session_.start(job(), std::move(topics));
}

void LivePanel::sendOrStop() {
    if (session_.sending()) return session_.stopSending();
    session_.send(job(), scenario_.text(), scenario_.name());
}

Activity LivePanel::activity() const {
    const std::optional<RunReport>& report = session_.news().report;
    if (!report || !report->plan || report->tally.nodes.empty()) return {};
    return {receivedByNode(*report->plan, report->tally), describeStops(*report->plan, report->tally)};
}

void LivePanel::showSession() {
    const LiveSession::News& news = session_.news();
    const bool idle = session_.phase() == LiveSession::Phase::Idle;
    const bool valid = analysis_.compiled().plan != nullptr;
    run_->setText(idle ? tr("Run") : tr("Stop"));
    run_->setIcon(icon(idle ? "play" : "stop", Tone::Accent));
    run_->setEnabled(valid || !idle);
    send_->setText(session_.sending() ? tr("Stop sending (%1)").arg(*session_.sending()) : tr("Send scenario"));
    send_->setIcon(icon(session_.sending() ? "stop" : "send"));
    send_->setEnabled(valid || session_.sending());
    bootstrap_->setEnabled(idle);
    clientConfig_->setEnabled(idle);

    if (const std::size_t known = std::exchange(shownOutputs_, news.outputCount); known != news.outputCount) {
        outputPane_->setSubtitle(
            output_->setRecords(news.outputs, news.outputCount, news.outputCount - std::min(known, news.outputCount)));
    }
    if (const QString log = toQt(absl::StrJoin(news.journal, "\n")); log != journal_->toPlainText()) {
        journal_->setPlainText(log);
        journal_->moveCursor(QTextCursor::End);
    }
    showStatus();
}

void LivePanel::showStatus() {
    const LiveSession::News& news = session_.news();
    const QString tally = news.report ? tallyText(*news.report) : "";
    if (!news.failure.empty()) {
        banner_->say(Tone::Error, tr("That failed."), toQt(news.failure));
    } else if (session_.phase() == LiveSession::Phase::Stopping) {
        banner_->say(Tone::Accent, tr("Committing and stopping…"), tally);
    } else if (session_.phase() == LiveSession::Phase::Running && news.report) {
        banner_->say(Tone::Success, phaseText(news.report->status),
                     tally + (editedSinceStart_ ? tr(" Your edits apply from the next run.") : ""));
    } else if (session_.phase() == LiveSession::Phase::Running || session_.sending()) {
        banner_->say(Tone::Accent, session_.sending().value_or(0) > 0 ? tr("Sending…") : tr("Connecting…"));
    } else if (news.report) {
        banner_->say(Tone::Muted, tr("Stopped."), tally);
    } else if (!analysis_.compiled().plan) {
        banner_->say(Tone::Muted, tr("Not running."), tr("Only a pipeline without problems can run."));
    } else {
        banner_->say(Tone::Muted, tr("Not running."),
                     tr("Send scenario creates missing topics and fills them. Run starts the pipeline on the broker."));
    }
}

}  // namespace weir::ui
