#include "ui/canvas/viewport.h"

#include <QGraphicsItem>
#include <QScrollBar>
#include <QWheelEvent>
#include <cmath>

#include "ui/base/theme.h"

namespace weir::ui {
namespace {

constexpr double kLeastZoom = 0.02;
constexpr double kMostZoom = 3;
constexpr double kMostZoomToFit = 1.15;

}  // namespace

Viewport::Viewport() {
    setFrameShape(NoFrame);
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(NoAnchor);
}

void Viewport::zoomToFit() {
    QRectF content;
    for (const QGraphicsItem* item : items()) {
        if (item->isVisible()) content |= item->sceneBoundingRect();
    }
    double factor = 1;
    if (!content.isEmpty()) factor = std::min((width() - 8) / content.width(), (height() - 30) / content.height());
    factor = std::clamp(factor, kLeastZoom, kMostZoomToFit);
    setTransform(QTransform::fromScale(factor, factor));
    centerOn(content.center());
    fitted_ = true;
}

void Viewport::pan(QPointF pixels) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - qRound(pixels.x()));
    verticalScrollBar()->setValue(verticalScrollBar()->value() - qRound(pixels.y()));
    fitted_ = false;
}

void Viewport::zoomAround(QPoint anchor, double factor) {
    const QPointF held = mapToScene(anchor);
    factor = std::clamp(factor, kLeastZoom, kMostZoom);
    setTransform(QTransform::fromScale(factor, factor));
    pan(anchor - mapFromScene(held));
}

void Viewport::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomAround(event->position().toPoint(), zoom() * std::pow(1.0015, event->angleDelta().y()));
        return;
    }
    const QPoint delta = event->pixelDelta().isNull() ? event->angleDelta() / 2 : event->pixelDelta();
    pan(event->modifiers().testFlag(Qt::ShiftModifier) && delta.x() == 0 ? delta.transposed() : delta);
}

void Viewport::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    if (fitted_) zoomToFit();
}

void Viewport::drawBackground(QPainter* painter, const QRectF& rect) {
    painter->fillRect(rect, colors().canvas);
    double step = 3 * kGridStep;
    while (step * zoom() < 16) step *= 2;
    QPolygonF dots;
    for (int column = qFloor(rect.left() / step); column * step < rect.right(); ++column) {
        for (int row = qFloor(rect.top() / step); row * step < rect.bottom(); ++row)
            dots << QPointF(column, row) * step;
    }
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->setPen(QPen(colors().dark ? colors().outline : colors().faint.lighter(112), 0));
    painter->drawPoints(dots);
    painter->setRenderHint(QPainter::Antialiasing);
}

QPointF snapToGrid(QPointF point) { return QPointF((point / kGridStep).toPoint()) * kGridStep; }

}  // namespace weir::ui
