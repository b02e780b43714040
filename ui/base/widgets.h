#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>
#include <functional>

#include "ui/base/theme.h"

// Small parts that the panels share. All show text as plain text. A `role` selects a look in studio.qss.

namespace weir::ui {

QLabel* makeLabel(const QString& text, const char* role = "");
/// Wraps, and never makes its parent wider.
QLabel* makeParagraph(const QString& text, const char* role = "muted");
QFrame* makeFrame(const char* role);
QPushButton* makeButton(const QString& text, const char* role, std::function<void()> onClick);
QToolButton* makeToolButton(const QString& iconName, const QString& tip, std::function<void()> onClick);
QToolButton* makeToolButton(QAction* action);
/// A page of read-only code.
QPlainTextEdit* makeTextPage();

/// Layouts that hold `widgets`; a null one is stretching space. With an `owner` they become its layout.
QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, QWidget* owner = nullptr, int spacing = 6);
QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, QWidget* owner = nullptr, int spacing = 6);

/// Panes side by side, which the user can resize, with their shares of the width.
QWidget* makePaneRow(std::initializer_list<std::pair<QWidget*, int>> panes);

/// Takes a widget out of its parent and silences it. It is deleted later, since one of its signals may be under way.
void retire(QWidget* widget);
/// Makes the field with the cursor commit what is typed in it, as before a save.
void finishTyping();

QMessageBox::StandardButton ask(QWidget* parent, const QString& question, const QString& details,
                                QMessageBox::StandardButtons answers);
void showError(QWidget* parent, const QString& what, const std::string& cause);

/// Leaves the wheel to the form that it is in, so that scrolling past it changes nothing.
class ComboBox : public QComboBox {
public:
    ComboBox();

protected:
    void wheelEvent(QWheelEvent* event) override;
};

/// One line that is cut to the room it gets. The tool tip has all of it.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* role = "muted");
    void setLine(const QString& line);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A titled card.
class Pane : public QFrame {
public:
    Pane(const QString& title, QWidget* body);
    void setSubtitle(const QString& subtitle) { subtitle_->setLine(subtitle); }
    void addTool(QWidget* tool) { header_->addWidget(tool); }

protected:
    [[nodiscard]] QWidget* body() const { return body_; }

private:
    QWidget* body_;
    ElidedLabel* subtitle_ = new ElidedLabel;
    QHBoxLayout* header_ = nullptr;
};

/// A coloured line with a verdict and its details.
class Banner : public QWidget {
public:
    Banner();
    void say(Tone tone, const QString& verdict, const QString& details = {});
    void addTool(QWidget* tool) { layout()->addWidget(tool); }
    [[nodiscard]] Tone tone() const { return tone_; }
    [[nodiscard]] QString text() const { return (verdict_->text() + " " + details_->text()).trimmed(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_ = Tone::Muted;
    QLabel* verdict_;
    ElidedLabel* details_ = new ElidedLabel("");
};

}  // namespace weir::ui
