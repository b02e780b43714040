#include "core/analysis/hazards.h"

#include <algorithm>

#include "core/analysis/rules/rules.h"

namespace weir {
namespace {

struct NamedRule {
    const char* id;
    analysis::Rule* find;
};

constexpr auto kRules = std::to_array<NamedRule>({{"cached-updates", analysis::cachedUpdates},
                                                  {"rekeyed-state", analysis::rekeyedState},
                                                  {"partitioners", analysis::mixedPartitioners},
                                                  {"self-fed-table", analysis::selfFedTable},
                                                  {"last-write-wins", analysis::lastWriteWins},
                                                  {"stream-time", analysis::waitsOnStreamTime},
                                                  {"growing-state", analysis::growingState},
                                                  {"null-read", analysis::nullRead},
                                                  {"int-division", analysis::intDivision},
                                                  {"expiring-topic", analysis::expiringTopic},
                                                  {"replay", analysis::changedByReplay}});

}  // namespace

std::string Hazard::text() const { return absl::StrCat("node '", node, "' [", id, "]: ", cause, " ", remedy); }

const std::vector<std::string>& hazardIds() {
    static const std::vector<std::string> ids = [] {
        std::vector<std::string> all;
        all.reserve(kRules.size());
        for (const NamedRule& rule : kRules) all.emplace_back(rule.id);
        all.insert(all.end(), {"skew", "odd-timestamps", "state-size"});
        return all;
    }();
    return ids;
}

bool accepts(const Node& node, std::string_view hazardId) {
    return std::ranges::contains(node.settings["accept"].texts(), hazardId);
}

std::vector<Hazard> findHazards(const Pipeline& pipeline, const Plan& plan) {
    std::vector<Hazard> hazards;
    for (const analysis::NodeFacts& facts : analysis::traceFlows(pipeline, plan)) {
        for (const auto& [id, find] : kRules) {
            if (auto warning = find(facts, plan); warning && !accepts(*facts.node, id))
                hazards.push_back({id, facts.node->id, std::move(warning->cause), std::move(warning->remedy)});
        }
    }
    return hazards;
}

}  // namespace weir
