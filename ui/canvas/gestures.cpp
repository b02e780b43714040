#include "ui/canvas/gestures.h"

#include "ui/base/strings.h"
#include "ui/base/theme.h"
#include "ui/canvas/canvas.h"

namespace weir::ui {
namespace {

using Side = GraphScene::Side;

/// A press that moves less than this is a click.
constexpr double kClickSlack = 5;

class PanGesture final : public Gesture {
public:
    PanGesture(Canvas& canvas, QPointF grip) : canvas_(canvas), grip_(grip) {
        canvas.viewport()->setCursor(Qt::ClosedHandCursor);
    }
    void move(QPointF point) override { canvas_.pan((point - grip_) * canvas_.zoom()); }

private:
    Canvas& canvas_;
    QPointF grip_;
};

class BoxGesture final : public Gesture {
public:
    BoxGesture(Canvas& canvas, QPointF start)
        : canvas_(canvas), kept_(canvas.document().selection()), box_(start, start) {}

    void move(QPointF point) override {
        box_.setBottomRight(point);
        Selection ids = canvas_.graph().nodesIn(box_.normalized());
        ids.insert_range(kept_);
        canvas_.document().select(std::move(ids));
    }
    void paint(QPainter& painter) const override {
        QColor color = colors().accent;
        painter.setPen(QPen(color, 0));
        color.setAlpha(28);
        painter.setBrush(color);
        painter.drawRect(box_.normalized());
    }

private:
    Canvas& canvas_;
    Selection kept_;
    QRectF box_;
};

class MoveGesture final : public Gesture {
public:
    MoveGesture(Canvas& canvas, const NodeItem& item, QPointF grip)
        : canvas_(canvas), id_(item.card().id), corner_(item.pos()), grip_(grip) {}
    ~MoveGesture() override { canvas_.graph().previewMove({}); }

    void move(QPointF point) override {
        dragged_ = dragged_ || (point - grip_).manhattanLength() * canvas_.zoom() > kClickSlack;
        if (!dragged_) return;
        offset_ = snapToGrid(corner_ + point - grip_) - corner_;
        canvas_.graph().previewMove(offset_);
    }
    void finish() override {
        if (dragged_) {
            canvas_.moveSelection(offset_);
        } else {
            canvas_.document().select({id_});
        }
    }

private:
    Canvas& canvas_;
    std::string id_;
    QPointF corner_;
    QPointF grip_;
    QPointF offset_;
    bool dragged_ = false;
};

/// Draws a wire from a port, or carries the end of one that it has `lifted` from an input.
class WireGesture final : public Gesture {
public:
    WireGesture(Canvas& canvas, GraphScene::PortHit start, Side sought, std::optional<InputPort> lifted, QPointF grip)
        : canvas_(canvas),
          start_(std::move(start)),
          sought_(sought),
          lifted_(std::move(lifted)),
          grip_(grip),
          tip_(grip) {}

    void move(QPointF point) override {
        target_ = canvas_.graph().portFor(point, sought_);
        if (target_ && target_->port.node == start_.port.node) target_.reset();
        tip_ = target_ ? target_->point : point;
        verdict_ = target_ ? checkWire(canvas_.document().pipeline(), output().link, input().port.node) : Status();
    }
    void finish() override {
        if (QLineF(grip_, tip_).length() < 3 * kClickSlack && !target_) return;
        if (!verdict_) {
            canvas_.explain(toQt(verdict_.error().message));
        } else if (target_ && input().port != lifted_) {
            canvas_.document().edit(Canvas::tr("Connect"), [&](Pipeline& pipeline) {
                setWire(pipeline, input().port, output().link);
                if (lifted_) setWire(pipeline, *lifted_, "");
            });
        } else if (!target_) {
            dropLooseEnd();
        }
    }
    void paint(QPainter& painter) const override {
        const QColor color = verdict_ ? colors().accent : colors().error;
        painter.strokePath(sought_ == Side::Input ? wirePath(start_.point, tip_) : wirePath(tip_, start_.point),
                           QPen(color, 2, target_ ? Qt::SolidLine : Qt::DashLine));
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawEllipse(tip_, target_ ? 7 : 4, target_ ? 7 : 4);
    }

private:
    [[nodiscard]] const GraphScene::PortHit& input() const { return sought_ == Side::Input ? *target_ : start_; }
    [[nodiscard]] const GraphScene::PortHit& output() const { return sought_ == Side::Input ? start_ : *target_; }

    void dropLooseEnd() {
        if (const NodeItem* item = canvas_.graph().nodeAt(tip_)) {
            if (item->card().id == start_.port.node) return;
            canvas_.explain(toQt(item->card().id) + (sought_ == Side::Input ? " takes no input." : " has no output."));
        } else if (lifted_) {
            canvas_.document().edit(Canvas::tr("Disconnect"),
                                    [&](Pipeline& pipeline) { setWire(pipeline, *lifted_, ""); });
        } else if (sought_ == Side::Input) {
            canvas_.offerOperators({.corner = tip_ - QPointF(0, kCardHeadHeight / 2), .after = start_.link});
        } else {
            canvas_.offerOperators({.corner = tip_ - QPointF(kCardWidth, kCardHeadHeight / 2), .before = start_.port});
        }
    }

    Canvas& canvas_;
    GraphScene::PortHit start_;
    Side sought_;
    std::optional<InputPort> lifted_;
    QPointF grip_;
    QPointF tip_;
    std::optional<GraphScene::PortHit> target_;
    Status verdict_;
};

std::unique_ptr<Gesture> startWire(Canvas& canvas, QPointF point) {
    if (const auto output = canvas.graph().portNear(point, Side::Output)) {
        return std::make_unique<WireGesture>(canvas, *output, Side::Input, std::nullopt, point);
    }
    const auto input = canvas.graph().portNear(point, Side::Input);
    if (!input) return nullptr;
    if (const NodeItem* parent = canvas.graph().node(std::string(nodeOfOutput(input->link)))) {
        const auto& outputs = parent->card().outputs;
        const std::size_t index = std::ranges::find(outputs, input->link, &Card::Port::link) - outputs.begin();
        const GraphScene::PortHit source{
            {parent->card().id, index}, input->link, parent->pos() + parent->card().outputPoint(index)};
        return std::make_unique<WireGesture>(canvas, source, Side::Input, input->port, point);
    }
    return std::make_unique<WireGesture>(canvas, *input, Side::Output, std::nullopt, point);
}

}  // namespace

std::unique_ptr<Gesture> startGesture(Canvas& canvas, const QMouseEvent& press, bool panning) {
    const QPointF point = canvas.mapToScene(press.pos());
    if (panning || press.button() == Qt::MiddleButton) return std::make_unique<PanGesture>(canvas, point);
    const bool left = press.button() == Qt::LeftButton;
    if (auto wire = left ? startWire(canvas, point) : nullptr) return wire;

    const bool adding = press.modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
    Selection ids = canvas.document().selection();
    if (const NodeItem* item = canvas.graph().nodeAt(point)) {
        const std::string id = item->card().id;
        if (adding && ids.erase(id) == 0) ids.insert(id);
        canvas.document().select(adding || ids.contains(id) ? ids : Selection{id});
        item = canvas.graph().node(id);
        return left && !adding && item != nullptr ? std::make_unique<MoveGesture>(canvas, *item, point) : nullptr;
    }
    if (!adding) canvas.document().select({});
    const WireItem* wire = adding ? nullptr : canvas.graph().wireAt(point);
    canvas.graph().chooseWire(wire == nullptr ? std::nullopt : std::optional(wire->port()));
    return left && wire == nullptr ? std::make_unique<BoxGesture>(canvas, point) : nullptr;
}

}  // namespace weir::ui
