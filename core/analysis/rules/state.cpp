// Hazards of state that grows, expires or is applied twice.
#include <absl/strings/numbers.h>

#include <algorithm>

#include "core/analysis/rules/rules.h"

namespace weir::analysis {
namespace {

/// A broker's `log.retention.hours`, unless it is changed.
constexpr Millis kUsualRetention = 7 * kDay;

std::optional<Warning> growingScriptStore(const NodeFacts& facts) {
    const Findings& findings = facts.findings;
    for (const auto& [name, use] : findings.stores) {
        if (use.deleted || facts["stores"][name]["type"].string() == "window") continue;
        const bool remembersKeys =
            !use.holdsMoreThanMarks || (findings.forwards > 0 && findings.forwardsOnlyNewRows && !use.holdsState);
        if (use.keyedByTime || remembersKeys) {
            return Warning{absl::StrCat("the store '", name, "' gains a row for each new ",
                                        use.keyedByTime ? "time" : "key", ", and nothing deletes one."),
                           "Make it a window store with a retention, or delete old rows in a timer."};
        }
        if (use.holdsState && findings.growth && !findings.trimsState) {
            return Warning{
                absl::StrCat(
                    quote(*findings.growth), " adds to a row of '", name,
                    "' and nothing takes away, so the row outgrows the largest record that its changelog takes."),
                "Keep only the last items with slice(), delete the row when it is done with, or put each item in a window store."};
        }
    }
    return std::nullopt;
}

std::int64_t numberIn(const TopicPlan& topic, const char* setting, std::int64_t otherwise) {
    const auto stated = topic.config.find(setting);
    std::int64_t number = 0;
    return stated != topic.config.end() && absl::SimpleAtoi(stated->second, &number) ? number : otherwise;
}

/// When the topic deletes records that are younger than `needed`; empty if it does not.
std::string expiryOf(const TopicPlan& topic, Millis needed) {
    // A topic of which the file says nothing may well be compacted.
    const bool limited = topic.config.contains("retention.ms") || topic.config.contains("retention.bytes");
    if (!statesPolicy(topic, "delete") && (topic.config.contains("cleanup.policy") || !limited)) return "";
    const Millis retention = numberIn(topic, "retention.ms", kUsualRetention);
    if (retention >= 0 && retention < needed) {
        return absl::StrCat("after ", formatDuration(retention),
                            topic.config.contains("retention.ms") ? "" : " (the cluster's usual default)");
    }
    return numberIn(topic, "retention.bytes", -1) >= 0 ? "past retention.bytes" : "";
}

/// What a replay does to the node; empty if it ends as it would have.
std::string effectOfReplay(const NodeFacts& facts) {
    const Findings& findings = facts.findings;
    if (facts.is("count")) return "they are counted twice";
    if (findings.accumulation && (facts.aggregates() || !findings.stores.empty()))
        return absl::StrCat(quote(*findings.accumulation), " takes them twice");
    if (facts.is("reduce") && !facts.result.has(trait::kFromValue | trait::kFromState))
        return "a first record is taken for a repeat";
    if (findings.stores.empty()) return "";
    if ((findings.forwardConditions & trait::kFromState) != 0)
        return "the script finds its own earlier writes and decides differently, so a record whose output was not yet sent can be lost";
    return findings.forwarded && findings.forwarded->has(trait::kFromState)
               ? "the script finds its own earlier writes, and forwards other values"
               : "";
}

}  // namespace

std::optional<Warning> growingState(const NodeFacts& facts, const Plan& plan) {
    if (facts.is("process")) return growingScriptStore(facts);
    const bool keepsRows = std::ranges::any_of(facts.stores, [&](StoreId id) {
        return plan.stores[id].spec.layout == StoreSpec::Layout::KeyValue && !plan.stores[id].spec.opaque;
    });
    if (!keepsRows) return std::nullopt;
    if (facts.inputs[0].windowed || facts.inputs[0].keyedByTime) {
        return Warning{"its keys hold a time or a window and its store has no retention, so it gains rows for ever.",
                       "Group by a key without the time, and give the aggregate a 'window': old windows are dropped."};
    }
    if (!facts.findings.growth || facts.findings.trimsState || !facts["subtract"].isNull()) return std::nullopt;
    return Warning{
        absl::StrCat(
            quote(*facts.findings.growth),
            " adds to the aggregate and nothing takes away, so a busy key outgrows the largest record that its changelog takes."),
        "Keep only the last items with slice(), add a 'window', or make the item a part of the key."};
}

std::optional<Warning> expiringTopic(const NodeFacts& facts, const Plan& plan) {
    for (const StoreId id : facts.stores) {
        const StoreSpec& store = plan.stores[id].spec;
        if (store.changelog == kNoTopic) continue;
        const bool windowed = store.layout == StoreSpec::Layout::Window || store.layout == StoreSpec::Layout::Session;
        const TopicPlan& changelog = plan.topics[store.changelog];
        const std::string expiry = expiryOf(changelog, windowed ? store.retention : kNever);
        if (expiry.empty()) continue;
        return Warning{absl::StrCat("its changelog '", changelog.shortName, "' deletes records ", expiry,
                                    ", so rows that have not changed since are gone when the store is next restored."),
                       windowed ? absl::StrCat("Let it keep records for at least the store's retention, ",
                                               formatDuration(store.retention), ".")
                                : "Set its cleanup.policy to compact alone."};
    }
    if (!facts.is("table") && !facts.is("globalTable")) return std::nullopt;
    const TopicPlan& topic = plan.topics[facts.sourceTopics[0]];
    const std::string expiry = expiryOf(topic, kNever);
    if (expiry.empty()) return std::nullopt;
    return Warning{
        absl::StrCat("its topic '", topic.shortName, "' deletes records ", expiry,
                     ", so rows that have not changed since are missing whenever the table is built from it."),
        "Set the topic's cleanup.policy to compact alone."};
}

std::optional<Warning> changedByReplay(const NodeFacts& facts, const Plan& plan) {
    const std::string effect = plan.config.guarantee == Guarantee::AtLeastOnce ? effectOfReplay(facts) : "";
    if (effect.empty()) return std::nullopt;
    return Warning{absl::StrCat("under at_least_once a crash replays records into state that already holds them, and ",
                                effect, "."),
                   "Set processing.guarantee to exactly_once_v2, which is the default."};
}

}  // namespace weir::analysis
