#pragma once

#include "ui/base/row_table.h"
#include "ui/document/analysis.h"

namespace weir::ui {

/// What `weir check` would say.
class ProblemsPanel : public RowTable {
public:
    /// `reveal` is given the node of the problem that the user picks.
    ProblemsPanel(const Analysis& analysis, std::function<void(const std::string&)> reveal);
};

}  // namespace weir::ui
