#include "ui/base/widgets.h"

#include <QApplication>
#include <QLineEdit>
#include <QPainter>
#include <QSplitter>
#include <QWheelEvent>
#include <array>

#include "ui/base/strings.h"

namespace weir::ui {
namespace {

template <class Layout>
Layout* makeBox(std::initializer_list<QWidget*> widgets, QWidget* owner, int spacing) {
    auto* layout = new Layout(owner);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            layout->addStretch(1);
        } else {
            layout->addWidget(widget);
        }
    }
    return layout;
}

QMessageBox::StandardButton showMessage(QWidget* parent, QMessageBox::Icon symbol, const QString& text,
                                        const QString& details, QMessageBox::StandardButtons answers) {
    QMessageBox box(symbol, "Weir Studio", text + "\n\n" + details, answers, parent);
    box.setTextFormat(Qt::PlainText);
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

}  // namespace

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* makeParagraph(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setFont(scaled(label->font(), 0.92));
    return label;
}

QFrame* makeFrame(const char* role) {
    auto* frame = new QFrame;
    frame->setProperty("role", role);
    return frame;
}

QPushButton* makeButton(const QString& text, const char* role, std::function<void()> onClick) {
    auto* button = new QPushButton(plainCaption(text));
    button->setProperty("role", role);
    button->setCursor(Qt::PointingHandCursor);
    QObject::connect(button, &QPushButton::clicked, button, std::move(onClick));
    return button;
}

QToolButton* makeToolButton(const QString& iconName, const QString& tip, std::function<void()> onClick) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName, Tone::Muted));
    button->setToolTip(plainTip(tip));
    button->setAccessibleName(tip);
    if (onClick) QObject::connect(button, &QToolButton::clicked, button, std::move(onClick));
    return button;
}

QToolButton* makeToolButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setIconSize({18, 18});
    button->setObjectName(action->objectName());
    return button;
}

QPlainTextEdit* makeTextPage() {
    auto* page = new QPlainTextEdit;
    page->setProperty("role", "page");
    page->setFont(codeFont());
    page->setReadOnly(true);
    page->setLineWrapMode(QPlainTextEdit::NoWrap);
    page->document()->setDocumentMargin(8);
    return page;
}

QHBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, QWidget* owner, int spacing) {
    return makeBox<QHBoxLayout>(widgets, owner, spacing);
}

QVBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, QWidget* owner, int spacing) {
    return makeBox<QVBoxLayout>(widgets, owner, spacing);
}

QWidget* makePaneRow(std::initializer_list<std::pair<QWidget*, int>> panes) {
    auto* splitter = new QSplitter;
    splitter->setProperty("role", "panes");
    splitter->setHandleWidth(6);
    splitter->setChildrenCollapsible(false);
    QList<int> widths;
    for (const auto& [pane, width] : panes) {
        splitter->addWidget(pane);
        widths << width;
    }
    splitter->setSizes(widths);
    return splitter;
}

void retire(QWidget* widget) {
    for (QObject* child : widget->findChildren<QWidget*>()) child->blockSignals(true);
    widget->setParent(nullptr);
    widget->deleteLater();
}

void finishTyping() {
    if (auto* edit = qobject_cast<QLineEdit*>(QApplication::focusWidget())) emit edit->editingFinished();
}

QMessageBox::StandardButton ask(QWidget* parent, const QString& question, const QString& details,
                                QMessageBox::StandardButtons answers) {
    return showMessage(parent, QMessageBox::Question, question, details, answers);
}

void showError(QWidget* parent, const QString& what, const std::string& cause) {
    showMessage(parent, QMessageBox::Warning, what, toQt(cause), QMessageBox::Ok);
}

ComboBox::ComboBox() {
    setFocusPolicy(Qt::StrongFocus);
    setInsertPolicy(NoInsert);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(4);
}

void ComboBox::wheelEvent(QWheelEvent* event) { event->ignore(); }

ElidedLabel::ElidedLabel(const char* role) {
    setTextFormat(Qt::PlainText);
    setProperty("role", role);
    setSizePolicy(QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred));
}

void ElidedLabel::setLine(const QString& line) {
    setText(line.left(500).simplified());
    setToolTip(plainTip(line));
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

Pane::Pane(const QString& title, QWidget* body) : body_(body) {
    setProperty("role", "card");
    QLabel* heading = makeLabel(title, "heading");
    heading->setMinimumHeight(25);
    header_ = makeRow({heading});
    header_->addWidget(subtitle_, 1);
    header_->setContentsMargins(6, 0, 2, 0);
    QVBoxLayout* column = makeColumn({}, this, 0);
    column->setContentsMargins(3, 2, 3, 3);
    column->addLayout(header_);
    column->addWidget(body, 1);
}

Banner::Banner() : verdict_(makeLabel({}, "heading")) {
    setFixedHeight(fontMetrics().height() + 16);
    verdict_->setMinimumWidth(1);
    QHBoxLayout* row = makeRow({verdict_}, this, 8);
    row->addWidget(details_, 1);
    row->setContentsMargins(34, 0, 10, 0);
}

void Banner::say(Tone tone, const QString& verdict, const QString& details) {
    tone_ = tone;
    verdict_->setText(verdict);
    details_->setLine(details);
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    constexpr std::array kIcons{"info", "info", "info", "check", "warning", "error"};
    const QColor color = colors().of(tone_);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(tone_ >= Tone::Warning ? color : colors().border);
    painter.setBrush(colors().soft(color));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
    paintIcon(painter, kIcons[std::to_underlying(tone_)], {9, height() / 2.0 - 9, 18, 18}, color);
}

}  // namespace weir::ui
