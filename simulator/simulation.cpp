#include "simulator/simulation.h"

#include <algorithm>

namespace weir {
namespace {

using Action = ScenarioLine::Action;

constexpr std::uint64_t kMostTimersBetweenLines = 5'000'000;
/// With no new input, tasks may take this many records and so many more for each one sent. Only an endless loop needs
/// more.
constexpr std::uint64_t kMostRecordsWithoutInput = 1'000'000, kMostRecordsPerInput = 1'000;

}  // namespace

Millis startTimeOf(const ScenarioLine* firstRecord) {
    return firstRecord != nullptr && firstRecord->arrival ? std::max<Millis>(*firstRecord->arrival, 0)
                                                          : kDefaultStartTime;
}

Simulation::Simulation(std::shared_ptr<const Plan> plan, Millis start, std::uint64_t seed)
    : plan_(std::move(plan)), clock_(start), chooser_(seed), cluster_(plan_), worker_(plan_, start, 1) {}

Status Simulation::settle(const Listeners& listeners) {
    const Ports ports{clock_, cluster_, storage_, chooser_, listeners.journal, listeners.observer};
    started_ = true;
    do {
        WEIR_ASSIGN(deadline_, worker_.step(ports));
        if (worker_.tally().processed - processedAtLastLine_ >
            kMostRecordsWithoutInput + kMostRecordsPerInput * recordsSent_ + timersForLine_) {
            return fail(
                "records keep coming with no new input, so they are going round a loop through a topic. Add a filter that ends the loop.");
        }
    } while (deadline_ <= clock_.time);
    return {};
}

void Simulation::setHeld(const ScenarioLine& line) {
    for (TopicId id = 0; id < std::ssize(plan_->topics); ++id) {
        const TopicPlan& topic = plan_->topics[id];
        const bool readByTasks =
            topic.group >= 0 && (line.action == Action::Release || !plan_->groups[topic.group].global);
        if (line.topic == kNoTopic ? !readByTasks : line.topic != id) continue;
        for (std::int32_t partition = 0; partition < topic.partitions; ++partition) {
            if (line.partition.value_or(partition) == partition)
                cluster_.setHeld({id, partition}, line.action == Action::Hold);
        }
    }
}

Status Simulation::act(const ScenarioLine& line) {
    if (line.action == Action::Send) {
        if (!plan_->topics[line.topic].isInput())
            return fail("the record is for '", plan_->topics[line.topic].name,
                        "', which no node reads. Send it to a source's topic.");
        cluster_.produce({line.topic, partitionOf(line, *plan_)}, line.record(clock_.time));
        ++recordsSent_;
    } else if (line.action == Action::Commit) {
        worker_.requestCommit();
    } else if (line.action != Action::Advance && plan_->profile != Profile::TestDriver) {
        setHeld(line);
    }
    return {};
}

Result<bool> Simulation::stepTowards(const ScenarioLine& line, const Listeners& listeners) {
    if (!started_) WEIR_TRY(settle(listeners));
    const bool testDriver = plan_->profile == Profile::TestDriver;
    if (lineTakesEffect_ == kNoTime)
        lineTakesEffect_ = std::max(clock_.time + line.by, testDriver ? 0 : line.arrival.value_or(0));
    if (lineTakesEffect_ > kLatestTime) return fail("the clock has been advanced past the latest time that there is.");
    if (deadline_ <= lineTakesEffect_ && !testDriver) {
        if (++timersForLine_ > kMostTimersBetweenLines) {
            return fail("more than ", kMostTimersBetweenLines, " timers fall due on the way to ",
                        formatTime(lineTakesEffect_),
                        ". Check that time, or lengthen the wall-clock punctuator's interval.");
        }
        clock_.time = deadline_;
        WEIR_TRY(settle(listeners));
        return false;
    }
    clock_.time = std::exchange(lineTakesEffect_, kNoTime);
    timersForLine_ = 0;
    processedAtLastLine_ = worker_.tally().processed;
    WEIR_TRY(act(line));
    WEIR_TRY(settle(listeners));
    return true;
}

Status Simulation::apply(const ScenarioLine& line, const Listeners& listeners) {
    while (true) {
        WEIR_ASSIGN(const bool applied, stepTowards(line, listeners));
        if (applied) return {};
    }
}

bool Simulation::drained() const {
    return !worker_.hasUncommittedWork() && (inputEnded_ || plan_->config.maxTaskIdle <= 0);
}

Status Simulation::drainStep(const Listeners& listeners) {
    if (!std::exchange(inputEnded_, true)) {
        worker_.expectNoMoreInput();
        WEIR_TRY(settle(listeners));
    }
    worker_.requestCommit();
    return settle(listeners);
}

Status Simulation::drain(const Listeners& listeners) {
    while (!drained()) WEIR_TRY(drainStep(listeners));
    return {};
}

}  // namespace weir
