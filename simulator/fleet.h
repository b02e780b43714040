#pragma once

#include <map>
#include <optional>

#include "core/engine/worker.h"
#include "simulator/memory_kafka.h"
#include "simulator/memory_storage.h"
#include "simulator/virtual_ports.h"

namespace weir {

struct Listeners {
    Journal* journal = nullptr;
    Observer* observer = nullptr;
};

/// The instances of an application, each with the real worker and a disk of its own, on a simulated Kafka. A value.
class Fleet {
public:
    struct Instance {
        std::shared_ptr<const Plan> plan;
        std::optional<Worker> worker;  ///< While it runs.
        MemoryStorage disk;
        bool losesDisk = false;  ///< At the crash that awaits it.
    };
    using Tallies = std::vector<std::pair<std::shared_ptr<const Plan>, Tally>>;

    Fleet(Millis start, SeededChooser choices) : clock(start), chooser(std::move(choices)), start_(start) {}

    VirtualClock clock;
    SeededChooser chooser;
    MemoryKafka kafka;
    std::map<int, Instance> instances;

    /// Stops the instance first, if it runs.
    Status start(int id, std::shared_ptr<const Plan> plan, const Listeners& listeners);
    /// Commits and leaves the group. An instance that awaits a crash has it now.
    Status stop(int id, const Listeners& listeners);
    void crash(int id, ActionDetails::Stage after, bool losesDisk);
    void failNextCommit(int id, bool applied);
    /// Every running instance ends at once, as after an error.
    void halt();
    void requestCommit();
    void expectNoMoreInput();

    /// Does all that can be done at this instant, or fails once more than `recordLimit` records have been processed in
    /// all.
    Status settle(const Listeners& listeners, std::uint64_t recordLimit);
    /// As of the last settle().
    [[nodiscard]] Millis deadline() const { return deadline_; }

    [[nodiscard]] std::vector<int> running() const;
    [[nodiscard]] bool hasUncommittedWork() const;
    [[nodiscard]] std::uint64_t processed() const;
    [[nodiscard]] std::uint64_t commits() const;
    /// Of every worker that there has been, summed for each plan.
    [[nodiscard]] Tallies tallies() const;

private:
    /// One step. Returns the next deadline; kNever if the instance has gone.
    Result<Millis> step(int id, Instance& instance, const Listeners& listeners, bool takesRecords);
    /// Returns whether there may be more to do.
    Result<bool> takeTurn(const Listeners& listeners);
    void retire(int id);
    [[nodiscard]] std::uint64_t total(std::uint64_t Tally::* counter) const;

    Millis start_;
    Millis deadline_ = kNever;
    std::size_t runningCount_ = 0;
    Tallies retired_;
};

}  // namespace weir
