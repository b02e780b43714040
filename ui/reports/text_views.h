#pragma once

#include <QPlainTextEdit>

#include "ui/document/analysis.h"

namespace weir::ui {

/// A page of text about the document. It is made only while it is in view, and scrolls to the selected node.
class TextView : public QWidget {
public:
    /// Kafka Streams' `Topology.describe()`.
    static TextView* ofPlan(const Document& document, const Analysis& analysis);
    /// The file as it would be saved.
    static TextView* ofFile(const Document& document);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    TextView(const Document& document, QString nodePattern, std::function<std::string()> makeText);
    void refresh();

    const Document& document_;
    QString nodePattern_;  ///< A regular expression for a node's lines, with %1 for its id.
    std::function<std::string()> makeText_;
    QPlainTextEdit* page_;
};

}  // namespace weir::ui
