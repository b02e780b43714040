#include "core/analysis/upgrade.h"

#include <algorithm>

#include "core/analysis/upgrade/comparisons.h"

namespace weir {

std::string_view verdictName(Verdict verdict) {
    return std::array{"roll", "stop-first", "reset"}[std::to_underlying(verdict)];
}

std::string_view verdictAdvice(Verdict verdict) {
    return std::array{
        "Replace the instances one at a time; the two versions can run side by side.",
        "Let the old version drain, stop all of its instances, and then start the new one.",
        "The new version cannot go on from the old one's state. Stop the old one and reset the application, or give the new one another name; either way it reads its input from the start."}
        [std::to_underlying(verdict)];
}

std::string_view Change::kindName() const {
    return std::array{"orphaned", "added", "reinterpreted", "changed"}[std::to_underlying(kind)];
}

std::string_view Change::subjectName() const {
    return std::array{"store", "topic", "application"}[std::to_underlying(subject)];
}

std::string Change::text() const {
    return absl::StrCat(subjectName(), " '", name, "'", node.empty() ? "" : absl::StrCat(" of node '", node, "'"),
                        " is ", kindName(), ": ", cause);
}

Upgrade compareVersions(const PlannedPipeline& before, const PlannedPipeline& after) {
    const analysis::Version old(before), next(after);
    Upgrade upgrade;
    for (const auto compare : {analysis::compareApplications, analysis::compareStores, analysis::compareTopics})
        compare(old, next, upgrade.changes);
    for (const Change& change : upgrade.changes) upgrade.verdict = std::max(upgrade.verdict, change.needs);
    return upgrade;
}

}  // namespace weir
