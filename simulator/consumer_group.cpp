#include "simulator/consumer_group.h"

#include <algorithm>

namespace weir {

void ConsumerGroup::join(int member, const std::vector<TopicPartition>& leads) {
    std::ranges::sort((members_[member] = {.leads = leads}).leads);
    for (const TopicPartition& lead : leads) slots_.try_emplace(lead);
    reassign();
}

void ConsumerGroup::leave(int member) {
    if (members_.erase(member) == 0) return;
    for (auto& [lead, slot] : slots_) {
        if (slot.owner == member) slot.owner = kNobody;
        if (slot.target == member) slot.target = kNobody;
    }
    reassign();
}

void ConsumerGroup::reassign() {
    std::map<int, std::size_t> loads;
    for (const auto& [lead, slot] : slots_) ++loads[slot.target];
    const auto leastLoaded = [&](const TopicPartition& lead) {
        int chosen = kNobody;
        for (const auto& [id, member] : members_) {
            if (std::ranges::binary_search(member.leads, lead) && (chosen == kNobody || loads[id] < loads[chosen]))
                chosen = id;
        }
        return chosen;
    };
    for (bool moved = true; std::exchange(moved, false);) {
        for (auto& [lead, slot] : slots_) {
            const int other = leastLoaded(lead);
            if (other == kNobody || (slot.target != kNobody && loads[slot.target] <= loads[other] + 1)) continue;
            --loads[std::exchange(slot.target, other)];
            ++loads[other];
            moved = true;
        }
    }
    for (auto& [id, member] : members_) member.hasNews = true;
}

std::optional<Rebalance> ConsumerGroup::nextChange(int id) {
    const auto found = members_.find(id);
    if (found == members_.end() || found->second.asked || !std::exchange(found->second.hasNews, false))
        return std::nullopt;
    Member& member = found->second;
    Rebalance revoked{Rebalance::Kind::Revoked}, assigned;
    for (const auto& [lead, slot] : slots_) {
        if (slot.owner == id && slot.target != id) revoked.leads.push_back(lead);
        if (slot.owner == kNobody && slot.target == id) assigned.leads.push_back(lead);
    }
    if (!revoked.leads.empty()) return member.asked = revoked;
    if (std::exchange(member.greeted, true) && assigned.leads.empty()) return std::nullopt;
    for (const TopicPartition& lead : assigned.leads) slots_[lead].owner = id;
    return member.asked = assigned;
}

void ConsumerGroup::answer(int id) {
    const auto found = members_.find(id);
    if (found == members_.end() || !found->second.asked) return;
    const Rebalance change = *std::exchange(found->second.asked, std::nullopt);
    for (const TopicPartition& lead : change.leads) {
        if (change.kind != Rebalance::Kind::Assigned) slots_[lead].owner = kNobody;
    }
    for (auto& [other, member] : members_) member.hasNews = true;
}

}  // namespace weir
