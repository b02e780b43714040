#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/analysis/flow/flow.h"
#include "core/analysis/upgrade.h"

namespace weir::analysis {

/// One side of an upgrade.
struct Version {
    explicit Version(const PlannedPipeline& planned) : plan(planned.plan) {
        for (NodeFacts& facts : traceFlows(planned.pipeline, plan)) nodes.emplace(facts.node->id, std::move(facts));
    }

    const Plan& plan;
    std::map<std::string_view, NodeFacts> nodes;
};

/// Reports the aspects in which one store or topic differs between the versions.
class Differences {
public:
    /// `pattern` has all but the cause and the verdict.
    Differences(Change pattern, std::vector<Change>& changes) : pattern_(std::move(pattern)), changes_(changes) {}

    /// True if they differ.
    bool compare(std::string_view aspect, std::string_view before, std::string_view after, Verdict needs,
                 std::string_view effect) {
        if (before != after) report(absl::StrCat(aspect, " was ", before, " and is now ", after, ". ", effect), needs);
        return before != after;
    }
    void report(std::string cause, Verdict needs) {
        Change& change = changes_.emplace_back(pattern_);
        change.cause = std::move(cause);
        change.needs = needs;
        if (needs == Verdict::Roll) change.kind = Change::Kind::Changed;
    }

private:
    Change pattern_;
    std::vector<Change>& changes_;
};

/// A format's name, with a window's size.
inline std::string formatText(const Format& format) {
    return format.windowSize > 0 ? absl::StrCat(format.name(), " of ", formatDuration(format.windowSize))
                                 : format.name();
}

inline std::string_view partitionerOf(const TopicPlan& topic) {
    return kPartitionerNames[std::to_underlying(topic.partitioner)];
}

/// The id, the guarantee and the layout of tasks.
void compareApplications(const Version& old, const Version& next, std::vector<Change>& changes);
void compareStores(const Version& old, const Version& next, std::vector<Change>& changes);
void compareTopics(const Version& old, const Version& next, std::vector<Change>& changes);

}  // namespace weir::analysis
