#pragma once

#include <QPlainTextEdit>

namespace weir::ui {

/// Edits an expression or a script, with highlighting. It is as tall as its text.
class CodeEditor : public QPlainTextEdit {
public:
    /// In a `script` Enter starts a line; in an expression that takes Shift.
    explicit CodeEditor(bool script);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitHeight();

    bool script_;
};

/// Colours CEL, scripts and JSON in `editor`.
void highlightCode(QPlainTextEdit* editor);

}  // namespace weir::ui
