#pragma once

#include <QSlider>

#include "ui/base/widgets.h"
#include "ui/timeline/simulation.h"

namespace weir::ui {

/// Moves through a simulation: buttons, which are also its actions(), and a slider.
class Transport : public QWidget {
public:
    explicit Transport(Simulation& simulation);

private:
    QAction* addButton(const QString& iconName, const QString& text, const QKeySequence& keys,
                       std::function<void()> act);
    void showPosition();

    Simulation& simulation_;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* counter_ = makeLabel({}, "muted");
    QAction* play_ = nullptr;
};

}  // namespace weir::ui
