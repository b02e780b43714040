#include "core/engine/task_set.h"

#include <algorithm>

namespace weir {
namespace {

std::pair<std::int32_t, std::int32_t> idOf(const Task& task) { return {task.groupId, task.partition}; }

}  // namespace

TaskSet::TaskSet(std::shared_ptr<const Plan> plan) {
    workspace.cache.limit = plan->config.cacheBytes;
    workspace.tally.nodes.resize(plan->nodes.size());
    workspace.plan = std::move(plan);
}

Outcome<void> TaskSet::openGlobals(const Ports& ports) {
    const Plan& plan = *workspace.plan;
    for (std::int32_t group = 0; group < std::ssize(plan.groups); ++group) {
        if (!plan.groups[group].global || std::ranges::contains(workspace.globals, group, &Task::groupId)) continue;
        Task task(plan, group, 0);
        std::int64_t room = roomToLoad();
        WEIR_TRY(task.stores.open(ports, room));
        for (std::int32_t partition = 0; partition < task.group().partitions; ++partition) {
            task.inputs.add({task.group().inputs[0], partition}, task.stores.offsetIn(partition), kNoTime);
        }
        task.running = true;
        workspace.globals.push_back(std::move(task));
    }
    return {};
}

Outcome<std::vector<Position>> TaskSet::resume(std::vector<Task>& fresh, Cluster& cluster) const {
    std::vector<TopicPartition> inputs;
    for (const Task& task : fresh) inputs.append_range(task.inputPartitions());
    if (inputs.empty()) return {};
    WEIR_ASSIGN(std::vector<Position> starts, cluster.committed(inputs));
    if (std::ranges::any_of(starts, [](const Position& start) { return start.offset < 0; })) {
        WEIR_ASSIGN(const std::vector<LogBounds> bounds, cluster.bounds(inputs));
        for (std::size_t i = 0; i < starts.size(); ++i) {
            if (starts[i].offset >= 0) continue;
            const TopicPlan& topic = workspace.plan->topics[inputs[i].topic];
            // What was repartitioned is input already taken, and must never be skipped.
            const auto reset = topic.isInput() ? workspace.plan->config.offsetReset : Config::OffsetReset::Earliest;
            if (reset == Config::OffsetReset::None) {
                return std::unexpected(
                    Fault{absl::StrCat("the group has no offset for topic '", topic.name,
                                       "', and auto.offset.reset is none. Set it to earliest or latest.")});
            }
            starts[i].offset = reset == Config::OffsetReset::Earliest ? bounds[i].start : bounds[i].end;
        }
    }
    std::span<const Position> rest = starts;
    for (Task& task : fresh) {
        const std::size_t count = task.inputPartitions().size();
        task.resumeFrom(rest.first(count));
        rest = rest.subspan(count);
    }
    return starts;
}

Outcome<void> TaskSet::openStores(std::vector<Task>& fresh, const Ports& ports) const {
    std::int64_t room = roomToLoad();
    for (Task& task : fresh) {
        if (const Outcome<void> opened = task.stores.open(ports, room); !opened) {
            for (Task& each : fresh) std::ignore = each.stores.stopRestoring(ports.cluster);
            return opened;
        }
    }
    return {};
}

Outcome<void> TaskSet::add(const std::vector<TopicPartition>& leads, const Ports& ports) {
    std::vector<Task> fresh;
    fresh.reserve(leads.size());
    for (const TopicPartition& lead : leads) {
        const TopicPlan& topic = workspace.plan->topics[lead.topic];
        if (lead.partition >= topic.partitions) {
            return std::unexpected(Fault{absl::StrCat(
                "the topic '", topic.name,
                "' has gained partitions, so its keys have moved. Restart the run; state that is kept by key must be rebuilt under a new application.id.")});
        }
        fresh.emplace_back(*workspace.plan, topic.group, lead.partition);
    }
    // The changelogs' ends are taken after the offsets, since the last owner can commit until then.
    WEIR_ASSIGN(const std::vector<Position> starts, resume(fresh, ports.cluster));
    WEIR_TRY(openStores(fresh, ports));
    tasks.insert(tasks.end(), std::move_iterator(fresh.begin()), std::move_iterator(fresh.end()));
    std::ranges::sort(tasks, {}, idOf);
    return ports.cluster.assign(starts);
}

Outcome<void> TaskSet::close(Task& task, Cluster& cluster) {
    WEIR_TRY(task.stores.stopRestoring(cluster));
    for (const StoreState& state : task.stores.states()) workspace.cache.used -= state.cacheBytes();
    task = Task(*workspace.plan, task.groupId, task.partition);
    return {};
}

Outcome<void> TaskSet::remove(const std::vector<TopicPartition>& leads, const Ports& ports) {
    const auto goes = [&](const Task& task) {
        return std::ranges::contains(leads, TopicPartition{task.group().inputs[0], task.partition});
    };
    std::vector<TopicPartition> inputs;
    for (Task& task : tasks) {
        if (!goes(task)) continue;
        inputs.append_range(task.inputPartitions());
        WEIR_TRY(close(task, ports.cluster));
    }
    std::erase_if(tasks, goes);
    return ports.cluster.unassign(inputs);
}

Outcome<void> TaskSet::rollBack(const Ports& ports) {
    workspace.outbox.clear();
    for (Task& task : tasks) WEIR_TRY(close(task, ports.cluster));
    WEIR_ASSIGN(const std::vector<Position> starts, resume(tasks, ports.cluster));
    WEIR_TRY(openStores(tasks, ports));
    return starts.empty() ? Outcome<void>() : ports.cluster.seek(starts);
}

Task* TaskSet::readerOf(TopicPartition partition) {
    const Plan& plan = *workspace.plan;
    const std::int32_t group = partition.topic < std::ssize(plan.topics) ? plan.topics[partition.topic].group : -1;
    if (group < 0) return nullptr;
    std::vector<Task>& among = plan.groups[group].global ? workspace.globals : tasks;
    const std::pair id{group, plan.groups[group].global ? 0 : partition.partition};
    const auto found = std::ranges::lower_bound(among, id, {}, idOf);
    return found != among.end() && idOf(*found) == id ? &*found : nullptr;
}

Outcome<void> TaskSet::save(const Ports& ports) {
    for (Task& task : workspace.globals) WEIR_TRY(task.stores.save(ports));
    for (Task& task : tasks) {
        if (!task.uncommitted) WEIR_TRY(task.stores.save(ports));
    }
    return {};
}

std::int64_t TaskSet::sumOverStores(std::int64_t (StoreState::*measure)() const) const {
    std::int64_t sum = 0;
    for (const std::vector<Task>* among : {&tasks, &workspace.globals}) {
        for (const Task& task : *among) {
            for (const StoreState& state : task.stores.states()) sum += (state.*measure)();
        }
    }
    return sum;
}

std::int64_t TaskSet::roomToLoad() const {
    return workspace.plan->config.storeMemoryBytes * 3 / 4 - sumOverStores(&StoreState::memoryBytes);
}

bool TaskSet::evictIfOverBudget() {
    const std::int64_t budget = workspace.plan->config.storeMemoryBytes;
    if (sumOverStores(&StoreState::memoryBytes) <= budget) return false;
    std::vector<StoreState*> states;
    for (std::vector<Task>* among : {&tasks, &workspace.globals}) {
        for (Task& task : *among) {
            for (StoreState& state : task.stores.states()) states.push_back(&state);
        }
    }
    // The largest go first, so that small stores stay wholly in memory.
    std::ranges::stable_sort(states, std::greater(), &StoreState::memoryBytes);
    std::int64_t excess = -roomToLoad();
    for (StoreState* state : states) state->evict(excess);
    return sumOverStores(&StoreState::memoryBytes) > budget;
}

}  // namespace weir
