#pragma once

#include <QTimer>

#include "ui/canvas/gestures.h"
#include "ui/canvas/graph_scene.h"
#include "ui/canvas/viewport.h"

namespace weir::ui {

/// Where a new node goes, and how it is wired.
struct Placement {
    QPointF corner;
    std::string after;                ///< An output that feeds it.
    std::optional<InputPort> before;  ///< An input that it feeds.
};

/// Where the user draws. It turns mouse and keys into edits of the document.
class Canvas : public Viewport {
    Q_OBJECT

public:
    Canvas(Document& document, const Analysis& analysis);
    ~Canvas() override;

    Document& document() { return document_; }
    GraphScene& graph() { return graph_; }

    /// Adds a node after the selected one, into the selected wire, or else on its own.
    void addOperator(const OperatorSpec& spec);
    /// Opens a search box for the operator to add.
    void offerOperators(const Placement& placement);
    /// An operator is being dragged from the palette; `point` is on the screen.
    void hoverOperator(const OperatorSpec& spec, QPoint point);
    void dropOperator(const OperatorSpec& spec, QPoint point);

    void moveSelection(QPointF offset, const std::string& mergeKey = {});
    void removeSelection(bool rejoin);
    /// Selects a node and brings it into view.
    void reveal(const std::string& id);
    /// Says for a few seconds why something was refused.
    void explain(const QString& reason);

signals:
    void nodeAdded();
    /// By a double click or Enter.
    void settingsWanted();
    void menuWanted(QPoint screenPoint);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override { emit menuWanted(event->globalPos()); }
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& rect) override;

private:
    void place(const OperatorSpec& spec, const Placement& placement);
    [[nodiscard]] std::optional<Placement> dropPlacement(const OperatorSpec& spec, QPoint screenPoint) const;
    void selectNeighbour(std::ptrdiff_t step);
    void endGesture();

    Document& document_;
    GraphScene graph_;
    std::unique_ptr<Gesture> gesture_;
    std::unique_ptr<NodeItem> ghost_;
    bool spaceHeld_ = false;
    QString explanation_;
    QTimer explanationTimer_;
};

}  // namespace weir::ui
