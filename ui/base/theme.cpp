#include "ui/base/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QIconEngine>
#include <QPainter>
#include <QSettings>
#include <QStyleHints>
#include <QSvgRenderer>
#include <array>
#include <map>

namespace weir::ui {
namespace {

constexpr Colors kLightColors{
    .dark = false,
    .window = QColor(0xf4, 0xf5, 0xf8),
    .surface = QColor(0xff, 0xff, 0xff),
    .canvas = QColor(0xf8, 0xf9, 0xfc),
    .border = QColor(0xe0, 0xe3, 0xea),
    .outline = QColor(0xcd, 0xd2, 0xdd),
    .text = QColor(0x1c, 0x22, 0x30),
    .muted = QColor(0x62, 0x6b, 0x7f),
    .faint = QColor(0x98, 0xa0, 0xb2),
    .accent = QColor(0x25, 0x63, 0xeb),
    .success = QColor(0x0b, 0x7d, 0x55),
    .warning = QColor(0xab, 0x5a, 0x00),
    .error = QColor(0xd1, 0x2b, 0x2b),
    .table = QColor(0x8b, 0x5c, 0xf6),
    .globalTable = QColor(0x0d, 0x94, 0x88),
};

constexpr Colors kDarkColors{
    .dark = true,
    .window = QColor(0x17, 0x19, 0x20),
    .surface = QColor(0x1f, 0x22, 0x2b),
    .canvas = QColor(0x12, 0x14, 0x19),
    .border = QColor(0x2e, 0x33, 0x3f),
    .outline = QColor(0x3e, 0x45, 0x55),
    .text = QColor(0xe4, 0xe7, 0xee),
    .muted = QColor(0x9a, 0xa2, 0xb4),
    .faint = QColor(0x66, 0x6e, 0x82),
    .accent = QColor(0x6c, 0x9f, 0xff),
    .success = QColor(0x4c, 0xd0, 0x97),
    .warning = QColor(0xf5, 0xb0, 0x4c),
    .error = QColor(0xff, 0x7b, 0x72),
    .table = QColor(0xb1, 0x94, 0xfb),
    .globalTable = QColor(0x3c, 0xcf, 0xbd),
};

constexpr auto kAppearanceKey = "appearance";
const Colors* currentColors = &kLightColors;

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette widgetPalette(const Colors& theme) {
    QPalette palette(theme.text, theme.surface, theme.surface, theme.outline, theme.border, theme.text, theme.surface,
                     theme.surface, theme.window);
    palette.setColor(QPalette::AlternateBase, theme.window);
    palette.setColor(QPalette::PlaceholderText, theme.faint);
    palette.setColor(QPalette::HighlightedText, theme.surface);
    for (const auto role : {QPalette::Highlight, QPalette::Accent, QPalette::Link})
        palette.setColor(role, theme.accent);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    return palette;
}

QString widgetStyleSheet(const Colors& theme) {
    QString sheet = resource(":/themes/studio.qss");
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@accentSoft", theme.soft(theme.accent)},
        {"@accent", theme.accent},
        {"@hover", theme.soft(theme.muted)},
        {"@window", theme.window},
        {"@surface", theme.surface},
        {"@border", theme.border},
        {"@outline", theme.outline},
        {"@text", theme.text},
        {"@muted", theme.muted},
        {"@faint", theme.faint},
        {"@error", theme.error},
    };
    for (const auto& [name, color] : names) sheet.replace(name, color.name());
    return sheet;
}

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, Tone tone) : name_(std::move(name)), tone_(tone) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        paintIcon(*painter, name_, rect, mode == QIcon::Disabled ? colors().faint : colors().of(tone_));
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        if (size.isEmpty()) return {};
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }
    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(name_, tone_); }

private:
    QString name_;
    Tone tone_;
};

}  // namespace

QColor Colors::of(Tone tone) const {
    return std::array{text, muted, accent, success, warning, error}[std::to_underlying(tone)];
}

QColor Colors::of(OperatorSpec::Category category) const {
    constexpr std::array<QRgb, 8> kHues{0x10a372, 0x3b82f6, 0x0ea5c6, 0x8b5cf6, 0xe8890c, 0xe0529c, 0x6366f1, 0x64748b};
    return QColor::fromRgb(kHues.at(std::to_underlying(category)));
}

QColor Colors::soft(const QColor& color) const {
    // A dark ink would give a muddy tint.
    const QColor tint = QColor::fromHsv(color.hsvHue(), color.hsvSaturation(),
                                        dark ? color.value() : std::min(255, color.value() * 3 / 2));
    const float share = dark ? 0.18F : 0.12F;
    return QColor::fromRgbF(std::lerp(surface.redF(), tint.redF(), share),
                            std::lerp(surface.greenF(), tint.greenF(), share),
                            std::lerp(surface.blueF(), tint.blueF(), share));
}

const Colors& colors() { return *currentColors; }

void setAppearance(Appearance choice) {
    QSettings().setValue(kAppearanceKey, static_cast<int>(choice));
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    const bool dark = choice == Appearance::Dark || (choice == Appearance::System && systemIsDark);
    currentColors = dark ? &kDarkColors : &kLightColors;
    QApplication::setPalette(widgetPalette(colors()));
    qApp->setStyleSheet(widgetStyleSheet(colors()));
}

Appearance appearance() { return static_cast<Appearance>(std::clamp(QSettings().value(kAppearanceKey).toInt(), 0, 2)); }

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QFont scaled(QFont font, double factor) {
    font.setPointSizeF(font.pointSizeF() * factor);
    return font;
}

QIcon icon(const QString& name, Tone tone) { return QIcon(new TintedIcon(name, tone)); }

void paintIcon(QPainter& painter, const QString& name, const QRectF& bounds, const QColor& color) {
    static std::map<std::pair<QString, QRgb>, QSvgRenderer> drawings;
    const auto [drawing, isNew] = drawings.try_emplace({name, color.rgb()});
    if (isNew)
        drawing->second.load(resource(":/icons/" + name + ".svg").replace("currentColor", color.name().toUtf8()));
    drawing->second.render(&painter, bounds);
}

void paintCategoryTile(QPainter& painter, OperatorSpec::Category category, const QRectF& bounds) {
    constexpr std::array kIcons{"source", "transform", "route", "table", "aggregate", "join", "script", "sink"};
    const double margin = bounds.width() / 7;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors().of(category));
    painter.drawRoundedRect(bounds, bounds.width() / 4, bounds.width() / 4);
    paintIcon(painter, kIcons.at(std::to_underlying(category)), bounds.adjusted(margin, margin, -margin, -margin),
              Qt::white);
}

}  // namespace weir::ui
