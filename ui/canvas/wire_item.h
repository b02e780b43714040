#pragma once

#include <QGraphicsItem>

#include "ui/canvas/node_item.h"
#include "ui/document/edits.h"

namespace weir::ui {

/// The wire from an output of one card to an input of another. Both cards must outlive it.
class WireItem final : public QGraphicsItem {
public:
    enum : std::uint32_t { Type = UserType + 2 };

    WireItem(const NodeItem& from, std::size_t output, const NodeItem& to, std::size_t input);

    [[nodiscard]] const NodeItem& from() const { return from_; }
    [[nodiscard]] InputPort port() const { return {to_.card().id, input_}; }
    void followCards();
    void setChosen(bool chosen);
    void setRunMarks(std::optional<std::uint64_t> count, bool active);

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override { return path_.controlPointRect().adjusted(-26, -12, 26, 12); }
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    const NodeItem& from_;
    const NodeItem& to_;
    std::size_t output_;
    std::size_t input_;
    std::optional<OutputSummary> carries_;
    QPainterPath path_;
    std::optional<std::uint64_t> count_;
    bool active_ = false;
    bool chosen_ = false;
};

QPainterPath wirePath(QPointF from, QPointF to);
/// A stream is one line and a table two; a global table has its own colour, and a windowed key makes dashes.
void paintWire(QPainter& painter, const QPainterPath& path, const std::optional<OutputSummary>& carries);

}  // namespace weir::ui
