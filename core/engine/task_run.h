#pragma once

#include <exception>
#include <map>

#include "core/engine/tally.h"
#include "core/engine/task.h"
#include "core/plan/processor.h"

namespace weir {

/// What a worker's tasks share.
struct Workspace {
    std::shared_ptr<const Plan> plan;
    Arena arena;
    Outbox outbox;
    CacheBudget cache;
    Tally tally;
    std::vector<Task> globals;
    /// Topics that `topicFrom` has named and the plan lacks.
    std::map<std::string, Destination, std::less<>> foundTopics;
    std::map<TopicId, std::string> foundNames;
};

/// The worker cannot go on with this step: a node's policy is to stop, or a port failed in the middle of a record.
struct TaskFailure : std::exception {
    explicit TaskFailure(Fault cause) : fault(std::move(cause)) {}
    Fault fault;
};

/// Runs a task's processors during one step. Its methods throw TaskFailure and StorageFailure.
class TaskRun final : public Context {
public:
    TaskRun(Task& task, Workspace& workspace, const Ports& ports, Millis now);

    Outcome<void> refill(std::size_t input);
    /// Takes records while the task is ready, up to `limit`. Returns how many.
    Outcome<std::size_t> process(std::size_t limit, Millis maxIdle);
    void fireStreamTimers();
    void fireWallTimers();
    void flushCaches();

private:
    void forward(const Record& record) override;
    void forwardTo(std::size_t child, const Record& record) override;
    void stop(Cause cause, const Record& record) override;
    void late(const Record& record, Millis closedAt, Millis clock) override;
    void hold(const Record& record, Millis until) override;
    void release(const Store& store, std::string_view rowKey, const Record& record,
                 absl::FunctionRef<void()> work) override;
    void noteClockMoved() override;
    void noteRow(StoreId store, RowAccess access, Bytes key, std::string_view userKey) override;
    void log(const Record& record, std::string_view message) override;
    Store store(StoreId id) override;
    Millis& clock(ClockId id) override { return task_.clocks[plan_.clocks[id].slot]; }
    [[nodiscard]] const Plan& plan() const override { return plan_; }
    [[nodiscard]] std::int32_t partition() const override { return task_.partition; }
    [[nodiscard]] Millis now() const override { return now_; }
    Destination findDestination(std::string_view topic) override;
    void send(TopicPartition to, Bytes key, Bytes value, const Record& record) override;
    [[nodiscard]] std::string_view topicName(TopicId topic) const override;
    void logChange(TopicId changelog, const WireRecord& change) override;
    void flushed(StoreId store, const Record& update) override;
    void noteCache(StoreId store, CacheEvent event, absl::FunctionRef<Record()> update) override;

    [[nodiscard]] Record headOf(const InputQueues::Input& input) const;
    Millis timeOfHead(const InputQueues::Input& input);
    /// Returns the record's event time.
    Millis processHead(const InputQueues::Input& input);
    void fire(JavaHeap& timers, Millis time);
    void deliver(NodeId node, const Record& record);
    template <class Work>
    void runAs(NodeId node, const Record& record, Work work);
    void applyPolicy(ErrorPolicy::Action action, TopicId deadLetters, Cause skipped, const Record& record,
                     std::string_view cause);
    void writeDeadLetter(TopicId topic, const Record& record, std::string_view cause);
    [[nodiscard]] std::string describeFailure(const Record& record, std::string_view cause) const;
    void observe(Event event) const;
    [[nodiscard]] std::uint32_t tag() const { return traced() ? ports_.observer->tag() : 0; }

    Task& task_;
    Workspace& workspace_;
    const Plan& plan_;
    const Ports& ports_;
    Millis now_;
    NodeId node_ = kNoNode;
};

}  // namespace weir
