#pragma once

#include "ui/base/row_table.h"
#include "ui/canvas/activity.h"
#include "ui/timeline/simulation.h"

// A step of a simulation, as the panes and the canvas show it.

namespace weir::ui {

QStringList stateColumns();
/// Rows of caches or stores; those that were not there `before` are marked as changed.
std::vector<Row> stateRows(const std::vector<RowText>& now, const std::vector<RowText>& before, bool cached);
/// "3 rows in totals".
QString stateCaption(const std::vector<RowText>& rows);

QStringList traceColumns();
std::vector<Row> traceRows(const Moment& moment);

Activity activityOf(const RunView& view);

}  // namespace weir::ui
