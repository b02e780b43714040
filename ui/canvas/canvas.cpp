#include "ui/canvas/canvas.h"

#include "ui/base/theme.h"
#include "ui/canvas/operator_palette.h"

namespace weir::ui {
namespace {

constexpr double kColumnStep = kCardWidth + kCardGap.width();

QPointF arrowDirection(int key) {
    return {double(key == Qt::Key_Right) - double(key == Qt::Key_Left),
            double(key == Qt::Key_Down) - double(key == Qt::Key_Up)};
}

void paintLegend(QPainter& painter, QPointF at) {
    using Kind = OutputSummary::Kind;
    const std::initializer_list<std::pair<const char*, OutputSummary>> entries{
        {"stream", {Kind::Stream}},
        {"table", {Kind::Table}},
        {"global table", {Kind::GlobalTable}},
        {"windowed", {Kind::Stream, {.key = {.windowing = Format::Windowing::Time}}}},
    };
    painter.setFont(canvasFont(11));
    for (const auto& [name, flow] : entries) {
        QPainterPath line(at);
        line.lineTo(at + QPointF(17, 0));
        paintWire(painter, line, flow);
        painter.setPen(colors().muted);
        painter.drawText(at + QPointF(22, 4), name);
        at.rx() += 38 + painter.fontMetrics().horizontalAdvance(name);
    }
}

/// Moves the column at `x` and all to its right, so that a card fits in between.
void makeRoom(Pipeline& pipeline, double x) {
    for (auto& [id, position] : pipeline.layout) position.x += position.x >= x ? kColumnStep : 0;
}

}  // namespace

Canvas::Canvas(Document& document, const Analysis& analysis) : document_(document), graph_(document, analysis) {
    setObjectName("canvas");
    setAccessibleName(tr("Canvas"));
    setScene(&graph_);
    setAcceptDrops(false);
    viewport()->setMouseTracking(true);
    explanationTimer_.setSingleShot(true);
    connect(&explanationTimer_, &QTimer::timeout, this, [this] { explain({}); });
    connect(&document, &Document::replaced, this, &Canvas::zoomToFit);
}

Canvas::~Canvas() { setScene(nullptr); }

void Canvas::addOperator(const OperatorSpec& spec) {
    const Selection& selection = document_.selection();
    const NodeItem* anchor = selection.size() == 1 ? graph_.node(*selection.begin()) : nullptr;
    const NodeItem* wired = graph_.chosenWire() ? graph_.node(graph_.chosenWire()->node) : nullptr;
    if (wired != nullptr && spec.inputs != 0 && spec.hasOutput) {
        place(spec, {wired->pos(), wireInto(document_.pipeline(), *graph_.chosenWire()), graph_.chosenWire()});
    } else if (anchor != nullptr && spec.inputs != 0 && !anchor->card().outputs.empty()) {
        const auto& outputs = anchor->card().outputs;
        const auto unused = std::ranges::find_if(outputs, [&](const Card::Port& port) {
            return std::ranges::none_of(document_.pipeline().nodes, [&](const Node& node) {
                return std::ranges::contains(inputsOf(node), port.link);
            });
        });
        place(spec, {graph_.freePlace(anchor->pos() + QPointF(kColumnStep, 0)),
                     (unused == outputs.end() ? outputs.front() : *unused).link});
    } else {
        place(spec, {graph_.freePlace(snapToGrid(mapToScene(40, height() / 2 - 40)))});
    }
}

void Canvas::place(const OperatorSpec& spec, const Placement& placement) {
    std::string id;
    document_.edit(tr("Add Node"), [&](Pipeline& pipeline) {
        const bool splicing = placement.before && !placement.after.empty();
        if (splicing && !graph_.nodesIn({placement.corner, QSizeF(kCardWidth, kCardHeadHeight)}).empty()) {
            const Point next = pipeline.layout[placement.before->node];
            makeRoom(pipeline, next.x);
            id = addNode(pipeline, newNode(spec), next);
        } else {
            id = addNode(pipeline, newNode(spec), {std::round(placement.corner.x()), std::round(placement.corner.y())});
        }
        setWire(pipeline, {id, 0}, placement.after);
        const std::vector<std::string> outputs = outputPorts(*pipeline.find(id));
        if (placement.before && !outputs.empty()) setWire(pipeline, *placement.before, outputs.front());
    });
    if (!viewport()->rect().contains(mapFromScene(graph_.node(id)->cardRect()).boundingRect()) && fitted()) zoomToFit();
    reveal(id);
    setFocus();
    emit nodeAdded();
}

void Canvas::offerOperators(const Placement& placement) {
    auto* popup = new OperatorPalette(this, [placement](const OperatorSpec& spec) {
        return (placement.after.empty() || spec.inputs != 0) && (!placement.before || spec.hasOutput);
    });
    connect(popup, &OperatorPalette::chosen, this, [this, popup, placement](const OperatorSpec& spec) {
        popup->close();
        place(spec, {snapToGrid(placement.corner), placement.after, placement.before});
    });
    popup->popUp(viewport()->mapToGlobal(mapFromScene(placement.corner)));
}

std::optional<Placement> Canvas::dropPlacement(const OperatorSpec& spec, QPoint screenPoint) const {
    const QPoint point = viewport()->mapFromGlobal(screenPoint);
    if (!isVisible() || !viewport()->rect().contains(point)) return std::nullopt;
    Placement placement{snapToGrid(mapToScene(point) - QPointF(kCardWidth, kCardHeadHeight) / 2)};
    if (const WireItem* wire = graph_.wireAt(mapToScene(point));
        wire != nullptr && spec.inputs != 0 && spec.hasOutput) {
        placement.before = wire->port();
        placement.after = wireInto(document_.pipeline(), wire->port());
    }
    return placement;
}

void Canvas::hoverOperator(const OperatorSpec& spec, QPoint point) {
    if (!ghost_) {
        ghost_ = std::make_unique<NodeItem>();
        Node node = newNode(spec);
        node.id = spec.op;
        ghost_->setCard(cardOf(node));
        ghost_->setOpacity(0.7);
        ghost_->setEnabled(false);
        graph_.addItem(ghost_.get());
    }
    const std::optional<Placement> placement = dropPlacement(spec, point);
    ghost_->setVisible(placement.has_value());
    if (placement) ghost_->setPos(placement->corner);
    graph_.chooseWire(placement ? placement->before : std::nullopt);
}

void Canvas::dropOperator(const OperatorSpec& spec, QPoint point) {
    ghost_.reset();
    if (const std::optional<Placement> placement = dropPlacement(spec, point)) place(spec, *placement);
}

void Canvas::moveSelection(QPointF offset, const std::string& mergeKey) {
    const auto move = [&](Pipeline& pipeline) {
        for (const std::string& id : document_.selection()) {
            Point& position = pipeline.layout[id];
            position = {std::round(position.x + offset.x()), std::round(position.y + offset.y())};
        }
    };
    document_.edit(tr("Move"), move, mergeKey);
}

void Canvas::removeSelection(bool rejoin) {
    const std::optional<InputPort> wire = graph_.chosenWire();
    graph_.chooseWire(std::nullopt);
    document_.edit(tr("Delete"), [&](Pipeline& pipeline) {
        if (wire) setWire(pipeline, *wire, "");
        removeNodes(pipeline, document_.selection(), rejoin);
    });
}

void Canvas::reveal(const std::string& id) {
    document_.select({id});
    if (const NodeItem* item = graph_.node(id)) ensureVisible(item->cardRect(), 10, 10);
}

void Canvas::explain(const QString& reason) {
    explanation_ = reason;
    if (!reason.isEmpty()) explanationTimer_.start(std::chrono::seconds(5));
    viewport()->update();
}

void Canvas::selectNeighbour(std::ptrdiff_t step) {
    const std::vector<Node>& nodes = document_.pipeline().nodes;
    if (nodes.empty()) return;
    const auto selected =
        std::ranges::find_if(nodes, [&](const Node& node) { return document_.selection().contains(node.id); });
    const std::ptrdiff_t next = selected == nodes.end() ? 0 : selected - nodes.begin() + step + std::ssize(nodes);
    reveal(nodes[next % std::ssize(nodes)].id);
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (!gesture_) gesture_ = startGesture(*this, *event, spaceHeld_);
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    if (gesture_) {
        gesture_->move(point);
        viewport()->update();
    } else if (!spaceHeld_) {
        const bool onPort =
            graph_.portNear(point, GraphScene::Side::Input) || graph_.portNear(point, GraphScene::Side::Output);
        viewport()->setCursor(onPort ? Qt::CrossCursor : Qt::ArrowCursor);
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) gesture->finish();
    endGesture();
}

void Canvas::endGesture() {
    gesture_.reset();
    viewport()->setCursor(spaceHeld_ ? Qt::OpenHandCursor : Qt::ArrowCursor);
    viewport()->update();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    if (event->button() != Qt::LeftButton || spaceHeld_) {
        mousePressEvent(event);
    } else if (graph_.nodeAt(point) != nullptr) {
        emit settingsWanted();
    } else {
        const std::optional<InputPort>& wire = graph_.chosenWire();
        offerOperators({point - QPointF(kCardWidth, kCardHeadHeight) / 2,
                        wire ? wireInto(document_.pipeline(), *wire) : "", wire});
    }
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const QPointF arrow = arrowDirection(event->key());
    if (event->key() == Qt::Key_Space) {
        spaceHeld_ = true;
        if (!gesture_) endGesture();
    } else if (event->key() == Qt::Key_Escape) {
        if (!gesture_) document_.select({});
        graph_.chooseWire(std::nullopt);
        endGesture();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit settingsWanted();
    } else if (arrow.isNull()) {
        event->ignore();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        moveSelection(arrow * kGridStep, "nudge");
    } else {
        selectNeighbour(qRound(arrow.x() + arrow.y()));
    }
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Space || event->isAutoRepeat()) return;
    spaceHeld_ = false;
    if (!gesture_) endGesture();
}

void Canvas::focusOutEvent(QFocusEvent* event) {
    Viewport::focusOutEvent(event);
    spaceHeld_ = false;
}

void Canvas::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    if (gesture_) gesture_->paint(*painter);
    painter->save();
    painter->resetTransform();
    if (!document_.pipeline().nodes.empty()) paintLegend(*painter, {12, height() - 14.0});
    if (!explanation_.isEmpty()) paintPill(*painter, {width() / 2.0, 22}, explanation_, colors().error);
    painter->restore();
}

}  // namespace weir::ui
