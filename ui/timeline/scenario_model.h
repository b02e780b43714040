#pragma once

#include <QAbstractTableModel>

#include "core/pipeline/json.h"
#include "core/value/format.h"
#include "ui/document/scenario_document.h"

namespace weir::ui {

/// A scenario as a table with a row for each line. Lines are parsed only when they are shown.
class ScenarioModel : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { TimeColumn, TopicColumn, KeyColumn, ValueColumn, ColumnCount };

    explicit ScenarioModel(ScenarioDocument& scenario);

    /// Lines after `line` (from 1) are yet to come. It is highlighted if the last step `applied` it.
    void setCursor(std::int64_t line, bool applied);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    [[nodiscard]] Json lineAt(const QModelIndex& index) const;
    [[nodiscard]] QString shownText(const QModelIndex& index) const;

    ScenarioDocument& scenario_;
    std::int64_t cursor_ = 0;
    bool applied_ = false;
};

/// What a typed key or value stands for. Nothing is null; in a format that holds text, text is taken as it is.
Json typedDatum(const QString& text, Format format);

}  // namespace weir::ui
