// Hazards of records that are not on the partition where their key's state is.
#include "core/analysis/rules/rules.h"

namespace weir::analysis {
namespace {

/// The flows that have to be in one task, key by key, for the node to be right.
std::vector<const Flow*> flowsThatMeet(const NodeFacts& facts) {
    if (!facts["on"].isNull() || facts.is("suppress") || !facts.sourceTopics.empty()) return {};
    std::vector<const Flow*> flows;
    for (const std::vector<Flow>* group : {&facts.inputs, &facts.reads}) {
        for (const Flow& flow : *group) {
            if (flow.kind != Flow::Kind::GlobalTable) flows.push_back(&flow);
        }
    }
    const bool looksUp = flows.size() > 1 && !facts.is("merge");
    return looksUp || !facts.stores.empty() ? flows : std::vector<const Flow*>{};
}

}  // namespace

std::optional<Warning> rekeyedState(const NodeFacts& facts, const Plan& /*plan*/) {
    for (const Flow* flow : flowsThatMeet(facts)) {
        if (flow->rekeyedBy == nullptr) continue;
        return Warning{
            absl::StrCat(
                "'", flow->rekeyedBy->id,
                "' changes the key and nothing repartitions, so one key's records reach several tasks, and each has its own state."),
            facts.is("process")
                ? "Put a repartition node before this one."
                : "Remove keepsKey from the script that changes the key, or put a repartition node after it."};
    }
    return std::nullopt;
}

std::optional<Warning> mixedPartitioners(const NodeFacts& facts, const Plan& plan) {
    std::vector<TopicId> placement;
    for (const Flow* flow : flowsThatMeet(facts)) {
        for (const TopicId topic : flow->placement) addPlacement(placement, topic, plan);
    }
    if (placement.size() < 2) return std::nullopt;
    const TopicPlan &a = plan.topics[placement[0]], &b = plan.topics[placement[1]];
    const auto layout = [](const TopicPlan& topic) {
        return absl::StrCat("'", topic.shortName, "' is spread over ", topic.partitions, " by ",
                            kPartitionerNames[std::to_underlying(topic.partitioner)]);
    };
    return Warning{
        absl::StrCat(layout(a), " and ", layout(b),
                     ", so records with equal keys can be on different partitions, and never meet."),
        absl::StrCat("Write both topics alike, or send the records of '", a.shortName,
                     "' through a repartition node with the partitions and partitioner of '", b.shortName, "'.")};
}

}  // namespace weir::analysis
