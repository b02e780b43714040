#include "ui/inspector/inspector.h"

#include <QApplication>

#include "ui/base/widgets.h"
#include "ui/inspector/forms.h"

namespace weir::ui {

Inspector::Inspector(Document& document, const Analysis& analysis) : document_(document), analysis_(analysis) {
    setObjectName("inspector");
    QFrame* sheet = makeFrame("surface");
    makeColumn({}, sheet)->setContentsMargins(12, 10, 12, 10);
    setWidget(sheet);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(250);
    connect(&document, &Document::logicChanged, this, &Inspector::refresh);
    connect(&document, &Document::selectionChanged, this, &Inspector::refresh);
    connect(&analysis, &Analysis::updated, this, [this] { form_->showProblems(analysis_.compiled().problems); });
    refresh();
}

bool Inspector::focusGap() {
    QWidget* gap = form_->firstGap();
    if (gap != nullptr) gap->setFocus();
    return gap != nullptr;
}

void Inspector::startEditing() {
    if (!focusGap()) form_->findChild<QLineEdit*>()->setFocus(Qt::TabFocusReason);
}

// Fields come and go as a form changes shape, so Tab follows their places and not the order of their making.
bool Inspector::focusNextPrevChild(bool next) {
    QList<QWidget*> fields = form_->findChildren<QWidget*>();
    fields.removeIf([](const QWidget* field) {
        return !field->isVisible() || !field->isEnabled() || field->focusProxy() != nullptr ||
               (field->focusPolicy() & Qt::TabFocus) == 0;
    });
    std::ranges::sort(fields, {}, [this](const QWidget* field) {
        const QPoint corner = field->mapTo(form_, QPoint());
        return std::pair(corner.y(), corner.x());
    });
    const qsizetype current = fields.indexOf(QApplication::focusWidget());
    QWidget* target = current < 0 ? nullptr : fields.value(current + (next ? 1 : -1));
    if (target == nullptr) return QScrollArea::focusNextPrevChild(next);
    target->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    ensureWidgetVisible(target);
    return true;
}

void Inspector::refresh() {
    if (form_ != nullptr && form_->isCurrent()) return;
    const QWidget* focused = QApplication::focusWidget();
    const QString focusedName = isAncestorOf(focused) ? focused->objectName() : "";
    if (form_ != nullptr) retire(form_);
    const Selection& selection = document_.selection();
    if (selection.size() == 1) {
        form_ = new NodeForm(document_, *document_.pipeline().find(*selection.begin()));
    } else {
        form_ = new PipelineForm(document_);
    }
    widget()->layout()->addWidget(form_);
    form_->showProblems(analysis_.compiled().problems);
    form_->show();
    // After an undo, the cursor stays in its field.
    if (auto* field = focusedName.isEmpty() ? nullptr : form_->findChild<QWidget*>(focusedName)) field->setFocus();
}

}  // namespace weir::ui
