// Input, output and repartition topics. A changelog is reported with its store.
#include "core/analysis/upgrade/comparisons.h"

namespace weir::analysis {
namespace {

using Role = TopicPlan::Role;

Change changeOf(Change::Kind kind, const Plan& plan, const TopicPlan& topic) {
    return {.kind = kind,
            .subject = Change::Subject::Topic,
            .name = topic.name,
            .node = topic.source == kNoNode ? "" : plan.nodes[topic.source].owner};
}

const TopicPlan* counterpart(const TopicPlan& topic, const Plan& other) {
    const TopicId id = other.findTopic(topic.name);
    return id == kNoTopic || other.topics[id].role != topic.role ? nullptr : &other.topics[id];
}

void compareFormats(Differences& differences, const Formats& before, const Formats& after, Verdict needs,
                    std::string_view effect) {
    differences.compare("its key format", formatText(before.key), formatText(after.key), needs, effect);
    differences.compare("its value format", formatText(before.value), formatText(after.value), needs, effect);
}

void compareRepartitions(Differences& differences, const TopicPlan& before, const TopicPlan& after) {
    differences.compare("its partition count", absl::StrCat(before.partitions), absl::StrCat(after.partitions),
                        Verdict::Reset, "The topic exists with the old count, and has to be made again.");
    differences.compare("its partitioner", partitionerOf(before), partitionerOf(after), Verdict::StopFirst,
                        "It must drain, or a key's records will be on two partitions.");
    compareFormats(differences, before.formats, after.formats, Verdict::StopFirst,
                   "It must drain, because neither version can read the other's records.");
}

void compareExternal(Differences& differences, const TopicPlan& before, const TopicPlan& after) {
    differences.compare("its partition count", absl::StrCat(before.partitions), absl::StrCat(after.partitions),
                        Verdict::Roll,
                        "Weir does not alter the topic; once that is done, keys go to other partitions.");
    differences.compare("its partitioner", partitionerOf(before), partitionerOf(after), Verdict::Roll,
                        "A key's old and new records can be on different partitions.");
    if (before.isInput() && after.isInput()) {
        compareFormats(differences, before.formats, after.formats, after.written ? Verdict::StopFirst : Verdict::Roll,
                       "Records that are not yet processed will be read in the new format.");
    } else if (before.output && after.output) {
        compareFormats(differences, *before.output, *after.output, Verdict::Roll, "Its readers will meet both.");
    }
}

void reportOneSided(Change change, const TopicPlan& topic, std::vector<Change>& changes) {
    const bool orphaned = change.kind == Change::Kind::Orphaned;
    if (topic.role == Role::Repartition) {
        change.cause = orphaned
                           ? "records that are still in it will never be read. Let it drain, and delete it afterwards."
                           : "it is created at the start.";
        change.needs = Verdict::StopFirst;
    } else if (topic.isInput()) {
        change.cause = orphaned ? "it is no longer read." : "it must exist, and has no committed offsets yet.";
    } else {
        change.cause = orphaned ? "it is no longer written." : "it must exist, and gets only results from now on.";
    }
    changes.push_back(std::move(change));
}

}  // namespace

void compareTopics(const Version& old, const Version& next, std::vector<Change>& changes) {
    for (const TopicPlan& before : old.plan.topics) {
        if (before.role == Role::Changelog) continue;
        const TopicPlan* after = counterpart(before, next.plan);
        if (after == nullptr) {
            reportOneSided(changeOf(Change::Kind::Orphaned, old.plan, before), before, changes);
            continue;
        }
        Differences differences(changeOf(Change::Kind::Reinterpreted, next.plan, *after), changes);
        (before.role == Role::Repartition ? compareRepartitions : compareExternal)(differences, before, *after);
    }
    for (const TopicPlan& after : next.plan.topics) {
        if (after.role != Role::Changelog && counterpart(after, old.plan) == nullptr)
            reportOneSided(changeOf(Change::Kind::Added, next.plan, after), after, changes);
    }
}

}  // namespace weir::analysis
