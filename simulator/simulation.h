#pragma once

#include <span>

#include "simulator/fleet.h"

namespace weir {

/// What overrules a scenario's `setup` line.
struct RunChoices {
    std::optional<std::uint64_t> seed;
    std::optional<int> instances;
    /// Under the test driver: the wall clock follows arrivals, and timers fire at their own times, as in production.
    bool productionClock = false;
};

/// Applies a scenario to a Fleet. It is a value: a copy goes on independently, and gives the same results.
class Simulation {
public:
    /// `opening` must have the scenario's lines up to its first record, which starts the clock. They are not applied
    /// here.
    Simulation(std::shared_ptr<const Plan> plan, std::span<const ScenarioLine> opening, const RunChoices& choices = {});

    /// Fires the next timer that falls due before the line takes effect, or else applies the line and returns true.
    /// Errors name the line. That of a worker is kept back until it is clear that no `expect` line asks for it.
    Result<bool> stepTowards(const ScenarioLine& line, const Listeners& listeners = {});
    Status apply(const ScenarioLine& line, const Listeners& listeners = {});
    /// The error that is being kept back, if any. No instance runs meanwhile.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// After the last line: one commit, with the clock still.
    Status drainStep(const Listeners& listeners = {});
    [[nodiscard]] bool drained() const;
    Status drain(const Listeners& listeners = {});

    /// The latest that the scenario has brought in.
    [[nodiscard]] const Plan& plan() const { return *plan_; }
    [[nodiscard]] Millis startTime() const { return start_; }
    [[nodiscard]] Millis now() const { return fleet_.clock.time; }
    [[nodiscard]] Fleet& fleet() { return fleet_; }
    [[nodiscard]] Broker& broker() { return fleet_.kafka.broker; }

private:
    Status begin(const Listeners& listeners);
    void adopt(std::shared_ptr<const Plan> plan);
    Status settle(const Listeners& listeners);
    /// Keeps a worker's error back.
    void noteOutcome(const Status& status, const ScenarioLine& line);
    Status send(const ScenarioLine& line, const Listeners& listeners);
    Status act(const ScenarioLine& line, const Listeners& listeners);
    void setHeld(const ScenarioLine& line);
    Status alterTopic(const ScenarioLine& line, const Listeners& listeners);
    Status restartAll(const Listeners& listeners, absl::FunctionRef<void()> meanwhile);
    void reset();
    Status expect(const Json& expectation);

    std::shared_ptr<const Plan> plan_;
    std::vector<TopicId> brokerIds_;  ///< Of the plan's topics.
    Millis start_;
    Fleet fleet_;
    int instancesAtStart_ = 1;
    bool movesWithArrivals_;
    bool started_ = false;
    bool lagging_ = false;  ///< Records have arrived that no worker has looked at.
    bool inputEnded_ = false;
    bool endsAfterFailure_ = false;
    std::string failure_;
    std::size_t outputsChecked_ = 0;
    Millis lineTakesEffect_ = kNoTime;  ///< Kept while timers fire on the way to a line.
    std::uint64_t timersForLine_ = 0;
    std::uint64_t recordsSent_ = 0;
    std::uint64_t processedAtLastLine_ = 0;
};

}  // namespace weir
