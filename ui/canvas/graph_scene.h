#pragma once

#include <QGraphicsScene>
#include <memory>

#include "ui/canvas/activity.h"
#include "ui/canvas/wire_item.h"
#include "ui/document/analysis.h"

namespace weir::ui {

/// Cards and wires that mirror a document. Items are replaced as it changes: hold ids, not items.
class GraphScene : public QGraphicsScene {
public:
    /// Positions are kept within this distance of the origin.
    static constexpr double kExtent = 5e6;

    struct PortHit {
        InputPort port;  ///< Or the place among the outputs.
        std::string link;
        QPointF point;
    };
    enum class Side : std::uint8_t { Input, Output };

    GraphScene(Document& document, const Analysis& analysis);

    void setActivity(Activity activity);
    /// Shows the selected nodes moved, without editing the document.
    void previewMove(QPointF offset);
    [[nodiscard]] const std::optional<InputPort>& chosenWire() const { return chosenWire_; }
    void chooseWire(std::optional<InputPort> port);

    [[nodiscard]] const NodeItem* node(const std::string& id) const;
    [[nodiscard]] const NodeItem* nodeAt(QPointF point) const;
    [[nodiscard]] const WireItem* wireAt(QPointF point) const;
    [[nodiscard]] std::optional<PortHit> portNear(QPointF point, Side side) const;
    /// As portNear(), or else the best port of the card at `point`.
    [[nodiscard]] std::optional<PortHit> portFor(QPointF point, Side side) const;
    [[nodiscard]] Selection nodesIn(const QRectF& area) const;
    /// The first place at or below `corner` where a new card touches no other.
    [[nodiscard]] QPointF freePlace(QPointF corner) const;

private:
    void mirror();
    void addWires();
    void showSelection();
    void showActivity();

    Document& document_;
    const Analysis& analysis_;
    Activity activity_;
    std::optional<InputPort> chosenWire_;
    std::vector<std::unique_ptr<NodeItem>> nodes_;
    std::map<std::string, NodeItem*> byId_;
    std::vector<std::unique_ptr<WireItem>> wires_;
};

}  // namespace weir::ui
