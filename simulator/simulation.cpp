#include "simulator/simulation.h"

#include <algorithm>

#include "simulator/expectation.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;

constexpr std::uint64_t kMostTimersBetweenLines = 5'000'000;
/// With no new input, tasks may take this many records and so many more for each one sent. Only an endless loop needs
/// more.
constexpr std::uint64_t kMostRecordsWithoutInput = 1'000'000, kMostRecordsPerInput = 1'000;

Millis startTimeOf(std::span<const ScenarioLine> lines) {
    const auto first = std::ranges::find(lines, Action::Send, &ScenarioLine::action);
    return first != lines.end() && first->arrival ? std::max<Millis>(*first->arrival, 0) : kDefaultStartTime;
}

const ActionDetails* setupOf(std::span<const ScenarioLine> lines) {
    return !lines.empty() && lines[0].action == Action::Setup ? lines[0].details.get() : nullptr;
}

SeededChooser chooserFor(const Plan& plan, const ActionDetails* setup, const RunChoices& choices) {
    if (plan.profile == Profile::TestDriver) return SeededChooser(0);
    if (choices.seed || setup == nullptr) return SeededChooser(choices.seed.value_or(0));
    return setup->schedule ? SeededChooser(*setup->schedule) : SeededChooser(setup->seed.value_or(0));
}

std::string atLine(const ScenarioLine& line, const Error& error) {
    return absl::StrCat("at line ", line.number, ": ", error.message);
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const Plan> plan, std::span<const ScenarioLine> opening,
                       const RunChoices& choices)
    : plan_(std::move(plan)),
      start_(startTimeOf(opening)),
      fleet_(start_, chooserFor(*plan_, setupOf(opening), choices)),
      movesWithArrivals_(plan_->profile != Profile::TestDriver || choices.productionClock) {
    if (const ActionDetails* setup = setupOf(opening)) {
        if (setup->plan) plan_ = setup->plan;
        instancesAtStart_ = static_cast<int>(std::max<std::int64_t>(setup->json["instances"].integer(), 1));
    }
    instancesAtStart_ = plan_->profile == Profile::TestDriver ? 1 : choices.instances.value_or(instancesAtStart_);
}

void Simulation::adopt(std::shared_ptr<const Plan> plan) {
    plan_ = std::move(plan);
    brokerIds_ = broker().declareTopics(*plan_);
}

Status Simulation::begin(const Listeners& listeners) {
    if (std::exchange(started_, true)) return {};
    adopt(plan_);
    for (int id = 0; id < instancesAtStart_; ++id) WEIR_TRY(fleet_.start(id, plan_, listeners));
    return settle(listeners);
}

Status Simulation::settle(const Listeners& listeners) {
    lagging_ = false;
    return fleet_.settle(listeners, processedAtLastLine_ + kMostRecordsWithoutInput +
                                        kMostRecordsPerInput * recordsSent_ + timersForLine_);
}

void Simulation::noteOutcome(const Status& status, const ScenarioLine& line) {
    if (status) [[likely]]
        return;
    failure_ = atLine(line, status.error());
    fleet_.halt();
}

void Simulation::setHeld(const ScenarioLine& line) {
    for (TopicId id = 0; id < std::ssize(plan_->topics); ++id) {
        const TopicPlan& topic = plan_->topics[id];
        const bool readByTasks =
            topic.group >= 0 && (line.action == Action::Release || !plan_->groups[topic.group].global);
        if (line.topic == kNoTopic ? !readByTasks : line.topic != id || topic.group < 0) continue;
        for (std::int32_t partition = 0; partition < std::ssize(broker().topics()[brokerIds_[id]].partitions);
             ++partition) {
            if (line.partition.value_or(partition) == partition)
                fleet_.kafka.setHeld({brokerIds_[id], partition}, line.action == Action::Hold);
        }
    }
}

Status Simulation::restartAll(const Listeners& listeners, absl::FunctionRef<void()> meanwhile) {
    const std::vector<int> running = fleet_.running();
    for (const int id : running) WEIR_TRY(fleet_.stop(id, listeners));
    meanwhile();
    adopt(plan_);
    for (const int id : running) WEIR_TRY(fleet_.start(id, plan_, listeners));
    return {};
}

Status Simulation::alterTopic(const ScenarioLine& line, const Listeners& listeners) {
    Broker::Topic& topic = broker().topics()[brokerIds_[line.topic]];
    for (const auto& [name, value] : line.details->json["config"].fields()) topic.config[name] = value.text();
    if (!line.details->plan) return {};
    const auto partitions = static_cast<std::size_t>(line.details->json["partitions"].integer());
    return restartAll(listeners, [&] {
        broker().topics()[brokerIds_[line.topic]].partitions.resize(partitions);
        plan_ = line.details->plan;
    });
}

void Simulation::reset() {
    fleet_.kafka.group(plan_->config.applicationId).offsets.clear();
    broker().deleteInternalTopics(plan_->config.applicationId);
    for (auto& [id, instance] : fleet_.instances) {
        if (instance.plan && instance.plan->config.applicationId == plan_->config.applicationId) instance.disk = {};
    }
}

Status Simulation::send(const ScenarioLine& line, const Listeners& listeners) {
    WireRecord record = line.record(now());
    if (listeners.observer != nullptr) record.tag = listeners.observer->tagInput(line.number);
    fleet_.kafka.produce(
        {brokerIds_[line.topic], plan_->profile == Profile::TestDriver ? 0 : partitionOf(line, *plan_)}, record);
    ++recordsSent_;
    // As on a cluster, a record may still be on its way when the next arrives.
    constexpr std::size_t kChances = 4;
    lagging_ = fleet_.chooser.choose(kChances) == 1;
    return lagging_ ? Status() : settle(listeners);
}

Status Simulation::act(const ScenarioLine& line, const Listeners& listeners) {
    if (line.action == Action::Send) return send(line, listeners);
    if (line.action == Action::Commit) fleet_.requestCommit();
    // The test driver has no cluster to act on, but it can be given a new pipeline.
    if (line.action <= Action::Commit ||
        (plan_->profile == Profile::TestDriver && (line.action != Action::Start || !line.details->plan)))
        return settle(listeners);
    const ActionDetails& details = *line.details;
    switch (line.action) {
        case Action::Hold:
        case Action::Release: setHeld(line); break;
        case Action::Start:
            endsAfterFailure_ = false;
            WEIR_TRY(fleet_.stop(plan_->profile == Profile::TestDriver ? 0 : details.instance, listeners));
            adopt(details.plan ? details.plan : plan_);
            WEIR_TRY(fleet_.start(plan_->profile == Profile::TestDriver ? 0 : details.instance, plan_, listeners));
            break;
        case Action::Stop: WEIR_TRY(fleet_.stop(details.instance, listeners)); break;
        case Action::Crash:
            fleet_.crash(details.instance, details.crashAfter, details.json["disk"].string() == "lost");
            break;
        case Action::FailCommit: fleet_.failNextCommit(details.instance, details.json["applied"].boolean()); break;
        case Action::Topic: WEIR_TRY(alterTopic(line, listeners)); break;
        case Action::Reset: WEIR_TRY(restartAll(listeners, [this] { reset(); })); break;
        case Action::Clean:
            for (TopicId id = 0; id < std::ssize(broker().topics()); ++id) {
                if (line.topic == kNoTopic || brokerIds_[line.topic] == id) broker().clean(id, now());
            }
            break;
        default: break;
    }
    return settle(listeners);
}

Status Simulation::expect(const Json& expectation) {
    if (expectation.has("error")) {
        const std::string wanted = expectation["error"].string();
        if (failure_.empty()) return fail("an error was expected, and the run has not failed.");
        if (!failure_.contains(wanted))
            return fail("an error with '", wanted, "' was expected, and the run failed ", failure_);
        failure_.clear();
        endsAfterFailure_ = true;
    }
    if (expectation.has("store"))
        return checkStore(fleet_, *plan_, expectation["store"].text(),
                          expectation[expectation.has("rows") ? "rows" : "records"]);
    if (!expectation.has("records")) return {};
    return checkOutputs(broker(), std::exchange(outputsChecked_, broker().outputCount()), expectation["records"]);
}

Result<bool> Simulation::stepTowards(const ScenarioLine& line, const Listeners& listeners) {
    if (!started_) noteOutcome(begin(listeners), line);
    if (lagging_ && line.action != Action::Send) noteOutcome(settle(listeners), line);
    if (lineTakesEffect_ == kNoTime)
        lineTakesEffect_ = std::max(now() + line.by, movesWithArrivals_ ? line.arrival.value_or(0) : 0);
    if (lineTakesEffect_ > kLatestTime)
        return fail(atLine(line, {"the clock has been advanced past the latest time that there is."}));
    if (fleet_.deadline() <= lineTakesEffect_ && movesWithArrivals_) {
        if (++timersForLine_ > kMostTimersBetweenLines) {
            return fail("at line ", line.number, ": more than ", kMostTimersBetweenLines,
                        " timers fall due on the way to ", formatTime(lineTakesEffect_),
                        ". Check that time, or lengthen the wall-clock punctuator's interval.");
        }
        fleet_.clock.time = fleet_.deadline();
        noteOutcome(settle(listeners), line);
        return false;
    }
    fleet_.clock.time = std::exchange(lineTakesEffect_, kNoTime);
    timersForLine_ = 0;
    processedAtLastLine_ = fleet_.processed();
    const bool expectsError = line.action == Action::Expect && line.details->json.has("error");
    if (!failure_.empty() && line.action > Action::Release && !expectsError) return fail(failure_);
    if (line.action == Action::Send && !plan_->topics[line.topic].isInput()) {
        return fail("at line ", line.number, ": the record is for '", plan_->topics[line.topic].name,
                    "', which no node reads. Send it to a source's topic.");
    }
    if (line.action != Action::Expect) {
        noteOutcome(act(line, listeners), line);
    } else if (const Status met = expect(line.details->json); !met) {
        return fail(atLine(line, met.error()));
    }
    return true;
}

Status Simulation::apply(const ScenarioLine& line, const Listeners& listeners) {
    while (true) {
        WEIR_ASSIGN(const bool applied, stepTowards(line, listeners));
        if (applied) return {};
    }
}

bool Simulation::drained() const {
    if (!started_) return true;
    if (!failure_.empty() || lagging_ || fleet_.hasUncommittedWork()) return false;
    return fleet_.running().empty() ? endsAfterFailure_ : inputEnded_ || plan_->config.maxTaskIdle <= 0;
}

Status Simulation::drainStep(const Listeners& listeners) {
    if (!failure_.empty()) return fail(failure_);
    const auto commitOnce = [&]() -> Status {
        if (fleet_.running().empty()) WEIR_TRY(fleet_.start(0, plan_, listeners));
        inputEnded_ = true;
        fleet_.expectNoMoreInput();
        WEIR_TRY(settle(listeners));
        fleet_.requestCommit();
        return settle(listeners);
    };
    return commitOnce().transform_error(
        [](const Error& error) { return Error{"after the last line: " + error.message}; });
}

Status Simulation::drain(const Listeners& listeners) {
    while (!drained()) WEIR_TRY(drainStep(listeners));
    return {};
}

}  // namespace weir
