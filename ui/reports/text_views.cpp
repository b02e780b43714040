#include "ui/reports/text_views.h"

#include <QRegularExpression>

#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/inspector/code_editor.h"

namespace weir::ui {

TextView* TextView::ofPlan(const Document& document, const Analysis& analysis) {
    auto* view = new TextView(document, R"((Source|Processor|Sink): %1[ -])", [&analysis] {
        const std::shared_ptr<const Plan>& plan = analysis.compiled().plan;
        return plan ? describe(*plan) : "";
    });
    view->page_->setObjectName("describe");
    view->page_->setPlaceholderText(tr("The topology is described here once the pipeline has nodes and no problems."));
    connect(&analysis, &Analysis::updated, view, &TextView::refresh);
    return view;
}

TextView* TextView::ofFile(const Document& document) {
    auto* view = new TextView(document, R"("id": *"%1")", [&document] { return document.text(); });
    highlightCode(view->page_);
    connect(&document, &Document::changed, view, &TextView::refresh);
    return view;
}

TextView::TextView(const Document& document, QString nodePattern, std::function<std::string()> makeText)
    : document_(document), nodePattern_(std::move(nodePattern)), makeText_(std::move(makeText)), page_(makeTextPage()) {
    makeColumn({page_}, this);
    connect(&document, &Document::selectionChanged, this, &TextView::refresh);
}

void TextView::refresh() {
    if (!isVisible()) return;
    if (const QString text = toQt(makeText_()); text != page_->toPlainText()) page_->setPlainText(text);
    QList<QTextEdit::ExtraSelection> marks;
    if (document_.selection().size() == 1) {
        const QRegularExpression pattern(
            nodePattern_.arg(QRegularExpression::escape(toQt(*document_.selection().begin()))));
        QTextCharFormat format;
        format.setBackground(QColor(colors().accent.red(), colors().accent.green(), colors().accent.blue(), 40));
        format.setProperty(QTextFormat::FullWidthSelection, true);
        for (QTextCursor at;
             !(at = page_->document()->find(pattern, at, QTextDocument::FindCaseSensitively)).isNull();) {
            marks.append({at, format});
            marks.last().cursor.movePosition(QTextCursor::StartOfBlock);
        }
    }
    page_->setExtraSelections(marks);
    if (!marks.isEmpty()) page_->setTextCursor(marks.first().cursor);
}

}  // namespace weir::ui
