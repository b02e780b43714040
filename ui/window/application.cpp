#include "ui/window/application.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QProxyStyle>
#include <QStyleHints>

#include "ui/base/theme.h"

namespace weir::ui {
namespace {

class StudioStyle final : public QProxyStyle {
public:
    StudioStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        switch (hint) {
            case SH_Slider_AbsoluteSetButtons: return Qt::LeftButton;
            case SH_DialogButtonBox_ButtonsHaveIcons:
            case SH_UnderlineShortcut: return 0;
            default: return QProxyStyle::styleHint(hint, option, widget, result);
        }
    }
};

/// Text widgets claim the undo and redo keys even with no history of their own. The document's should then get them.
class UndoKeys final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride) return false;
        const auto& key = static_cast<QKeyEvent&>(*event);
        const auto* line = qobject_cast<QLineEdit*>(watched);
        if (key.matches(QKeySequence::Undo))
            return watched->isWidgetType() && (line == nullptr || !line->isUndoAvailable());
        return key.matches(QKeySequence::Redo) && watched->isWidgetType() &&
               (line == nullptr || !line->isRedoAvailable());
    }
};

}  // namespace

void setUpApplication() {
    QApplication::setOrganizationName("weir");
    QApplication::setApplicationName("weir-studio");
    QApplication::setApplicationDisplayName("Weir Studio");
    QApplication::setApplicationVersion(WEIR_VERSION);
    QApplication::setWindowIcon(icon("weir"));
    QApplication::setStyle(new StudioStyle);
    qApp->installEventFilter(new UndoKeys(qApp));
    setAppearance(appearance());
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp,
                     [] { setAppearance(appearance()); });
}

}  // namespace weir::ui
