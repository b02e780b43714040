#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "core/analysis/upgrade/comparisons.h"
#include "core/base/text.h"

namespace weir::analysis {
namespace {

/// Each sub-topology as its inputs. The group assigns only the lead's partitions, and the others follow them.
std::set<std::string> layoutOf(const Plan& plan) {
    std::set<std::string> layout;
    for (const TaskGroup& group : plan.groups) {
        if (group.global) continue;
        std::vector<std::string_view> names;
        names.reserve(group.inputs.size());
        for (const TopicId topic : group.inputs) names.push_back(plan.topics[topic].shortName);
        std::sort(names.begin() + 1, names.end());
        layout.insert(absl::StrCat("[", absl::StrJoin(names, ", "), "]"));
    }
    return layout;
}

std::string onlyIn(const std::set<std::string>& layout, const std::set<std::string>& other) {
    std::vector<std::string> own;
    std::ranges::set_difference(layout, other, std::back_inserter(own));
    return own.empty() ? "none" : abbreviate(absl::StrJoin(own, " "), 400);
}

std::string_view guaranteeOf(const Plan& plan) {
    return plan.config.guarantee == Guarantee::ExactlyOnce ? "exactly_once_v2" : "at_least_once";
}

}  // namespace

void compareApplications(const Version& old, const Version& next, std::vector<Change>& changes) {
    Differences differences({.name = old.plan.config.applicationId}, changes);
    if (differences.compare(
            "its id", old.plan.config.applicationId, next.plan.config.applicationId, Verdict::Reset,
            "Offsets, stores and internal topics all belong to the id, so the new version starts from nothing."))
        return;
    differences.compare("processing.guarantee", guaranteeOf(old.plan), guaranteeOf(next.plan), Verdict::StopFirst,
                        "An at-least-once member would read what an exactly-once member has not committed.");
    const std::set<std::string> before = layoutOf(old.plan), after = layoutOf(next.plan);
    if (before == after) return;
    differences.report(
        absl::StrCat("its sub-topologies differ in their input topics (the lead comes first). Only before: ",
                     onlyIn(before, after), ". Only now: ", onlyIn(after, before),
                     ". Members whose tasks differ must not run side by side."),
        Verdict::StopFirst);
}

}  // namespace weir::analysis
