#include "core/engine/worker.h"

#include <algorithm>

#include "core/engine/worker_loop.h"

namespace weir {
namespace {

using RowVisitor = absl::FunctionRef<void(const StoreRow&)>;

/// Keeps what a StoreRow points at.
struct ShownRow {
    std::string key;
    OwnedBytes value;
    Millis timestamp = kNoTime;
    bool waiting = false;
};

void show(const StoreState& state, StoreId store, std::int32_t partition, const ShownRow& row, RowVisitor visit) {
    const StoreSpec& spec = state.spec();
    const bool keyIsOpaque = spec.opaque && !spec.indexedByTime;
    StoreRow shown{store,
                   partition,
                   Datum::ofBytes(state.formattedKey(row.key), keyIsOpaque ? kBytesFormat : spec.formats.key),
                   Datum::ofBytes(row.value, spec.opaque ? kBytesFormat : spec.formats.value),
                   std::nullopt,
                   row.timestamp,
                   row.waiting};
    shown.window = shown.key.window();
    if (spec.layout == StoreSpec::Layout::Versioned) {
        if (row.timestamp == kNoTime) shown.value = {};
        shown.timestamp = versionTime(row.key);
    } else if (spec.layout == StoreSpec::Layout::Window && !shown.window) {
        shown.timestamp = state.timeOf(row.key);
    }
    visit(shown);
}

/// The first `limit` rows by key, as they were at the last flush.
std::vector<ShownRow> flushedRows(const StoreState& state, Storage& storage, std::size_t limit) {
    std::map<std::string, ShownRow, std::less<>> first;
    const auto offer = [&](std::string_view key, std::string_view value, Millis timestamp) {
        if (first.size() == limit && (limit == 0 || key > first.rbegin()->first)) return;
        first[std::string(key)] = {std::string(key), std::string(value), timestamp};
        if (first.size() > limit) first.erase(std::prev(first.end()));
    };
    const StoreCache& cache = state.cache();
    state.rows().forEach(storage, [&](std::string_view key, std::string_view value, Millis timestamp) {
        if (!cache[cache.find(key)].dirty) offer(key, value, timestamp);
        return true;
    });
    for (auto slot = cache.usedBefore(StoreCache::kNone); slot != StoreCache::kNone; slot = cache.usedBefore(slot)) {
        const StoreCache::Entry& entry = cache[slot];
        if (entry.dirty && entry.pending.existed) offer(entry.key, entry.pending.oldValue, entry.pending.oldTimestamp);
    }
    std::vector<ShownRow> rows;
    rows.reserve(first.size());
    for (auto& [key, row] : first) rows.push_back(std::move(row));
    return rows;
}

std::vector<ShownRow> cachedRows(StoreState state, Storage& storage, std::size_t limit) {
    std::vector<ShownRow> rows;
    const StoreCache& cache = state.cache();
    for (auto slot = cache.usedBefore(StoreCache::kNone); slot != StoreCache::kNone && rows.size() < limit;
         slot = cache.usedBefore(slot)) {
        const Row* row = state.find(cache[slot].key, storage);
        rows.push_back({cache[slot].key, row != nullptr ? OwnedBytes(row->value) : std::nullopt,
                        row != nullptr ? row->timestamp : cache[slot].pending.timestamp, cache[slot].dirty});
    }
    return rows;
}

std::int64_t heldBack(const Task& task, StoreId store, const StoreState& state, Storage& storage) {
    const std::optional<ClockId> emitted = task.plan->stores[store].emittedUpTo;
    std::int64_t count = 0;
    if (!emitted && !state.spec().holdsBack) return count;
    state.rows().forEach(storage, [&](std::string_view key, std::string_view, Millis) {
        if (!emitted || state.timeOf(key) > task.clocks[task.plan->clocks[*emitted].slot]) ++count;
        return true;
    });
    return count;
}

template <class RowsOf>
void visitEach(const TaskSet& set, RowVisitor visit, RowsOf rowsOf) {
    for (const std::vector<Task>* among : {&set.tasks, &set.workspace.globals}) {
        for (const Task& task : *among) {
            for (std::size_t slot = 0; slot < task.stores.states().size(); ++slot) {
                const StoreState& state = task.stores.states()[slot];
                for (const ShownRow& row : rowsOf(state))
                    show(state, task.group().stores[slot], task.partition, row, visit);
            }
        }
    }
}

}  // namespace

Worker::Worker(std::shared_ptr<const Plan> plan, Millis start, std::size_t recordsPerStep)
    : loop_(std::make_unique<Loop>(std::move(plan), start, recordsPerStep)) {}
Worker::Worker(const Worker& other) : loop_(std::make_unique<Loop>(*other.loop_)) {}
Worker::~Worker() = default;

Worker& Worker::operator=(const Worker& other) {
    if (this != &other) loop_ = std::make_unique<Loop>(*other.loop_);
    return *this;
}

Result<Millis> Worker::step(const Ports& ports) { return loop_->step(ports); }
void Worker::requestCommit() { loop_->committer.request(); }
void Worker::requestStop() { loop_->stopRequested = true; }
void Worker::expectNoMoreInput() {
    loop_->maxIdle = std::min<Millis>(loop_->maxIdle, 0);
    loop_->pausedUntil = 0;
}
bool Worker::stopped() const { return loop_->stopped; }
bool Worker::hasUncommittedWork() const {
    return loop_->mustRollBack || loop_->committer.inFlight() || loop_->committer.dueAt(loop_->set) != kNever;
}
const Tally& Worker::tally() const { return loop_->set.workspace.tally; }

std::vector<Position> Worker::positions() const {
    std::vector<Position> positions;
    for (const Task& task : loop_->set.tasks) {
        if (!task.running) continue;
        for (const InputQueues::Input& input : task.inputs.all())
            positions.push_back({input.partition, input.position});
    }
    return positions;
}

WorkerStatus Worker::status() const {
    using Phase = WorkerStatus::Phase;
    const TaskSet& set = loop_->set;
    WorkerStatus status{
        .tasks = set.tasks.size(), .cacheBytes = set.workspace.cache.used, .nextCommit = loop_->committer.dueAt(set)};
    for (const std::vector<Task>* among : {&set.tasks, &set.workspace.globals}) {
        for (const Task& task : *among) status.restoreRemaining += task.stores.remaining();
    }
    const bool running = status.restoreRemaining == 0 && std::ranges::all_of(set.tasks, &Task::running);
    status.phase = loop_->stopped     ? Phase::Stopped
                   : !loop_->assigned ? Phase::Joining
                   : running          ? Phase::Running
                                      : Phase::Restoring;
    return status;
}

std::optional<std::pair<std::int32_t, std::int32_t>> Worker::nextTask(Millis now) const {
    for (const Task& task : loop_->set.tasks) {
        if (task.inputs.readyAt(loop_->maxIdle) <= now) return std::pair(task.groupId, task.partition);
    }
    return std::nullopt;
}

std::vector<TaskSummary> Worker::summarize(Storage* storage) const {
    std::vector<TaskSummary> summaries;
    for (const Task& task : loop_->set.tasks) {
        TaskSummary& summary = summaries.emplace_back(task.groupId, task.partition, task.streamTime, task.clocks);
        for (const StoreId store : task.group().stores) {
            const StoreState& state = task.stores.states()[task.plan->stores[store].slot];
            summary.stores.push_back(
                {store, state.memoryBytes(), storage != nullptr ? heldBack(task, store, state, *storage) : 0});
        }
    }
    return summaries;
}

void Worker::visitStores(Storage& storage, std::size_t limit, RowVisitor visit) const {
    visitEach(loop_->set, visit, [&](const StoreState& state) { return flushedRows(state, storage, limit); });
}

void Worker::visitCaches(Storage& storage, std::size_t limit, RowVisitor visit) const {
    visitEach(loop_->set, visit, [&](const StoreState& state) { return cachedRows(state, storage, limit); });
}

}  // namespace weir
