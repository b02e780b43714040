#include "ui/base/row_table.h"

#include <QHeaderView>
#include <QPainter>
#include <QTime>
#include <algorithm>

#include "core/base/text.h"
#include "ui/base/strings.h"

namespace weir::ui {

TableView::TableView() {
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setSectionsMovable(false);
    header()->setResizeContentsPrecision(40);
    header()->setMinimumSectionSize(24);
    header()->setFont(scaled(font(), 0.92));
}

void TableView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    viewport()->update();
}

void TableView::fitColumns() {
    const int widest = std::max(130, viewport()->width() * 2 / 5);
    setHeaderHidden(model()->rowCount() == 0);
    for (int column = 0; column < model()->columnCount(); ++column) {
        const int wanted = std::max(sizeHintForColumn(column), header()->sectionSizeHint(column));
        setColumnWidth(column, std::min(wanted, column + 1 == model()->columnCount() ? 60 : widest));
    }
}

void TableView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0) return;
    QPainter painter(viewport());
    painter.setPen(colors().muted);
    painter.drawText(viewport()->rect().adjusted(14, 0, -14, -12), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
}

// The style sheet hides the background that a model asks for.
void TableView::drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QVariant background = index.data(Qt::BackgroundRole);
    if (background.isValid()) painter->fillRect(option.rect, background.value<QColor>());
    QTreeView::drawRow(painter, option, index);
}

class RowTable::Model final : public QAbstractTableModel {
public:
    Model(QStringList columns, QObject* parent) : QAbstractTableModel(parent), headings(std::move(columns)) {}

    void replace(std::vector<Row> newRows) {
        beginResetModel();
        rows = std::move(newRows);
        endResetModel();
    }
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(headings.size());
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? headings.value(section) : QVariant();
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) return {};
        const Row& row = rows[index.row()];
        switch (role) {
            case Qt::DisplayRole: return row.cells.value(index.column()).replace('\n', ' ');
            case Qt::ToolTipRole: return plainTip(row.cells.value(index.column()));
            case Qt::ForegroundRole: return colors().of(row.tone);
            case Qt::BackgroundRole: return row.changed ? colors().soft(colors().success) : QVariant();
            default: return {};
        }
    }

    QStringList headings;
    std::vector<Row> rows;
};

RowTable::RowTable(const QString& name, QStringList columns, const QString& placeholder)
    : model_(new Model(std::move(columns), this)) {
    setObjectName(name);
    setAccessibleName(name);
    setModel(model_);
    setPlaceholder(placeholder);
    setRows({});
}

void RowTable::setRows(std::vector<Row> rows) {
    model_->replace(std::move(rows));
    for (int index = 0; index < model_->headings.size(); ++index) {
        setColumnHidden(index,
                        std::ranges::all_of(model_->rows, [&](const Row& row) { return row.cells[index].isEmpty(); }));
    }
    fitColumns();
    const auto changed = std::ranges::find_last(model_->rows, true, &Row::changed);
    if (!changed.empty()) scrollTo(model_->index(static_cast<int>(changed.begin() - model_->rows.begin()), 0));
}

const std::vector<Row>& RowTable::rows() const { return model_->rows; }

QStringList RowTable::column(const QString& heading) const {
    QStringList cells;
    for (const Row& row : rows()) cells << row.cells.value(model_->headings.indexOf(heading));
    return cells;
}

RecordTable::RecordTable(const QString& name, const QString& placeholder)
    : RowTable(name, {"Topic", "Key", "Value", "Window", "Time", "Part.", "Headers"}, placeholder) {}

QString RecordTable::setRecords(std::span<const RecordText> latest, std::size_t total, std::size_t fresh) {
    const bool oneTopic = std::ranges::all_of(latest, [&](const auto& each) { return each.topic == latest[0].topic; });
    const bool partitioned = std::ranges::any_of(latest, [](const auto& each) { return each.partition != 0; });
    std::vector<Row> lines;
    lines.reserve(latest.size());
    for (const RecordText& record : latest) {
        lines.push_back({.cells = {oneTopic ? "" : toQt(record.topic), cellText(record.key), cellText(record.value),
                                   windowText(record.window), clockText(record.timestamp),
                                   partitioned ? QString::number(record.partition) : "", cellText(record.headers)},
                         .changed = lines.size() + fresh >= latest.size()});
    }
    setRows(std::move(lines));
    if (latest.empty()) return {};
    if (total > latest.size()) return toQt(absl::StrCat("last ", latest.size(), " of ", counted(total, "record")));
    return toQt(counted(total, "record") + (oneTopic ? " in " + latest[0].topic : ""));
}

QString clockText(Millis time) {
    if (time < 0) return {};
    return QTime::fromMSecsSinceStartOfDay(static_cast<int>(time % kDay))
        .toString(time % 1000 == 0 ? "HH:mm:ss" : "HH:mm:ss.zzz");
}

QString windowText(const std::optional<Window>& window) {
    return window ? clockText(window->start) + "–" + clockText(window->end) : QString();
}

QString cellText(std::string_view text) { return toQt(abbreviate(text, 600)); }

}  // namespace weir::ui
