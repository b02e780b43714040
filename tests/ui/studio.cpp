#include "tests/ui/studio.h"

#include <absl/strings/str_join.h>

#include <QApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollArea>
#include <QTabBar>

#include "core/base/files.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

QWindow* keyboardWindow(QWidget& main) {
    QWidget* popup = QApplication::activePopupWidget();
    return (popup == nullptr ? &main : popup)->windowHandle();
}

}  // namespace

Studio::Studio() {
    window.resize(1366, 768);
    window.show();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    settle();
}

void Studio::settle() {
    QCoreApplication::processEvents();
    QVERIFY(QTest::qWaitFor([this] { return !window.busy(); }, 60'000));
    QCoreApplication::processEvents();
}

std::filesystem::path Studio::path(const std::string& name) const { return folder_.filePath(toQt(name)).toStdString(); }

void Studio::openText(const std::string& text, const std::string& name) {
    WEIR_VERIFY_OK(writeFileAtomically(path(name), text));
    window.open(path(name));
    settle();
}

void Studio::openSample(const std::string& name) {
    std::filesystem::copy(std::filesystem::path(WEIR_SOURCE_DIR) / "samples" / name, path(""));
    window.open(path(name + ".weir.json"));
    settle();
}

QPoint Studio::centreOf(QWidget& widget) {
    auto& inspector = find<QScrollArea>("inspector");
    if (inspector.isAncestorOf(&widget)) inspector.ensureWidgetVisible(&widget);
    return widget.mapTo(&window, widget.rect().center());
}

QPoint Studio::inWindow(QPointF scenePoint) {
    return canvas.viewport()->mapTo(&window, canvas.mapFromScene(scenePoint));
}

QPoint Studio::cardPoint(const std::string& id) { return inWindow(canvas.graph().node(id)->cardRect().center()); }

QPoint Studio::inputPoint(const std::string& id, std::size_t index) {
    const NodeItem* item = canvas.graph().node(id);
    return inWindow(item->pos() + item->card().inputPoint(index));
}

QPoint Studio::outputPoint(const std::string& id, std::size_t index) {
    const NodeItem* item = canvas.graph().node(id);
    return inWindow(item->pos() + item->card().outputPoint(index));
}

QPoint Studio::canvasPoint(double across, double down) {
    return canvas.mapTo(&window, QPointF(canvas.width() * across, canvas.height() * down).toPoint());
}

QPoint Studio::palettePoint(const QString& op) {
    auto& list = find<QListWidget>("operators");
    const QListWidgetItem* item = list.findItems(op, Qt::MatchExactly).last();
    list.scrollToItem(item);
    return list.viewport()->mapTo(&window, list.visualItemRect(item).center());
}

void Studio::click(QPoint point, Qt::KeyboardModifiers modifiers) {
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, modifiers, point);
    settle();
}

void Studio::clickTab(const QString& title) {
    for (QTabBar* tabs : window.findChildren<QTabBar*>()) {
        for (int index = 0; index < tabs->count(); ++index) {
            if (tabs->tabText(index).startsWith(title))
                return click(tabs->mapTo(&window, tabs->tabRect(index).center()));
        }
    }
    QFAIL(qPrintable("no tab is called " + title));
}

void Studio::drag(QPoint from, QPoint to, Qt::MouseButton button) {
    QTest::mousePress(window.windowHandle(), button, {}, from);
    QTest::mouseMove(window.windowHandle(), (from + to) / 2);
    QTest::mouseMove(window.windowHandle(), to);
    QTest::mouseRelease(window.windowHandle(), button, {}, to);
    settle();
}

void Studio::type(const QString& text) {
    for (const QChar letter : text) {
        if (letter == '\n' || letter == '\t') {
            QTest::keyClick(keyboardWindow(window), letter == '\n' ? Qt::Key_Return : Qt::Key_Tab);
        } else {
            QTest::keyClick(keyboardWindow(window), letter.toLatin1());
        }
    }
    settle();
}

void Studio::press(const char* keys) {
    const QKeyCombination combination = QKeySequence(keys)[0];
    QTest::keyClick(keyboardWindow(window), combination.key(), combination.keyboardModifiers());
    window.activateWindow();  // No window manager does that after a dialog.
    settle();
}

void Studio::fill(const QString& name, const QString& text) {
    click(name);
    press("Ctrl+A");
    text.isEmpty() ? press("Backspace") : type(text);
}

void Studio::answerWith(std::function<void(QWidget&)> answer) {
    auto* watch = new QTimer(&window);
    QObject::connect(watch, &QTimer::timeout, watch, [watch, answer = std::move(answer)] {
        QWidget* dialog = QApplication::activeModalWidget();
        if (dialog == nullptr) return;
        watch->stop();
        answer(*dialog);
    });
    watch->start(5);
}

void Studio::answer(QMessageBox::StandardButton button) {
    answerWith([button](QWidget& dialog) {
        QTest::mouseClick(dynamic_cast<QMessageBox&>(dialog).button(button), Qt::LeftButton);
    });
}

void Studio::answerFileName(const std::filesystem::path& file) {
    answerWith([file](QWidget& dialog) {
        // A file that is selected in the list would go before the name.
        dialog.findChild<QAbstractItemView*>("listView")->clearSelection();
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(toQt(file.string()));
        dynamic_cast<QDialog&>(dialog).accept();
    });
}

QString Studio::column(const QString& table, const QString& heading) {
    return static_cast<RowTable&>(find<QTreeView>(table)).column(heading).join(' ').remove('"');
}

QString Studio::inputs(const std::string& id) const {
    return toQt(absl::StrJoin(inputsOf(*document.pipeline().find(id)), ","));
}

QString Studio::settings(const std::string& id) const { return toQt(document.pipeline().find(id)->settings.dump()); }

std::string contentOf(const std::filesystem::path& path) {
    return readFile(path, kMaxPipelineBytes).value_or("(unreadable)");
}

}  // namespace weir::ui
