#pragma once

#include "core/engine/worker.h"
#include "core/exchange/scenario.h"
#include "simulator/memory_cluster.h"
#include "simulator/memory_storage.h"
#include "simulator/virtual_ports.h"

namespace weir {

struct Listeners {
    Journal* journal = nullptr;
    Observer* observer = nullptr;
};

/// The wall clock's start, given the scenario's first record.
Millis startTimeOf(const ScenarioLine* firstRecord);

/// The real worker in a simulated world. It is a value: a copy goes on independently, and gives the same results.
class Simulation {
public:
    Simulation(std::shared_ptr<const Plan> plan, Millis start, std::uint64_t seed);

    /// Fires the next timer that falls due before the line takes effect, or else applies the line and returns true.
    /// Either way, all that follows at that instant is processed.
    Result<bool> stepTowards(const ScenarioLine& line, const Listeners& listeners = {});
    Status apply(const ScenarioLine& line, const Listeners& listeners = {});

    /// After the last line: one commit, with the clock still.
    Status drainStep(const Listeners& listeners = {});
    [[nodiscard]] bool drained() const;
    Status drain(const Listeners& listeners = {});

    [[nodiscard]] const Plan& plan() const { return *plan_; }
    [[nodiscard]] Millis now() const { return clock_.time; }
    [[nodiscard]] const Worker& worker() const { return worker_; }
    [[nodiscard]] MemoryCluster& cluster() { return cluster_; }
    [[nodiscard]] MemoryStorage& storage() { return storage_; }

private:
    Status settle(const Listeners& listeners);
    Status act(const ScenarioLine& line);
    void setHeld(const ScenarioLine& line);

    std::shared_ptr<const Plan> plan_;
    VirtualClock clock_;
    SeededChooser chooser_;
    MemoryCluster cluster_;
    MemoryStorage storage_;
    Worker worker_;
    bool started_ = false;
    bool inputEnded_ = false;
    Millis deadline_ = kNever;
    Millis lineTakesEffect_ = kNoTime;  ///< Kept while timers fire on the way to a line.
    std::uint64_t timersForLine_ = 0;
    std::uint64_t recordsSent_ = 0;
    std::uint64_t processedAtLastLine_ = 0;
};

}  // namespace weir
