#pragma once

#include <QMouseEvent>
#include <QPainter>
#include <memory>

namespace weir::ui {

class Canvas;

/// One drag on the canvas, from press to release, in scene coordinates. Destroying it unfinished cancels it.
class Gesture {
public:
    virtual ~Gesture() = default;
    virtual void move(QPointF point) = 0;
    virtual void finish() {}
    virtual void paint(QPainter& /*painter*/) const {}
};

/// Selects what was pressed, and returns the drag that may follow. Null if there is none.
std::unique_ptr<Gesture> startGesture(Canvas& canvas, const QMouseEvent& press, bool panning);

}  // namespace weir::ui
