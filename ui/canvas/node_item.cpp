#include "ui/canvas/node_item.h"

#include <QPainter>

#include "ui/base/strings.h"
#include "ui/base/theme.h"

namespace weir::ui {
namespace {

constexpr double kCornerRadius = 9;
constexpr double kNoteHeight = 48;
constexpr double kReadableZoom = 0.35;

void paintLine(QPainter& painter, const QRectF& bounds, const QString& text, const QFont& font, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(bounds, QFontMetricsF(font).elidedText(text, Qt::ElideRight, bounds.width()),
                     QTextOption(alignment | Qt::AlignVCenter));
}

void paintPort(QPainter& painter, QPointF centre, const Card::Port& port) {
    const QColor color = flowColor(port.carries);
    painter.setPen(QPen(color, 1.6));
    painter.setBrush(port.link.empty() ? colors().surface : color);
    const QRectF bounds(centre - QPointF(4.5, 4.5), QSizeF(9, 9));
    const double radius = port.carries && port.carries->kind != OutputSummary::Kind::Stream ? 1.5 : 4.5;
    painter.drawRoundedRect(bounds, radius, radius);
}

QString tipOf(const Card& card) {
    QStringList lines = card.problems;
    if (!card.outputs.empty() && card.outputs[0].carries) lines << "Gives a " + flowText(*card.outputs[0].carries);
    for (const QString& store : card.stores) lines << "Store: " + store;
    for (const QString& topic : card.repartitionTopics) lines << "Repartitions through " + topic;
    if (!card.note.isEmpty()) lines << card.note;
    return plainTip(lines.join('\n'));
}

}  // namespace

void NodeItem::setCard(Card card) {
    prepareGeometryChange();
    card_ = std::move(card);
    setToolTip(tipOf(card_));
    update();
}

void NodeItem::setChosen(bool chosen) {
    if (std::exchange(chosen_, chosen) != chosen) update();
}

void NodeItem::setRunMarks(RunMarks marks) {
    if (marks == marks_) return;
    marks_ = std::move(marks);
    update();
}

QRectF NodeItem::boundingRect() const { return card_.rect().adjusted(-26, -32, 26, kNoteHeight + 8); }

QPainterPath NodeItem::shape() const {
    QPainterPath path;
    path.addRect(card_.rect());
    return path;
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    if (!isReadable(*painter)) {
        const QColor color = card_.problems.isEmpty() ? colors().of(card_.category) : colors().error;
        painter->fillRect(card_.rect(), chosen_ ? colors().text : color);
        return;
    }
    paintBody(*painter);
    paintTexts(*painter);
    paintPorts(*painter);
    paintBadges(*painter);
}

void NodeItem::paintBody(QPainter& painter) const {
    const QRectF rect = card_.rect();
    QColor edge = marks_.active ? colors().success : colors().outline;
    if (!card_.problems.isEmpty()) edge = colors().error;
    if (chosen_) edge = colors().accent;

    painter.setPen(Qt::NoPen);
    if (chosen_) {
        painter.setBrush(QColor(edge.red(), edge.green(), edge.blue(), 50));
        painter.drawRoundedRect(rect.adjusted(-4, -4, 4, 4), kCornerRadius + 4, kCornerRadius + 4);
    } else {
        painter.setBrush(QColor(0, 0, 0, colors().dark ? 70 : 14));
        painter.drawRoundedRect(rect.adjusted(-1, 1, 1, 3), kCornerRadius + 1, kCornerRadius + 1);
    }
    painter.setPen(QPen(edge, edge == colors().outline ? 1 : 1.6));
    painter.setBrush(colors().surface);
    painter.drawRoundedRect(rect, kCornerRadius, kCornerRadius);
    paintCategoryTile(painter, card_.category, {11, 9, 27, 27});
}

void NodeItem::paintTexts(QPainter& painter) const {
    paintLine(painter, {45, 6, kCardWidth - 51, 18}, toQt(card_.id), canvasFont(13, QFont::DemiBold), colors().text);
    double right = kCardWidth - 8;
    for (const auto& [name, shown] :
         {std::pair("store", !card_.stores.isEmpty()), std::pair("repartition", !card_.repartitionTopics.isEmpty())}) {
        if (shown) paintIcon(painter, name, {right -= 16, 23, 15, 15}, colors().table);
    }
    paintLine(painter, {45, 23, right - 45, 15}, card_.op, canvasFont(11), colors().muted);

    const QRectF strip(11, 43, kCardWidth - 22, 19);
    if (!card_.keySetting.isEmpty()) {
        QFont code = codeFont();
        code.setPixelSize(12);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().window);
        painter.drawRoundedRect(strip, 4, 4);
        paintLine(painter, strip.adjusted(5, 0, -3, 0), card_.keySetting, code, colors().text);
    } else if (!card_.outputs.empty() && card_.outputs[0].carries) {
        const Formats& formats = card_.outputs[0].carries->formats;
        paintLine(painter, strip, toQt(formats.key.name() + " → " + formats.value.name()), canvasFont(11),
                  colors().faint);
    }
    painter.setFont(canvasFont(12));
    painter.setPen(colors().muted);
    const double room = 3 * QFontMetricsF(painter.font()).lineSpacing();
    painter.drawText(QRectF(-18, card_.rect().bottom() + 7, kCardWidth + 36, std::min(room, kNoteHeight)),
                     Qt::AlignHCenter | Qt::TextWordWrap,
                     QFontMetricsF(painter.font()).elidedText(card_.note.simplified(), Qt::ElideRight, 3 * kCardWidth));
}

void NodeItem::paintPorts(QPainter& painter) const {
    const QSizeF room(kCardWidth - 44, 16);
    for (std::size_t index = 0; index < card_.inputs.size(); ++index) {
        const QPointF centre = card_.inputPoint(index);
        paintPort(painter, centre, card_.inputs[index]);
        paintLine(painter, {centre + QPointF(12, -8), room}, card_.inputs[index].label, canvasFont(11), colors().muted);
    }
    for (std::size_t index = 0; index < card_.outputs.size(); ++index) {
        const QPointF centre = card_.outputPoint(index);
        paintPort(painter, centre, card_.outputs[index]);
        paintLine(painter, {centre - QPointF(12 + room.width(), 8), room}, card_.outputs[index].label, canvasFont(11),
                  colors().muted, Qt::AlignRight);
    }
}

void NodeItem::paintBadges(QPainter& painter) const {
    const QPointF corner(kCardWidth - 4, 0);
    if (!card_.problems.isEmpty()) {
        painter.setPen(QPen(colors().canvas, 2));
        painter.setBrush(colors().error);
        painter.drawEllipse(corner, 10, 10);
        paintLine(painter, {corner - QPointF(9, 9), QSizeF(18, 18)}, "!", canvasFont(12, QFont::Bold), colors().surface,
                  Qt::AlignHCenter);
    } else if (marks_.received) {
        paintPill(painter, corner - QPointF(12, 0), shortCount(*marks_.received),
                  marks_.active ? colors().success : colors().muted);
    }
    if (!marks_.stops.isEmpty()) {
        paintPill(painter, {kCardWidth / 2, -20},
                  QFontMetricsF(canvasFont(12)).elidedText(marks_.stops, Qt::ElideRight, kCardWidth + 30),
                  colors().warning);
    }
}

bool isReadable(const QPainter& painter) { return painter.worldTransform().m11() >= kReadableZoom; }

QFont canvasFont(int pixels, QFont::Weight weight) {
    QFont font;
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

void paintPill(QPainter& painter, QPointF centre, const QString& text, const QColor& color) {
    painter.setFont(canvasFont(12));
    QRectF bounds(0, 0, std::max(20.0, QFontMetricsF(painter.font()).horizontalAdvance(text) + 13), 19);
    bounds.moveCenter(centre);
    painter.setPen(QPen(color, 0.8));
    painter.setBrush(colors().soft(color));
    painter.drawRoundedRect(bounds, 9.5, 9.5);
    painter.drawText(bounds, Qt::AlignCenter, text);
}

QString shortCount(std::uint64_t count) {
    if (count < 10'000) return QString::number(count);
    return count < 10'000'000 ? QString::number(count / 1000) + "k" : QString::number(count / 1'000'000) + "M";
}

}  // namespace weir::ui
