#include "ui/canvas/graph_scene.h"

#include "ui/base/strings.h"

namespace weir::ui {
namespace {

constexpr double kPortReach = 13;

template <class Item>
const Item* topItem(const QList<QGraphicsItem*>& items) {
    for (QGraphicsItem* each : items) {
        if (const auto* item = qgraphicsitem_cast<Item*>(each); item != nullptr && item->isEnabled()) return item;
    }
    return nullptr;
}

std::vector<GraphScene::PortHit> portsOf(const NodeItem& item, GraphScene::Side side) {
    const Card& card = item.card();
    const bool input = side == GraphScene::Side::Input;
    std::vector<GraphScene::PortHit> hits;
    for (const Card::Port& port : input ? card.inputs : card.outputs) {
        const std::size_t index = hits.size();
        hits.push_back(
            {{card.id, index}, port.link, item.pos() + (input ? card.inputPoint(index) : card.outputPoint(index))});
    }
    return hits;
}

}  // namespace

GraphScene::GraphScene(Document& document, const Analysis& analysis) : document_(document), analysis_(analysis) {
    setItemIndexMethod(NoIndex);
    setSceneRect(-2 * kExtent, -2 * kExtent, 4 * kExtent, 4 * kExtent);
    connect(&document, &Document::changed, this, &GraphScene::mirror);
    connect(&analysis, &Analysis::updated, this, &GraphScene::mirror);
    connect(&document, &Document::selectionChanged, this, [this] {
        if (!document_.selection().empty()) chosenWire_.reset();
        showSelection();
    });
}

void GraphScene::mirror() {
    std::vector<Card> cards = cardsOf(document_.pipeline(), analysis_.compiled());
    while (!wires_.empty()) wires_.pop_back();  // A scene gives up its newest item most cheaply.
    byId_.clear();
    nodes_.resize(cards.size());
    for (std::size_t index = 0; index < cards.size(); ++index) {
        if (!nodes_[index]) addItem((nodes_[index] = std::make_unique<NodeItem>()).get());
        nodes_[index]->setCard(std::move(cards[index]));
        byId_.emplace(nodes_[index]->card().id, nodes_[index].get());
    }
    previewMove({});
    addWires();
    if (chosenWire_ && wireInto(document_.pipeline(), *chosenWire_).empty()) chosenWire_.reset();
    showSelection();
    showActivity();
}

void GraphScene::addWires() {
    for (const auto& item : nodes_) {
        for (const PortHit& input : portsOf(*item, Side::Input)) {
            const NodeItem* parent = node(std::string(nodeOfOutput(input.link)));
            if (parent == nullptr || !parent->isVisible() || !item->isVisible()) continue;
            const auto& outputs = parent->card().outputs;
            const auto output = std::ranges::find(outputs, input.link, &Card::Port::link);
            if (output == outputs.end()) continue;
            wires_.push_back(std::make_unique<WireItem>(*parent, output - outputs.begin(), *item, input.port.index));
            addItem(wires_.back().get());
        }
    }
}

void GraphScene::previewMove(QPointF offset) {
    for (const auto& item : nodes_) {
        const std::optional<Point> position = document_.positionOf(item->card().id);
        item->setVisible(position.has_value());
        if (!position) continue;
        const QPointF place(std::clamp(position->x, -kExtent, kExtent), std::clamp(position->y, -kExtent, kExtent));
        item->setPos(document_.selection().contains(item->card().id) ? place + offset : place);
    }
    for (const auto& wire : wires_) wire->followCards();
}

void GraphScene::chooseWire(std::optional<InputPort> port) {
    chosenWire_ = std::move(port);
    showSelection();
}

void GraphScene::showSelection() {
    for (const auto& item : nodes_) item->setChosen(document_.selection().contains(item->card().id));
    for (const auto& wire : wires_) wire->setChosen(wire->port() == chosenWire_);
}

void GraphScene::setActivity(Activity activity) {
    activity_ = std::move(activity);
    showActivity();
}

// A node with one input has its count on that wire, and any other on its card.
void GraphScene::showActivity() {
    const auto countAt = [&](const std::string& id, bool onWire) -> std::optional<std::uint64_t> {
        if (activity_.received.empty() || (node(id)->card().inputs.size() == 1) != onWire) return std::nullopt;
        return activity_.received.contains(id) ? activity_.received.at(id) : 0;
    };
    std::map<std::string, QString> stops;
    for (const std::string& line : activity_.stops)
        stops[line.substr(0, line.find(": "))] = toQt(line).section(": ", 1);
    for (const auto& [id, item] : byId_) {
        item->setRunMarks({countAt(id, false), stops[id], activity_.activeNodes.contains(id)});
    }
    for (const auto& wire : wires_) {
        const std::string to = wire->port().node;
        wire->setRunMarks(countAt(to, true), activity_.activeWires.contains({wire->from().card().id, to}));
    }
}

const NodeItem* GraphScene::node(const std::string& id) const { return byId_.contains(id) ? byId_.at(id) : nullptr; }

const NodeItem* GraphScene::nodeAt(QPointF point) const { return topItem<NodeItem>(items(point)); }

const WireItem* GraphScene::wireAt(QPointF point) const { return topItem<WireItem>(items(point)); }

std::optional<GraphScene::PortHit> GraphScene::portNear(QPointF point, Side side) const {
    std::optional<PortHit> nearest;
    double reach = kPortReach;
    for (const auto& item : nodes_) {
        if (!item->isVisible() || !item->sceneBoundingRect().contains(point)) continue;
        for (const PortHit& hit : portsOf(*item, side)) {
            if (const double distance = QLineF(hit.point, point).length(); distance < reach) {
                reach = distance;
                nearest = hit;
            }
        }
    }
    return nearest;
}

std::optional<GraphScene::PortHit> GraphScene::portFor(QPointF point, Side side) const {
    if (auto near = portNear(point, side)) return near;
    const NodeItem* item = nodeAt(point);
    const std::vector<PortHit> ports = item == nullptr ? std::vector<PortHit>() : portsOf(*item, side);
    if (ports.empty()) return std::nullopt;
    if (const auto free = std::ranges::find(ports, "", &PortHit::link); free != ports.end()) return *free;
    return std::ranges::min(ports, {}, [&](const PortHit& hit) { return std::abs(hit.point.y() - point.y()); });
}

Selection GraphScene::nodesIn(const QRectF& area) const {
    Selection ids;
    for (const auto& item : nodes_) {
        if (item->isVisible() && item->cardRect().intersects(area)) ids.insert(item->card().id);
    }
    return ids;
}

QPointF GraphScene::freePlace(QPointF corner) const {
    QRectF place(corner, QSizeF(kCardWidth, kCardHeadHeight));
    while (!nodesIn(place.adjusted(-20, -30, 20, 30)).empty())
        place.translate(0, kCardHeadHeight + kCardGap.height() / 2);
    return place.topLeft();
}

}  // namespace weir::ui
