#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "core/engine/ports.h"
#include "core/engine/tally.h"

namespace weir {

struct WorkerStatus {
    enum class Phase : std::uint8_t { Joining, Restoring, Running, Stopped };
    Phase phase = Phase::Joining;
    std::size_t tasks = 0;
    std::int64_t restoreRemaining = 0;  ///< In offsets.
    std::int64_t cacheBytes = 0;
    Millis nextCommit = kNever;  ///< kNever while there is nothing to commit.
};

/// A row of a store. It is valid during the call that it is given to.
struct StoreRow {
    StoreId store = 0;
    std::int32_t partition = 0;
    Datum key;
    Datum value;
    std::optional<Window> window;
    Millis timestamp = kNoTime;
    bool waiting = false;  ///< In the cache: not yet logged or sent downstream.
};

/// What a task's clocks read, and what its stores take and hold back.
struct TaskSummary {
    struct OfStore {
        StoreId store = 0;
        std::int64_t memoryBytes = 0;
        std::int64_t heldBack = 0;  ///< Records or windows that wait for stream time.
    };

    std::int32_t group = 0;
    std::int32_t partition = 0;
    Millis streamTime = kNoTime;
    std::vector<Millis> clocks;  ///< In the order of the group's.
    std::vector<OfStore> stores;
};

/// One stream thread: its tasks, its record cache and its commits. The same code runs live and simulated.
/// It is a value: a copy, with copies of its ports, goes on independently.
class Worker {
public:
    /// One step takes at most `recordsPerStep` records, from one task. Commits fall at whole intervals after `start`.
    Worker(std::shared_ptr<const Plan> plan, Millis start, std::size_t recordsPerStep);
    Worker(const Worker& other);
    Worker& operator=(const Worker& other);
    ~Worker();

    /// Does a bounded piece of work. Returns when to call again unless the cluster has news sooner (records, a
    /// rebalance, the end of a commit): a time that is not after now if there is more to do, kNever if there is
    /// nothing. After an error the worker is stopped, and what it had not committed is given up.
    Result<Millis> step(const Ports& ports);

    /// The next step commits, if there is anything to commit.
    void requestCommit();
    /// The next steps commit, save the stores and stop.
    void requestStop();
    /// Tasks no longer wait `max.task.idle.ms` for an input that is empty, and a pause after faults ends.
    void expectNoMoreInput();

    [[nodiscard]] bool stopped() const;
    /// True from the first record or punctuation until the commit that covers it has finished.
    [[nodiscard]] bool hasUncommittedWork() const;
    /// For each input of a running task, the offset that a commit would record now.
    [[nodiscard]] std::vector<Position> positions() const;
    [[nodiscard]] WorkerStatus status() const;
    [[nodiscard]] const Tally& tally() const;
    /// The group and partition of the lowest task that can take a record.
    [[nodiscard]] std::optional<std::pair<std::int32_t, std::int32_t>> nextTask(Millis now) const;
    /// Counting what is held back reads those stores, so it is done only with `storage`.
    [[nodiscard]] std::vector<TaskSummary> summarize(Storage* storage) const;

    /// Visits up to `limit` rows of each store in each task: what the store holds below the cache, in key order.
    void visitStores(Storage& storage, std::size_t limit, absl::FunctionRef<void(const StoreRow&)> visit) const;
    /// Likewise for the record cache, most recently used first.
    void visitCaches(Storage& storage, std::size_t limit, absl::FunctionRef<void(const StoreRow&)> visit) const;

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace weir
