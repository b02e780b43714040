#pragma once

#include <QProgressBar>

#include "ui/timeline/input_pane.h"
#include "ui/timeline/transport.h"

namespace weir::ui {

/// The controls of a simulation, and its input, trace, cache, stores and output side by side.
class SimulationPanel : public QWidget {
public:
    SimulationPanel(Document& document, ScenarioDocument& scenario, const Analysis& analysis, Simulation& simulation);

    /// Belongs beside the panel's tab, where it takes no height from the panes.
    [[nodiscard]] QWidget* controls() const { return controls_; }
    [[nodiscard]] Transport& transport() const { return *transport_; }
    [[nodiscard]] InputPane& input() const { return *input_; }

private:
    QWidget* makeProfileBox();
    void showFrame();
    void showVerdict();
    void showProgress(int percent);

    Simulation& simulation_;
    QWidget* controls_ = new QWidget;
    Transport* transport_;
    Banner* banner_ = new Banner;
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* cancel_;
    QPushButton* again_;
    QLabel* clock_ = makeLabel({}, "muted");
    InputPane* input_;
    RowTable* trace_;
    RowTable* cache_;
    RowTable* stores_;
    RecordTable* output_;
    Pane* tracePane_;
    Pane* cachePane_;
    Pane* storesPane_;
    Pane* outputPane_;
};

}  // namespace weir::ui
