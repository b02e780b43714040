#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <cstdint>

#include "core/pipeline/operator_spec.h"

namespace weir::ui {

enum class Appearance : std::uint8_t { System, Light, Dark };

/// What a colour means.
enum class Tone : std::uint8_t { Plain, Muted, Accent, Success, Warning, Error };

struct Colors {
    bool dark = false;
    QColor window, surface, canvas, border, outline;
    QColor text, muted, faint;
    QColor accent, success, warning, error;
    QColor table, globalTable;

    [[nodiscard]] QColor of(Tone tone) const;
    [[nodiscard]] QColor of(OperatorSpec::Category category) const;
    /// A background on which text in `color` can be read.
    [[nodiscard]] QColor soft(const QColor& color) const;
};

/// Ask at each paint: they change with the appearance.
const Colors& colors();

/// Restyles the application, and remembers the choice.
void setAppearance(Appearance choice);
Appearance appearance();

QFont codeFont();
/// `font` at a multiple of its size.
QFont scaled(QFont font, double factor);

/// From resources/icons, in the present colour of `tone`.
QIcon icon(const QString& name, Tone tone = Tone::Plain);
void paintIcon(QPainter& painter, const QString& name, const QRectF& bounds, const QColor& color);
/// The coloured square that marks an operator in the palette and on the canvas.
void paintCategoryTile(QPainter& painter, OperatorSpec::Category category, const QRectF& bounds);

}  // namespace weir::ui
