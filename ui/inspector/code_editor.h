#pragma once

#include <QPlainTextEdit>

namespace weir::ui {

/// Edits a note, or an expression or a script with highlighting. It is as tall as its text.
class CodeEditor : public QPlainTextEdit {
public:
    enum class Content : std::uint8_t { Expression, Script, Prose };

    /// In a script Enter starts a line; elsewhere that takes Shift.
    explicit CodeEditor(Content content);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitHeight();

    bool script_;
};

/// Unlike toPlainText(), it keeps non-breaking spaces.
QString exactText(const QPlainTextEdit& editor);

/// Colours CEL, scripts and JSON in `editor`.
void highlightCode(QPlainTextEdit* editor);

}  // namespace weir::ui
