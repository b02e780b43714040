#include "ui/window/application.h"

#include <QApplication>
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

}  // namespace

void setUpApplication() {
    QApplication::setOrganizationName("weir");
    QApplication::setApplicationName("weir-studio");
    QApplication::setApplicationDisplayName("Weir Studio");
    QApplication::setApplicationVersion(WEIR_VERSION);
    QApplication::setWindowIcon(icon("weir"));
    QApplication::setStyle(new StudioStyle);
    setAppearance(appearance());
    QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp,
                     [] { setAppearance(appearance()); });
}

}  // namespace weir::ui
