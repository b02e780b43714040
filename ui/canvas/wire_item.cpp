#include "ui/canvas/wire_item.h"

#include <QPainter>

#include "ui/base/strings.h"
#include "ui/base/theme.h"

namespace weir::ui {

WireItem::WireItem(const NodeItem& from, std::size_t output, const NodeItem& to, std::size_t input)
    : from_(from), to_(to), output_(output), input_(input), carries_(from.card().outputs[output].carries) {
    setZValue(-1);
    if (carries_) setToolTip(plainTip(flowText(*carries_)));
    followCards();
}

void WireItem::followCards() {
    QPainterPath path =
        wirePath(from_.pos() + from_.card().outputPoint(output_), to_.pos() + to_.card().inputPoint(input_));
    if (path == path_) return;
    prepareGeometryChange();
    path_ = std::move(path);
}

void WireItem::setChosen(bool chosen) {
    if (std::exchange(chosen_, chosen) != chosen) update();
}

void WireItem::setRunMarks(std::optional<std::uint64_t> count, bool active) {
    if (count == count_ && active == active_) return;
    count_ = count;
    active_ = active;
    update();
}

QPainterPath WireItem::shape() const { return QPainterPathStroker(QPen(Qt::black, 14)).createStroke(path_); }

void WireItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    if (!isReadable(*painter))
        return painter->strokePath(path_, QPen(active_ ? colors().success : flowColor(carries_), 0));
    if (chosen_ || active_) {
        QColor glow = chosen_ ? colors().accent : colors().success;
        glow.setAlpha(chosen_ ? 130 : 80);
        painter->strokePath(path_, QPen(glow, 10));
    }
    paintWire(*painter, path_, carries_);
    if (count_) {
        paintPill(*painter, path_.pointAtPercent(0.5), shortCount(*count_),
                  active_ ? colors().success : colors().muted);
    }
}

QPainterPath wirePath(QPointF from, QPointF to) {
    const QPointF reach(std::clamp(std::abs(to.x() - from.x()) / 2 + std::abs(to.y() - from.y()) / 6, 20.0, 140.0), 0);
    QPainterPath path(from);
    path.cubicTo(from + reach, to - reach, to);
    return path;
}

void paintWire(QPainter& painter, const QPainterPath& path, const std::optional<OutputSummary>& carries) {
    const bool doubled = carries && carries->kind != OutputSummary::Kind::Stream;
    QPen pen(flowColor(carries), doubled ? 5.5 : 1.8, Qt::SolidLine, Qt::FlatCap);
    if (carries && carries->formats.key.windowed()) pen.setDashPattern({7 / pen.widthF(), 3 / pen.widthF()});
    painter.strokePath(path, pen);
    if (doubled) painter.strokePath(path, QPen(colors().canvas, 2, Qt::SolidLine, Qt::FlatCap));
}

}  // namespace weir::ui
