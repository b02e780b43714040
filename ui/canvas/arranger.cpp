#include "ui/canvas/arranger.h"

#include "core/exchange/graphviz.h"
#include "ui/base/strings.h"

namespace weir::ui {

Arranger::Arranger(Canvas& canvas) : QObject(&canvas), canvas_(canvas) {
    connect(&canvas.document(), &Document::logicChanged, this, &Arranger::placeMissing);
}

void Arranger::arrange() {
    start([this](Positions positions) {
        canvas_.document().edit(Canvas::tr("Lay Out"),
                                [&](Pipeline& pipeline) { pipeline.layout = std::move(positions); });
    });
}

// New cards go below those that have a place, so that they cover none.
void Arranger::placeMissing() {
    runner_.cancel();
    const Document& document = canvas_.document();
    bool missing = false;
    std::optional<double> bottom;
    for (const Node& node : document.pipeline().nodes) {
        const std::optional<Point> position = document.positionOf(node.id);
        missing = missing || !position;
        if (position) bottom = std::max(bottom, std::optional(position->y + kCardHeadHeight + 2 * kCardGap.height()));
    }
    if (!missing) return;
    start([this, top = bottom.value_or(0)](Positions positions) {
        for (auto& [id, position] : positions) position.y += top;
        canvas_.document().suggestPositions(std::move(positions));
    });
}

void Arranger::start(std::function<void(Positions)> use) {
    runner_.start([this, pipeline = canvas_.document().pipeline(), use = std::move(use)](const Job& job) {
        const auto sizeOf = [](const Node& node) { return NodeSize{kCardWidth, cardOf(node).rect().height()}; };
        job.post([this, use, positions = layOut(pipeline, sizeOf, {kCardGap.width(), kCardGap.height()})] {
            if (!positions) return canvas_.explain(toQt(positions.error().message));
            use(*positions);
            canvas_.zoomToFit();
        });
    });
}

}  // namespace weir::ui
