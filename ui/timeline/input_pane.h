#pragma once

#include <QLineEdit>
#include <QMenu>
#include <QStackedWidget>

#include "ui/base/row_table.h"
#include "ui/base/widgets.h"
#include "ui/document/analysis.h"
#include "ui/timeline/scenario_model.h"

namespace weir::ui {

/// The scenario as a table or as text, with a row for typing records into it.
class InputPane : public Pane {
public:
    InputPane(ScenarioDocument& scenario, const Analysis& analysis);

    /// See ScenarioModel::setCursor().
    void showCursor(std::int64_t line, bool applied);
    /// Behind the pane's "more" button.
    QMenu& menu() { return menu_; }

private:
    QWidget* makeEntryRow();
    void fillMenu();
    void showScenario();
    void showSources();
    void addRecord();
    void removeSelectedLines();

    ScenarioDocument& scenario_;
    const Analysis& analysis_;
    ScenarioModel model_;
    QMenu menu_;
    std::map<QString, Formats> sources_;
    QStackedWidget* pages_ = new QStackedWidget;
    TableView* table_ = new TableView;
    QPlainTextEdit* text_ = makeTextPage();
    QToolButton* asText_;
    ComboBox* topic_ = new ComboBox;
    QLineEdit* key_ = new QLineEdit;
    QLineEdit* value_ = new QLineEdit;
    QString shownText_;
};

}  // namespace weir::ui
