#pragma once

#include "simulator/pipeline_tests.h"
#include "ui/base/job_runner.h"
#include "ui/base/row_table.h"
#include "ui/base/widgets.h"
#include "ui/document/document.h"

namespace weir::ui {

/// What `weir test` would say of the pipeline as drawn.
class TestsPanel : public QWidget {
public:
    explicit TestsPanel(const Document& document);

    /// Belongs beside the panel's tab.
    [[nodiscard]] QWidget* controls() const { return controls_; }
    void run();
    [[nodiscard]] bool busy() const { return runner_.busy(); }

private:
    void showResults(const std::vector<TestResult>& results);
    /// Ends a run, and drops results that may no longer hold.
    void clear(Tone tone, const QString& verdict, const QString& details = {});

    const Document& document_;
    QWidget* controls_ = new QWidget;
    QPushButton* cancel_;
    Banner* banner_ = new Banner;
    RowTable* results_;
    QPlainTextEdit* failures_ = makeTextPage();
    JobRunner runner_;
};

}  // namespace weir::ui
