#include "simulator/fleet.h"

#include <algorithm>
#include <set>

#include "simulator/memory_cluster.h"

namespace weir {
namespace {

using Stage = ActionDetails::Stage;

void addTally(Fleet::Tallies& tallies, const std::shared_ptr<const Plan>& plan, const Tally& tally) {
    const auto same = std::ranges::find(tallies, plan, &Fleet::Tallies::value_type::first);
    (same != tallies.end() ? *same : tallies.emplace_back(plan, Tally())).second.add(tally);
}

/// Which topics each task reads, with its lead first.
std::set<std::vector<std::string>> taskLayout(const Plan& plan) {
    std::set<std::vector<std::string>> layout;
    for (const TaskGroup& group : plan.groups) {
        std::vector<std::string> topics;
        topics.reserve(group.inputs.size());
        for (const TopicId topic : group.inputs) topics.push_back(plan.topics[topic].name);
        std::sort(topics.begin() + 1, topics.end());
        if (!group.global) layout.insert(std::move(topics));
    }
    return layout;
}

}  // namespace

Status Fleet::start(int id, std::shared_ptr<const Plan> plan, const Listeners& listeners) {
    WEIR_TRY(stop(id, listeners));
    for (const auto& [other, instance] : instances) {
        if (instance.worker && instance.plan != plan &&
            instance.plan->config.applicationId == plan->config.applicationId &&
            taskLayout(*instance.plan) != taskLayout(*plan)) {
            return fail("instance ", id, " would group its inputs into other tasks than instance ", other,
                        " does, so they cannot run side by side. Stop all instances before this upgrade.");
        }
    }
    WEIR_TRY(kafka.connect(id, plan));
    Instance& instance = instances[id];
    // Each application has a state directory of its own.
    if (instance.plan && instance.plan->config.applicationId != plan->config.applicationId) instance.disk = {};
    instance.worker.emplace(plan, start_, 1);
    instance.plan = std::move(plan);
    ++runningCount_;
    return {};
}

Status Fleet::stop(int id, const Listeners& listeners) {
    const auto found = instances.find(id);
    if (found == instances.end() || !found->second.worker) return {};
    Instance& instance = found->second;
    if (kafka.client(id).fate.crashAfter != Stage::Now && !instance.worker->hasUncommittedWork()) {
        crash(id, Stage::Now, instance.losesDisk);
        return {};
    }
    // A stop is clean, even if a commit was to fail.
    kafka.client(id).fate.failsApplied.reset();
    instance.worker->requestStop();
    while (instance.worker && !instance.worker->stopped()) WEIR_TRY(step(id, instance, listeners, true));
    if (instance.worker) retire(id);
    return {};
}

void Fleet::retire(int id) {
    Instance& instance = instances.at(id);
    addTally(retired_, instance.plan, instance.worker->tally());
    instance.worker.reset();
    if (std::exchange(instance.losesDisk, false)) instance.disk = {};
    kafka.disconnect(id);
    --runningCount_;
}

void Fleet::crash(int id, Stage after, bool losesDisk) {
    Instance& instance = instances[id];
    if (!instance.worker) {
        if (losesDisk) instance.disk = {};
        return;
    }
    instance.losesDisk = losesDisk;
    after == Stage::Now ? retire(id) : void(kafka.client(id).fate.crashAfter = after);
}

void Fleet::failNextCommit(int id, bool applied) {
    if (instances[id].worker) kafka.client(id).fate.failsApplied = applied;
}

void Fleet::halt() {
    for (const int id : running()) retire(id);
    deadline_ = kNever;
}

void Fleet::requestCommit() {
    for (auto& [id, instance] : instances) {
        if (instance.worker) instance.worker->requestCommit();
    }
}

void Fleet::expectNoMoreInput() {
    for (auto& [id, instance] : instances) {
        if (instance.worker) instance.worker->expectNoMoreInput();
    }
}

Result<Millis> Fleet::step(int id, Instance& instance, const Listeners& listeners, bool takesRecords) {
    MemoryCluster cluster(kafka, id);
    Result<Millis> next = instance.worker->step(
        {clock, cluster, instance.disk, chooser, listeners.journal, listeners.observer, takesRecords});
    if (!kafka.client(id).crashed) return next && cluster.hasFreshNews() ? clock.time : next;
    retire(id);
    return clock.time;
}

Result<bool> Fleet::takeTurn(const Listeners& listeners) {
    // First every instance does its other duties, so that all tasks punctuate, and commit, before any goes on.
    const bool alone = runningCount_ == 1;
    deadline_ = kNever;
    for (auto& [id, instance] : instances) {
        WEIR_ASSIGN(const Millis next, instance.worker ? step(id, instance, listeners, alone) : kNever);
        deadline_ = std::min(deadline_, next);
    }
    if (deadline_ <= clock.time || alone) return deadline_ <= clock.time;

    std::map<std::pair<std::int32_t, std::int32_t>, int> ready;
    bool commits = false;
    for (const auto& [id, instance] : instances) {
        if (const auto task = instance.worker ? instance.worker->nextTask(clock.time) : std::nullopt)
            ready.emplace(*task, id);
    }
    if (!ready.empty()) {
        const int id =
            std::next(ready.begin(), static_cast<std::ptrdiff_t>(ready.size() == 1 ? 0 : chooser.choose(ready.size())))
                ->second;
        return step(id, instances.at(id), listeners, true).transform([](Millis) { return true; });
    }
    for (auto& [id, instance] : instances) {
        if (!instance.worker || instance.worker->status().nextCommit > clock.time) continue;
        instance.worker->requestCommit();
        commits = true;
    }
    return commits;
}

Status Fleet::settle(const Listeners& listeners, std::uint64_t recordLimit) {
    constexpr std::uint64_t kTurnsBetweenChecks = 4096;
    for (std::uint64_t turn = 1;; ++turn) {
        WEIR_ASSIGN(const bool more, takeTurn(listeners));
        if ((!more || turn % kTurnsBetweenChecks == 0) && processed() > recordLimit) {
            return fail(
                "records keep coming with no new input, so they are going round a loop through a topic. Add a filter that ends the loop.");
        }
        if (!more) return {};
    }
}

std::vector<int> Fleet::running() const {
    std::vector<int> ids;
    for (const auto& [id, instance] : instances) {
        if (instance.worker) ids.push_back(id);
    }
    return ids;
}

bool Fleet::hasUncommittedWork() const {
    return std::ranges::any_of(
        instances, [](const auto& each) { return each.second.worker && each.second.worker->hasUncommittedWork(); });
}

std::uint64_t Fleet::total(std::uint64_t Tally::* counter) const {
    std::uint64_t sum = 0;
    for (const auto& [plan, tally] : retired_) sum += tally.*counter;
    for (const auto& [id, instance] : instances) sum += instance.worker ? instance.worker->tally().*counter : 0;
    return sum;
}

std::uint64_t Fleet::processed() const { return total(&Tally::processed); }
std::uint64_t Fleet::commits() const { return total(&Tally::commits); }

Fleet::Tallies Fleet::tallies() const {
    Tallies all = retired_;
    for (const auto& [id, instance] : instances) {
        if (instance.worker) addTally(all, instance.plan, instance.worker->tally());
    }
    return all;
}

}  // namespace weir
