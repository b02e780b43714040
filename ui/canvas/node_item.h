#pragma once

#include <QGraphicsItem>

#include "ui/canvas/card.h"

namespace weir::ui {

/// Draws a card. It takes no input: the canvas's gestures do.
class NodeItem final : public QGraphicsItem {
public:
    enum : std::uint32_t { Type = UserType + 1 };

    /// What a run has done at the node.
    struct RunMarks {
        std::optional<std::uint64_t> received;
        QString stops;
        bool active = false;
        bool operator==(const RunMarks&) const = default;
    };

    [[nodiscard]] const Card& card() const { return card_; }
    void setCard(Card card);
    void setChosen(bool chosen);
    [[nodiscard]] const RunMarks& runMarks() const { return marks_; }
    void setRunMarks(RunMarks marks);
    /// In the scene, without its ports and its note.
    [[nodiscard]] QRectF cardRect() const { return card_.rect().translated(pos()); }

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override;
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    void paintBody(QPainter& painter) const;
    void paintTexts(QPainter& painter) const;
    void paintPorts(QPainter& painter) const;
    void paintBadges(QPainter& painter) const;

    Card card_;
    RunMarks marks_;
    bool chosen_ = false;
};

/// False when zoomed so far out that details are not worth their time.
bool isReadable(const QPainter& painter);
/// The canvas has its own sizes, so that a layout looks the same on every desktop.
QFont canvasFont(int pixels, QFont::Weight weight = QFont::Normal);
void paintPill(QPainter& painter, QPointF centre, const QString& text, const QColor& color);
/// 999, 12k, 3M.
QString shortCount(std::uint64_t count);

}  // namespace weir::ui
