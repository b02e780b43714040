#include "ui/inspector/code_editor.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <array>

#include "ui/base/theme.h"

namespace weir::ui {
namespace {

class CodeHighlighter final : public QSyntaxHighlighter {
public:
    explicit CodeHighlighter(QPlainTextEdit* editor) : QSyntaxHighlighter(editor->document()) {
        editor->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::PaletteChange && std::exchange(dark_, colors().dark) != colors().dark)
            rehighlight();
        return false;
    }

    void highlightBlock(const QString& text) override {
        static const QRegularExpression kToken(
            R"re((//.*)|("(?:[^"\\]|\\.)*+"(?=:))|('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?))re"
            R"re(|\b(\d[\w.]*|true|false|null)\b|\b(let|if|else|for|in)\b|\b(\w+)(?=\())re");
        const std::array groupColors{colors().faint,   colors().accent, colors().success,
                                     colors().warning, colors().table,  colors().accent};
        for (const QRegularExpressionMatch& match : kToken.globalMatch(text.left(5000))) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      groupColors[match.lastCapturedIndex() - 1]);
        }
    }

private:
    bool dark_ = colors().dark;
};

}  // namespace

CodeEditor::CodeEditor(Content content) : script_(content == Content::Script) {
    if (content != Content::Prose) {
        setFont(codeFont());
        highlightCode(this);
    }
    setTabChangesFocus(true);
    setUndoRedoEnabled(false);  // The document has the history.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &CodeEditor::textChanged, this, &CodeEditor::fitHeight);
    fitHeight();
}

void CodeEditor::fitHeight() {
    constexpr int kMostLines = 18;
    int lines = 0;
    for (QTextBlock block = document()->begin(); block.isValid() && lines < kMostLines; block = block.next()) {
        blockBoundingRect(block);  // Wraps it.
        lines += block.lineCount();
    }
    lines = std::clamp(lines, script_ ? 4 : 1, kMostLines);
    setVerticalScrollBarPolicy(lines < kMostLines ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAsNeeded);
    setFixedHeight(lines * qCeil(QFontMetricsF(font()).lineSpacing()) + 12);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) fitHeight();
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) return QPlainTextEdit::keyPressEvent(event);
    if (!script_ && !event->modifiers().testFlag(Qt::ShiftModifier)) return;
    const QString line = textCursor().block().text();
    const auto indent = std::ranges::find_if(line, [](QChar letter) { return letter != ' '; }) - line.begin();
    insertPlainText("\n" + QString(indent + (line.endsWith('{') ? 2 : 0), ' '));
}

QString exactText(const QPlainTextEdit& editor) {
    return editor.document()->toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

void highlightCode(QPlainTextEdit* editor) { new CodeHighlighter(editor); }

}  // namespace weir::ui
