#include "ui/reports/problems_panel.h"

#include "ui/base/strings.h"

namespace weir::ui {

ProblemsPanel::ProblemsPanel(const Analysis& analysis, std::function<void(const std::string&)> reveal)
    : RowTable("problems", {"Node", "Setting", "Problem"}, tr("No problems.")) {
    connect(&analysis, &Analysis::updated, this, [this, &analysis] {
        std::vector<Row> lines;
        for (const Problem& problem : analysis.compiled().problems) {
            lines.push_back({{toQt(problem.node), toQt(problem.setting), toQt(problem.message)}, Tone::Error});
        }
        for (const Hazard& hazard : analysis.hazards()) {
            const std::string text = absl::StrCat("Hazard ", hazard.id, ": ", hazard.cause, " ", hazard.remedy);
            lines.push_back({{toQt(hazard.node), {}, toQt(text)}, Tone::Warning});
        }
        setRows(std::move(lines));
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, reveal = std::move(reveal)](const QItemSelection& chosen) {
                if (!chosen.isEmpty()) reveal(rows()[chosen.first().top()].cells.first().toStdString());
            });
}

}  // namespace weir::ui
