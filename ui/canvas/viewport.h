#pragma once

#include <QGraphicsView>

namespace weir::ui {

/// A view of an endless dotted sheet, which can be panned and zoomed.
class Viewport : public QGraphicsView {
public:
    Viewport();

    [[nodiscard]] double zoom() const { return transform().m11(); }
    void zoomBy(double factor) { zoomAround(viewport()->rect().center(), zoom() * factor); }
    /// Shows everything, and keeps doing so as the view is resized, until the user pans or zooms.
    void zoomToFit();
    /// Moves the sheet by so many pixels.
    void pan(QPointF pixels);

protected:
    [[nodiscard]] bool fitted() const { return fitted_; }
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void zoomAround(QPoint anchor, double factor);

    bool fitted_ = true;
};

inline constexpr double kGridStep = 8;
QPointF snapToGrid(QPointF point);

}  // namespace weir::ui
