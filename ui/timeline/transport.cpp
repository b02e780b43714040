#include "ui/timeline/transport.h"

#include <QAction>

namespace weir::ui {

Transport::Transport(Simulation& simulation) : simulation_(simulation) {
    QHBoxLayout* row = makeRow({}, this, 1);
    const auto goTo = [this](std::size_t step) {
        simulation_.setPlaying(false);
        simulation_.seek(step);
    };
    addButton("restart", tr("Restart"), {"Shift+F9"}, [goTo] { goTo(0); });
    addButton("back", tr("Step Back"), {"F9"},
              [this, goTo] { goTo(std::max<std::size_t>(simulation_.position(), 1) - 1); });
    play_ = addButton("play", tr("Play or Pause"), {"F5"}, [this] { simulation_.setPlaying(!simulation_.playing()); });
    addButton("step", tr("Step"), {"F10"}, [this, goTo] { goTo(simulation_.position() + 1); });
    addButton("end", tr("To the End"), {"Shift+F10"}, [this, goTo] { goTo(simulation_.steps()); });

    slider_->setObjectName("position");
    slider_->setAccessibleName(tr("Step"));
    slider_->setMinimumWidth(80);
    connect(slider_, &QSlider::valueChanged, this, goTo);
    row->addSpacing(8);
    row->addWidget(slider_, 1);
    row->addSpacing(8);
    row->addWidget(counter_);
    connect(&simulation, &Simulation::changed, this, &Transport::showPosition);
    showPosition();
}

QAction* Transport::addButton(const QString& iconName, const QString& text, const QKeySequence& keys,
                              std::function<void()> act) {
    QAction* action = addAction(icon(iconName), text, keys, this, std::move(act));
    action->setObjectName(iconName);
    action->setToolTip(text + " (" + keys.toString() + ")");
    layout()->addWidget(makeToolButton(action));
    return action;
}

void Transport::showPosition() {
    const int steps = static_cast<int>(std::min<std::size_t>(simulation_.steps(), INT_MAX));
    const QSignalBlocker notASeek(slider_);
    slider_->setRange(0, steps);
    slider_->setPageStep(std::max(1, steps / 10));
    slider_->setValue(static_cast<int>(std::min<std::size_t>(simulation_.position(), steps)));
    slider_->setEnabled(steps > 0);
    for (QAction* action : actions()) action->setEnabled(steps > 0);
    play_->setIcon(icon(simulation_.playing() ? "pause" : "play", Tone::Accent));

    const QString pattern = tr("Step %1 of %2");
    counter_->setText(steps == 0 ? "" : pattern.arg(slider_->value()).arg(steps));
    counter_->setMinimumWidth(counter_->fontMetrics().horizontalAdvance(pattern.arg(steps).arg(steps)) + 8);
}

}  // namespace weir::ui
