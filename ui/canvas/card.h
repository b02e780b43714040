#pragma once

#include <QRectF>
#include <QStringList>

#include "core/analysis/compile.h"
#include "core/pipeline/operator_spec.h"

namespace weir::ui {

inline constexpr double kCardWidth = 156;
inline constexpr double kCardHeadHeight = 68;
inline constexpr double kPortRowHeight = 20;
/// Between cards that are placed for the user. The height leaves room for a note.
inline constexpr QSizeF kCardGap(52, 76);

/// What the canvas shows of a node.
struct Card {
    struct Port {
        std::string link;  ///< The name of an output, or of the output that feeds an input.
        QString label;
        std::optional<OutputSummary> carries;
    };

    std::string id;
    QString op;
    OperatorSpec::Category category = OperatorSpec::Category::Sink;
    QString keySetting;
    QString note;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    QStringList problems;
    QStringList stores;
    QStringList repartitionTopics;

    [[nodiscard]] QRectF rect() const;
    [[nodiscard]] QPointF inputPoint(std::size_t index) const;
    [[nodiscard]] QPointF outputPoint(std::size_t index) const;
};

Card cardOf(const Node& node);
/// One for each node, with what compiling found.
std::vector<Card> cardsOf(const Pipeline& pipeline, const Compiled& compiled);

/// "table of string → long".
QString flowText(const OutputSummary& flow);
QColor flowColor(const std::optional<OutputSummary>& flow);

}  // namespace weir::ui
