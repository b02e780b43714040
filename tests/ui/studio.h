#pragma once

#include <QTemporaryDir>

#include "tests/support/suite.h"
#include "ui/base/row_table.h"
#include "ui/base/widgets.h"
#include "ui/window/main_window.h"

namespace weir::ui {

/// A window, and a user at it. Mouse and key events enter through the window, as the platform's do.
class Studio {
public:
    Studio();

    MainWindow window;
    Document& document = window.workspace().document;
    Canvas& canvas = find<Canvas>("canvas");

    /// The widget of that name that is on show. It is a failure if there is none.
    template <class Widget = QWidget>
    Widget& find(const QString& name) {
        for (Widget* widget : window.findChildren<Widget*>(name)) {
            if (widget->isVisibleTo(&window)) return *widget;
        }
        qFatal("no widget called '%s' is on show", qPrintable(name));
    }
    /// Waits for layout, compiling and simulating.
    void settle();

    /// A path in a folder of this studio's own.
    [[nodiscard]] std::filesystem::path path(const std::string& name) const;
    /// Writes a file there and opens it.
    void openText(const std::string& text, const std::string& name = "test.weir.json");
    /// Opens a copy of a sample.
    void openSample(const std::string& name);

    /// Points are in the window.
    QPoint centreOf(QWidget& widget);
    QPoint cardPoint(const std::string& id);
    QPoint inputPoint(const std::string& id, std::size_t index = 0);
    QPoint outputPoint(const std::string& id, std::size_t index = 0);
    QPoint canvasPoint(double across, double down);
    QPoint palettePoint(const QString& op);

    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    void click(const QString& name) { click(centreOf(find(name))); }
    void clickTab(const QString& title);
    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
    /// `\n` is Enter and `\t` is Tab.
    void type(const QString& text);
    void press(const char* keys);
    /// Replaces what a field holds.
    void fill(const QString& name, const QString& text);
    /// Answers the next dialog, once it is open.
    void answerWith(std::function<void(QWidget& dialog)> answer);
    void answer(QMessageBox::StandardButton button);
    void answerFileName(const std::filesystem::path& file);

    /// A column of a table, as "A B C".
    QString column(const QString& table, const QString& heading);
    /// What feeds a node, as "a,b".
    [[nodiscard]] QString inputs(const std::string& id) const;
    [[nodiscard]] QString settings(const std::string& id) const;

private:
    QPoint inWindow(QPointF scenePoint);

    QTemporaryDir folder_;
};

std::string contentOf(const std::filesystem::path& path);

}  // namespace weir::ui
