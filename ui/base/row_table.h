#pragma once

#include <QTreeView>
#include <span>
#include <vector>

#include "core/exchange/record_text.h"
#include "ui/base/theme.h"

namespace weir::ui {

/// A flat table that says why it is empty.
class TableView : public QTreeView {
public:
    TableView();
    void setPlaceholder(const QString& text);
    /// Sizes the columns to the first rows, within reason; the last takes what is left.
    void fitColumns();

protected:
    void paintEvent(QPaintEvent* event) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    QString placeholder_;
};

struct Row {
    QStringList cells;
    Tone tone = Tone::Plain;
    bool changed = false;  ///< Highlighted.
};

/// Read-only rows of text. A column that is empty in every row is hidden.
class RowTable : public TableView {
public:
    RowTable(const QString& name, QStringList columns, const QString& placeholder);
    void setRows(std::vector<Row> rows);
    [[nodiscard]] const std::vector<Row>& rows() const;
    /// The cells under a heading.
    [[nodiscard]] QStringList column(const QString& heading) const;

private:
    class Model;
    Model* model_;
};

/// The records of output topics.
class RecordTable : public RowTable {
public:
    RecordTable(const QString& name, const QString& placeholder);
    /// Highlights the last `fresh` records. Returns a caption, such as "3 records in orders".
    QString setRecords(std::span<const RecordText> latest, std::size_t total, std::size_t fresh);
};

/// The time of day in UTC, with milliseconds if there are any; nothing for kNoTime.
QString clockText(Millis time);
QString windowText(const std::optional<Window>& window);
/// A key or value, cut to a length that a cell can draw quickly.
QString cellText(std::string_view text);

}  // namespace weir::ui
