#include "simulator/run_view.h"

#include <algorithm>

#include "core/base/text.h"
#include "simulator/simulation.h"

namespace weir {
namespace {

void addInstance(int id, Fleet::Instance& instance, std::size_t maxRows, RunView& view) {
    const Plan& plan = *instance.plan;
    const WorkerStatus status = instance.worker->status();
    view.nextCommit = std::min(view.nextCommit, status.nextCommit);
    view.cacheBytes += status.cacheBytes;
    Arena arena;
    const auto addTo = [&](std::vector<RowText>& rows) {
        return [&](const StoreRow& row) {
            if (rows.size() == maxRows) return;
            const Arena::Scope oneRow(arena);
            rows.push_back({plan.stores[row.store].spec.name, row.partition,
                            abbreviate(row.key.display(arena), kLongestCell), row.window,
                            abbreviate(row.value.display(arena), kLongestCell), row.timestamp, row.waiting});
        };
    };
    instance.worker->visitCaches(instance.disk, maxRows, addTo(view.cache));
    instance.worker->visitStores(instance.disk, maxRows, addTo(view.stores));
    for (const TaskSummary& task : instance.worker->summarize(nullptr)) {
        if (view.tasks.size() == maxRows) break;
        const TaskGroup& group = plan.groups[task.group];
        TaskView& shown = view.tasks.emplace_back(absl::StrCat(group.id, "_", task.partition), id, task.streamTime);
        for (std::size_t slot = 0; slot < task.clocks.size(); ++slot)
            shown.clocks[plan.clocks[group.clocks[slot]].name] = task.clocks[slot];
    }
}

void addPartitions(Simulation& simulation, std::size_t maxRows, RunView& view) {
    MemoryKafka& kafka = simulation.fleet().kafka;
    std::map<TopicPartition, std::int64_t> positions;
    for (const int id : simulation.fleet().running()) {
        for (const Position& position : simulation.fleet().instances.at(id).worker->positions())
            positions[kafka.client(id).onBroker(position.partition)] = position.offset;
    }
    const auto& committed = kafka.group(simulation.plan().config.applicationId).offsets;
    for (TopicId topic = 0; topic < std::ssize(kafka.broker.topics()); ++topic) {
        for (TopicPartition at{topic, 0};
             at.partition < std::ssize(kafka.broker.topics()[topic].partitions) && view.partitions.size() < maxRows;
             ++at.partition) {
            const Broker::Partition& state = kafka.broker.at(at);
            view.partitions.push_back({kafka.broker.topics()[topic].name, at.partition, state.log.bounds().start,
                                       state.log.bounds().end,
                                       positions.contains(at) ? std::optional(positions[at]) : std::nullopt,
                                       committed.contains(at) ? std::optional(committed.at(at).offset) : std::nullopt,
                                       state.heldFrom.has_value()});
        }
    }
}

}  // namespace

RunView viewOf(Simulation& simulation, std::size_t maxRows) {
    const Broker& broker = simulation.broker();
    RunView view{.startTime = simulation.startTime(),
                 .wallClock = simulation.now(),
                 .outputCount = broker.outputCount(),
                 .stops = describeLeftovers(simulation)};
    for (const auto& [plan, tally] : simulation.fleet().tallies()) {
        for (const auto& [node, count] : receivedByNode(*plan, tally)) view.received[node] += count;
    }
    for (auto& [id, instance] : simulation.fleet().instances) {
        if (instance.worker) addInstance(id, instance, maxRows, view);
    }
    addPartitions(simulation, maxRows, view);
    for (std::size_t i = view.outputCount - std::min(view.outputCount, maxRows); i < view.outputCount; ++i)
        view.outputs.push_back(toText(broker.output(i)));
    return view;
}

std::vector<RecordText> recordsOf(Simulation& simulation, std::string_view topic, std::int32_t partition,
                                  std::size_t maxRows) {
    const TopicId id = simulation.broker().find(topic);
    std::vector<RecordText> records;
    if (id == kNoTopic || partition < 0 || partition >= std::ssize(simulation.broker().topics()[id].partitions))
        return records;
    const Log& log = simulation.broker().at({id, partition}).log;
    for (std::int64_t next = std::max(log.bounds().start, log.bounds().end - static_cast<std::int64_t>(maxRows));
         next < log.bounds().end;) {
        const Fetched batch = log.read(next, log.bounds().end);
        for (const WireRecord& record : batch.records)
            records.push_back(toText({topic, partition, simulation.broker().topics()[id].formats.back(), record}));
        next = batch.nextOffset;
    }
    return records;
}

std::vector<std::string> describeLeftovers(Simulation& simulation) {
    std::vector<std::string> lines;
    for (const auto& [plan, tally] : simulation.fleet().tallies()) lines.append_range(describeStops(*plan, tally));
    std::map<std::string, std::size_t> waiting;
    for (auto& [id, instance] : simulation.fleet().instances) {
        for (const TaskSummary& task :
             instance.worker ? instance.worker->summarize(&instance.disk) : std::vector<TaskSummary>()) {
            for (const auto& [store, bytes, count] : task.stores) {
                if (count > 0) waiting[instance.plan->stores[store].owner] += static_cast<std::size_t>(count);
            }
        }
    }
    for (const auto& [node, count] : waiting)
        lines.push_back(absl::StrCat(node, ": ", count, " still held, until a later record moves stream time"));
    if (const std::int64_t held = simulation.fleet().kafka.heldRecords(); held > 0) {
        lines.push_back(counted(static_cast<std::size_t>(held), "record") +
                        " still held by the scenario, until a release line");
    }
    return lines;
}

}  // namespace weir
