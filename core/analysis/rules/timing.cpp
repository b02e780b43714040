// Hazards of results that depend on when records are committed, or on the order in which they come.
#include <algorithm>

#include "core/analysis/rules/rules.h"

namespace weir::analysis {
namespace {

bool joinsStreams(const NodeFacts& facts) { return facts.is("join") && facts.inputs[1].kind == Flow::Kind::Stream; }

/// How the node depends on seeing every update; empty if it does not.
std::string_view useOfUpdates(const NodeFacts& facts) {
    if (facts.is("filter") || facts.is("split"))
        return facts.result.has(trait::kUpdate) ? "chooses among them by their values" : "";
    if (facts.is("flatMap")) return facts.result.has(trait::kGated) ? "chooses among them by their values" : "";
    if (facts.aggregates())
        return facts.is("count") || facts.result.has(trait::kFromState) ? "aggregates them as if they were events" : "";
    if (joinsStreams(facts)) return "pairs each with its partners in time";
    if (!facts.is("process")) return "";
    if (!facts.findings.stores.empty()) return "builds state from them";
    return (facts.findings.forwardConditions & trait::kUpdate) != 0 ? "chooses among them by their values" : "";
}

/// What the node holds back; empty if nothing.
std::string_view heldByStreamTime(const NodeFacts& facts) {
    if (facts["emit"].string() == "close" || facts["until"].string() == "windowCloses")
        return "a window's final result";
    if (facts.is("suppress")) return "a key's last update";
    if (facts.streamTimer) return "what its stream-time timer forwards";
    const std::string& type = facts["type"].string();
    if (joinsStreams(facts) && (type == "left" || type == "outer")) return "a record without a partner";
    return facts.is("join") && !facts["grace"].isNull() ? "a record that waits out its grace" : "";
}

}  // namespace

std::optional<Warning> cachedUpdates(const NodeFacts& facts, const Plan& /*plan*/) {
    const auto updates = std::ranges::find_if(
        facts.inputs, [](const Flow& flow) { return flow.kind == Flow::Kind::Stream && flow.cachedBy != nullptr; });
    if (updates == facts.inputs.end()) return std::nullopt;
    const std::string_view use = useOfUpdates(facts);
    if (use.empty()) return std::nullopt;
    return Warning{
        absl::StrCat(
            "it reads the updates of '", updates->cachedBy->id, "' and ", use,
            ", but the cache passes on only a key's last update before each commit; the test driver shows them all."),
        facts.aggregates()
            ? "Group the table itself, with 'subtract', or aggregate the stream that feeds it."
            : "Decide in a process node on the stream that feeds the table, or work on the table itself. To see every update, set statestore.cache.max.bytes to 0."};
}

std::optional<Warning> selfFedTable(const NodeFacts& facts, const Plan& plan) {
    if (facts.inputs.empty() || facts.inputs[0].kind != Flow::Kind::Stream) return std::nullopt;
    const Flow& stream = facts.inputs[0];
    for (const Flow& table : facts.is("join") ? facts.inputs : facts.reads) {
        const TopicId shared = stream.origins.sharedWith(table.origins);
        if (table.kind == Flow::Kind::Stream || shared == kNoTopic || table.leg == stream.leg) continue;
        return Warning{
            absl::StrCat(
                "records of '", plan.topics[shared].shortName,
                "' both feed the table and look it up, by ways of different speed, so a lookup may or may not see the updates just before it."),
            "Read and write one store in a process node, or put a single repartition node above both the table and the lookup."};
    }
    return std::nullopt;
}

std::optional<Warning> lastWriteWins(const NodeFacts& facts, const Plan& /*plan*/) {
    const bool overwrites = facts.aggregates()
                                ? facts.result.has(trait::kFromValue) && !facts.result.has(trait::kFromState)
                                : (facts.is("toTable") || facts.is("table")) && facts["history"].isNull();
    if (!overwrites || facts.inputs[0].shuffledBy == nullptr) return std::nullopt;
    return Warning{
        absl::StrCat("it keeps whichever record of a key comes last, and after the re-key in '",
                     facts.inputs[0].shuffledBy->id,
                     "' they come from several partitions in any order, so an older one can overwrite a newer."),
        "Use reduce, and keep the later by a time in the value: value.time >= agg.time ? value : agg. For lookups, give the table a 'history'."};
}

std::optional<Warning> waitsOnStreamTime(const NodeFacts& facts, const Plan& /*plan*/) {
    const std::string_view held = heldByStreamTime(facts);
    if (held.empty() || std::ranges::any_of(facts.inputs, &Flow::heartbeat)) return std::nullopt;
    return Warning{
        absl::StrCat(
            held, " comes out only when a later record reaches the same task, so on an idle partition it never does."),
        "Emit from a wallClock timer in a process node, or send heartbeats to every partition. Accept this if no partition is ever idle."};
}

}  // namespace weir::analysis
