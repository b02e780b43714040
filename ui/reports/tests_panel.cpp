#include "ui/reports/tests_panel.h"

#include "core/base/text.h"
#include "ui/base/strings.h"

namespace weir::ui {

TestsPanel::TestsPanel(const Document& document)
    : document_(document),
      cancel_(makeButton(tr("Cancel"), "link", [this] { clear(Tone::Muted, tr("The tests were cancelled.")); })),
      results_(new RowTable("test results", {"Result", "Test"}, {})) {
    makeRow({nullptr, makeButton(tr("Run tests"), "primary", [this] { run(); })}, controls_);
    banner_->setObjectName("test summary");
    banner_->addTool(cancel_);
    failures_->setObjectName("test failures");
    failures_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    QWidget* panes = makePaneRow({{new Pane(tr("Tests"), results_), 450}, {new Pane(tr("Failures"), failures_), 750}});
    makeColumn({banner_, panes}, this)->setContentsMargins(8, 6, 8, 8);
    connect(&document, &Document::logicChanged, this, [this] {
        const std::size_t count = document_.pipeline().tests.items().size();
        clear(Tone::Muted, toQt("The pipeline has " + counted(count, "test") + "."),
              count == 0 ? tr("They are listed under \"tests\" in its file.") : tr("Press Ctrl+T to run them."));
    });
}

void TestsPanel::run() {
    if (document_.pipeline().tests == Json::Array{}) return;
    clear(Tone::Accent, tr("Running the tests…"));
    cancel_->show();
    runner_.start([this, pipeline = document_.pipeline(), folder = document_.folder()](const Job& job) {
        job.post([this, results = runPipelineTests(pipeline, folder, {}, job.stopToken())] {
            results ? showResults(*results)
                    : clear(Tone::Error, tr("The tests cannot run."), toQt(results.error().message));
        });
    });
}

void TestsPanel::showResults(const std::vector<TestResult>& results) {
    std::vector<Row> rows;
    QStringList failures;
    for (const TestResult& result : results) {
        const bool passed = result.verdict == TestResult::Verdict::Passed;
        rows.push_back(
            {{passed ? tr("passed") : tr("failed"), toQt(result.name)}, passed ? Tone::Success : Tone::Error});
        if (!passed) failures << toQt(result.name + "\n" + result.message);
    }
    clear(
        failures.isEmpty() ? Tone::Success : Tone::Error,
        toQt(absl::StrCat(std::ssize(results) - failures.size(), " of ", counted(results.size(), "test"), " passed.")));
    results_->setRows(std::move(rows));
    failures_->setPlainText(failures.join("\n\n"));
}

void TestsPanel::clear(Tone tone, const QString& verdict, const QString& details) {
    runner_.cancel();
    cancel_->hide();
    results_->setRows({});
    failures_->clear();
    banner_->say(tone, verdict, details);
}

}  // namespace weir::ui
