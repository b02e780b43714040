#include "core/engine/task_run.h"

#include <algorithm>

#include "core/base/text.h"

namespace weir {
namespace {

/// More of a node's skips are counted, and not written out.
constexpr std::uint64_t kSkipsInJournal = 3;

}  // namespace

TaskRun::TaskRun(Task& task, Workspace& workspace, const Ports& ports, Millis now)
    : Context(workspace.arena, ports.storage, workspace.cache, ports.observer != nullptr),
      task_(task),
      workspace_(workspace),
      plan_(*workspace.plan),
      ports_(ports),
      now_(now) {}

void TaskRun::observe(Event event) const {
    if (ports_.observer == nullptr) [[likely]]
        return;
    if (event.node == kNoNode) event.node = node_;
    event.partition = task_.partition;
    event.plan = &plan_;
    ports_.observer->observe(event);
}

template <class Work>
void TaskRun::runAs(NodeId node, const Record& record, Work work) {
    const NodeId caller = std::exchange(node_, node);
    try {
        work();
    } catch (const RecordError& error) {
        node_ = node;
        applyPolicy(plan_.nodes[node].onError, plan_.nodes[node].deadLetters, Cause::Skipped, record, error.what());
    }
    node_ = caller;
    if (traced()) ports_.observer->leave();
}

void TaskRun::deliver(NodeId node, const Record& record) {
    ++workspace_.tally.nodes[node].received;
    if (ports_.observer != nullptr) observe({.node = node, .from = node_, .record = &record});
    runAs(node, record, [&] { plan_.nodes[node].processor->process(*this, record); });
}

void TaskRun::forward(const Record& record) {
    for (const NodeId child : plan_.nodes[node_].children) {
        if (record.glimpse != Glimpse::Withdrawn || plan_.nodes[child].takesWithdrawals) deliver(child, record);
    }
}

void TaskRun::forwardTo(std::size_t child, const Record& record) {
    deliver(plan_.nodes[node_].children[child], record);
}

void TaskRun::release(const Store& store, std::string_view rowKey, const Record& record,
                      absl::FunctionRef<void()> work) {
    store.note(RowAccess::Resume, rowKey);
    runAs(node_, record, work);
}

void TaskRun::hold(const Record& record, Millis until) {
    ++workspace_.tally.nodes[node_].stopped[std::to_underlying(Cause::Held)];
    if (traced())
        observe({.kind = Event::Kind::Stopped,
                 .record = &record,
                 .cause = Cause::Held,
                 .detail = "until stream time " + formatTime(until)});
}

void TaskRun::noteClockMoved() { ports_.observer->observeClock(plan_.nodes[node_].owner, task_.partition); }

void TaskRun::noteRow(StoreId store, RowAccess access, Bytes key, std::string_view userKey) {
    const StorePlan& planned = plan_.stores[store];
    ports_.observer->observeRow(
        {access, &planned.spec, planned.group == task_.groupId ? task_.partition : 0, key, userKey});
}

Record TaskRun::headOf(const InputQueues::Input& input) const {
    const WireRecord& wire = input.head();
    const Formats& formats = plan_.topics[input.partition.topic].formats;
    return {Datum::ofBytes(wire.key, formats.key),
            Datum::ofBytes(wire.value, formats.value),
            wire.timestamp,
            wire.headers,
            {input.partition.topic, input.partition.partition, wire.offset}};
}

Millis TaskRun::timeOfHead(const InputQueues::Input& input) {
    const Arena::Scope scratch(arena());
    try {
        return plan_.nodes[plan_.topics[input.partition.topic].source].processor->eventTime(*this, headOf(input));
    } catch (const RecordError&) {
        return kNoTime;  // It goes first, and fails again when it is processed.
    }
}

Millis TaskRun::processHead(const InputQueues::Input& input) {
    const Arena::Scope oneRecord(arena());
    const NodeId source = plan_.topics[input.partition.topic].source;
    const Processor& processor = *plan_.nodes[source].processor;
    Record record = headOf(input);
    Millis taken = kNoTime;
    ++workspace_.tally.nodes[source].received;
    if (ports_.observer != nullptr) observe({.node = source, .record = &record, .tag = input.head().tag});
    runAs(source, record, [&] {
        record.timestamp = processor.eventTime(*this, record);
        processor.process(*this, record);
        taken = record.timestamp;
    });
    return taken;
}

Outcome<void> TaskRun::refill(std::size_t input) {
    WEIR_ASSIGN(const bool moved,
                task_.inputs.refill(input, ports_.cluster, now_,
                                    [this](const InputQueues::Input& each) { return timeOfHead(each); }));
    task_.uncommitted = task_.uncommitted || moved;
    return {};
}

Outcome<std::size_t> TaskRun::process(std::size_t limit, Millis maxIdle) {
    const auto timeOf = [this](const InputQueues::Input& each) { return timeOfHead(each); };
    std::size_t count = 0;
    for (; count < limit && task_.inputs.readyAt(maxIdle) <= now_; ++count) {
        task_.uncommitted = true;
        const std::size_t input = task_.inputs.take();
        const Millis time = processHead(task_.inputs.all()[input]);
        WEIR_TRY(task_.inputs.advance(input, time, ports_.cluster, now_, timeOf));
        task_.streamTime = std::max(task_.streamTime, time);
        fireStreamTimers();
    }
    workspace_.tally.processed += count;
    for (StoreState& state : task_.stores.states()) state.expire();
    return count;
}

void TaskRun::fireStreamTimers() { fire(task_.streamTimers, task_.streamTime); }
void TaskRun::fireWallTimers() { fire(task_.wallTimers, now_); }

void TaskRun::fire(JavaHeap& timers, Millis time) {
    while (timers.earliest() <= time) {
        const Arena::Scope oneTick(arena());
        const auto [due, id] = timers.pop();
        const TimerPlan& timer = task_.group().timers[id];
        const Record tick{.timestamp = time};
        task_.uncommitted = true;
        observe({.kind = Event::Kind::Punctuated, .node = timer.node, .record = &tick});
        runAs(timer.node, tick, [&] { plan_.nodes[timer.node].processor->punctuate(*this, timer.index, tick); });
        timers.push({gridPointAfter(time, due, timer.period), id});
    }
}

void TaskRun::flushCaches() {
    for (const StoreId id : task_.group().stores) store(id).flush();
    for (StoreState& state : task_.stores.states()) state.expire();
}

Store TaskRun::store(StoreId id) {
    const StorePlan& planned = plan_.stores[id];
    Task& owner =
        planned.group == task_.groupId ? task_ : *std::ranges::find(workspace_.globals, planned.group, &Task::groupId);
    return {id, owner.stores[planned.slot], *this};
}

void TaskRun::logChange(TopicId changelog, const WireRecord& change) {
    WireRecord tagged = change;
    tagged.tag = tag();
    workspace_.outbox.add({changelog, task_.partition}, tagged);
}

void TaskRun::flushed(StoreId store, const Record& update) {
    const StorePlan& planned = plan_.stores[store];
    if (planned.spec.indexedByTime) return;  // It emits when its windows close.
    const NodeId caller = std::exchange(node_, planned.flushesThrough);
    if (ports_.observer != nullptr && update.glimpse != Glimpse::Withdrawn)
        observe({.kind = Event::Kind::Flushed, .record = &update});
    forward(update);
    node_ = caller;
}

void TaskRun::noteCache(StoreId store, CacheEvent event, absl::FunctionRef<Record()> update) {
    const NodeId node = plan_.stores[store].flushesThrough;
    const Cause cause = event == CacheEvent::Merged ? Cause::MergedInCache : Cause::NeverStored;
    if (event != CacheEvent::Cached) ++workspace_.tally.nodes[node].stopped[std::to_underlying(cause)];
    if (ports_.observer == nullptr) [[likely]]
        return;
    const Record record = update();
    observe({.kind = event == CacheEvent::Cached ? Event::Kind::Cached : Event::Kind::Stopped,
             .node = node,
             .record = &record,
             .cause = cause});
}

std::string_view TaskRun::topicName(TopicId topic) const {
    if (topic == kNoTopic) return {};
    return topic < std::ssize(plan_.topics) ? plan_.topics[topic].name : workspace_.foundNames.at(topic);
}

Destination TaskRun::findDestination(std::string_view topic) {
    if (const TopicId planned = plan_.findTopic(topic); planned != kNoTopic) {
        if (plan_.topics[planned].role == TopicPlan::Role::External) return destination(planned);
        throw RecordError(
            absl::StrCat("topicFrom: '", topic, "' is one of the pipeline's internal topics. Choose another name."));
    }
    if (const auto found = workspace_.foundTopics.find(topic); found != workspace_.foundTopics.end())
        return found->second;
    const Outcome<TopicInfo> info = ports_.cluster.topic(topic);
    if (!info && info.error().recoverable) throw TaskFailure(info.error());
    if (!info) throw RecordError("topicFrom: " + info.error().message);
    workspace_.foundNames[info->id] = topic;
    return workspace_.foundTopics[std::string(topic)] = {info->id, info->partitions};
}

void TaskRun::send(TopicPartition to, Bytes key, Bytes value, const Record& record) {
    workspace_.outbox.add(to, {key, value, record.headers, record.timestamp, -1, tag()});
    if (to.topic >= std::ssize(plan_.topics) || plan_.topics[to.topic].role == TopicPlan::Role::External)
        ++workspace_.tally.written;
    if (ports_.observer != nullptr)
        observe({.kind = Event::Kind::Sent, .record = &record, .detail = topicName(to.topic)});
}

void TaskRun::stop(Cause cause, const Record& record) {
    ++workspace_.tally.nodes[node_].stopped[std::to_underlying(cause)];
    if (ports_.observer != nullptr) observe({.kind = Event::Kind::Stopped, .record = &record, .cause = cause});
}

void TaskRun::log(const Record& record, std::string_view message) {
    observe({.kind = Event::Kind::Logged, .record = &record, .detail = message});
    if (ports_.journal != nullptr) ports_.journal->write(absl::StrCat(plan_.nodes[node_].owner, ": ", message));
}

void TaskRun::late(const Record& record, Millis closedAt, Millis clock) {
    const PlanNode& node = plan_.nodes[node_];
    if (node.onLate == ErrorPolicy::Action::Skip && ports_.observer == nullptr) {
        stop(Cause::Late, record);
        return;
    }
    applyPolicy(
        node.onLate, node.lateLetters, Cause::Late, record,
        closedAt <= clock
            ? absl::StrCat("it is late by ", formatDuration(clock - closedAt), ": its window closed at ",
                           formatTime(closedAt), ", and stream time is ", formatTime(clock),
                           ". Lengthen the grace to take such records.")
            : "it is late: another input has moved the store past its window. Lengthen the retention to take such records.");
}

std::string TaskRun::describeFailure(const Record& record, std::string_view cause) const {
    const Origin& origin = record.origin;
    const std::string where =
        origin.topic == kNoTopic
            ? absl::StrCat("a timer at ", formatTime(record.timestamp))
            : absl::StrCat("the record with key ", abbreviate(record.key.display(arena())), " from topic '",
                           topicName(origin.topic), "', partition ", origin.partition, ", offset ", origin.offset);
    return absl::StrCat("node '", plan_.nodes[node_].owner, "', on ", where, ": ", cause);
}

void TaskRun::applyPolicy(ErrorPolicy::Action action, TopicId deadLetters, Cause skipped, const Record& record,
                          std::string_view cause) {
    if (action == ErrorPolicy::Action::Stop) {
        throw TaskFailure(
            {absl::StrCat(describeFailure(record, cause), " To go on past such records, set the node's ",
                          skipped == Cause::Late ? "onLate" : "onError", " to skip or to a dead-letter topic.")});
    }
    const Cause counted = action == ErrorPolicy::Action::DeadLetter ? Cause::DeadLettered : skipped;
    const std::uint64_t count = ++workspace_.tally.nodes[node_].stopped[std::to_underlying(counted)];
    if (count <= kSkipsInJournal && counted != Cause::Late && ports_.journal != nullptr) {
        ports_.journal->write(absl::StrCat(causeText(counted), ": ", describeFailure(record, cause)));
    }
    observe({.kind = Event::Kind::Stopped, .record = &record, .cause = counted, .detail = cause});
    if (action == ErrorPolicy::Action::DeadLetter) writeDeadLetter(deadLetters, record, cause);
}

void TaskRun::writeDeadLetter(TopicId topic, const Record& record, std::string_view cause) {
    const PlanNode& node = plan_.nodes[node_];
    const Formats formats = plan_.topics[topic].writtenFrom(node.input);
    // What failed may be the very conversion, and the letter must not be lost to that.
    const auto bytesOf = [&](const Datum& datum, const Format& format) -> Bytes {
        try {
            return datum.bytesAs(format, arena());
        } catch (const RecordError&) {
            return datum.hasBytes() ? datum.bytes(arena()) : arena().copy(datum.display(arena()));
        }
    };
    // A letter that fails again tells only of its latest failure.
    std::string headers;
    forEachHeader(record.headers, [&](std::string_view name, Bytes value) {
        if (!name.starts_with("weir.error.")) appendHeader(headers, name, value);
    });
    appendHeader(headers, "weir.error.node", node.owner);
    appendHeader(headers, "weir.error.cause", cause);
    if (record.origin.topic != kNoTopic) {
        appendHeader(headers, "weir.error.topic", topicName(record.origin.topic));
        appendHeader(headers, "weir.error.partition", absl::StrCat(record.origin.partition));
        appendHeader(headers, "weir.error.offset", absl::StrCat(record.origin.offset));
    }
    const Bytes key = bytesOf(record.key, formats.key);
    const Record letter{record.key, record.value, record.timestamp >= 0 ? record.timestamp : now_, headers,
                        record.origin};
    send(place(destination(topic), key), key, bytesOf(record.value, formats.value), letter);
}

}  // namespace weir
