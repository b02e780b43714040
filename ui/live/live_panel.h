#pragma once

#include <QLineEdit>

#include "ui/base/row_table.h"
#include "ui/base/widgets.h"
#include "ui/canvas/activity.h"
#include "ui/document/analysis.h"
#include "ui/document/scenario_document.h"
#include "ui/live/live_session.h"

namespace weir::ui {

/// Runs the document on a broker. The connection is kept in the user's settings, never in the pipeline.
class LivePanel : public QWidget {
public:
    LivePanel(const Document& document, const ScenarioDocument& scenario, const Analysis& analysis,
              LiveSession& session);

    /// Belongs beside the panel's tab.
    [[nodiscard]] QWidget* controls() const { return controls_; }
    void runOrStop();
    [[nodiscard]] Activity activity() const;

private:
    void sendOrStop();
    [[nodiscard]] LiveJob job() const;
    void showSession();
    void showStatus();

    const Document& document_;
    const ScenarioDocument& scenario_;
    const Analysis& analysis_;
    LiveSession& session_;
    QWidget* controls_ = new QWidget;
    QLineEdit* bootstrap_;
    QLineEdit* clientConfig_;
    QPushButton* send_;
    QPushButton* run_;
    Banner* banner_ = new Banner;
    RecordTable* output_;
    Pane* outputPane_;
    QPlainTextEdit* journal_ = makeTextPage();
    std::size_t shownOutputs_ = 0;
    bool editedSinceStart_ = false;
};

}  // namespace weir::ui
