#pragma once

#include "core/plan/event.h"
#include "core/state/store.h"

namespace weir {

/// Where a sink writes.
struct Destination {
    TopicId topic = kNoTopic;
    std::int32_t partitions = 1;
    Partitioner partitioner = Partitioner::Murmur2;
};

/// The task that a processor runs in, during one call.
class Context : public StoreHost {
public:
    using StoreHost::StoreHost;

    /// Runs each child in turn, depth first.
    virtual void forward(const Record& record) = 0;
    virtual void forwardTo(std::size_t child, const Record& record) = 0;
    /// Accounts for a record that goes no further.
    virtual void stop(Cause cause, const Record& record) = 0;
    /// Accounts for a record that waits until the node's stream time is `until`.
    virtual void hold(const Record& record, Millis until) = 0;
    /// Applies the node's `onLate` to a record that came after `closedAt`, by the operator's `clock`.
    virtual void late(const Record& record, Millis closedAt, Millis clock) = 0;
    /// Does the node's `work` on a record that it had held back in that row, so that `onError` applies to that record
    /// alone.
    virtual void release(const Store& store, std::string_view rowKey, const Record& record,
                         absl::FunctionRef<void()> work) = 0;
    virtual void log(const Record& record, std::string_view message) = 0;

    virtual Store store(StoreId id) = 0;
    /// kNoTime at first.
    virtual Millis& clock(ClockId id) = 0;

    [[nodiscard]] virtual const Plan& plan() const = 0;
    [[nodiscard]] virtual std::int32_t partition() const = 0;
    [[nodiscard]] virtual Millis now() const = 0;

    /// Throws RecordError if there is no such topic.
    virtual Destination findDestination(std::string_view topic) = 0;
    /// `record` gives the timestamp and headers.
    virtual void send(TopicPartition to, Bytes key, Bytes value, const Record& record) = 0;

    [[nodiscard]] Destination destination(TopicId topic) const {
        return {topic, plan().topics[topic].partitions, plan().topics[topic].partitioner};
    }
    /// Kafka leaves a null key's partition open; following the task's keeps such records in order.
    [[nodiscard]] TopicPartition place(const Destination& to, Bytes key) const {
        return {to.topic, key ? partitionFor(to.partitioner, *key, to.partitions) : partition() % to.partitions};
    }
    /// Moves a clock up to `time`, and returns it.
    Millis advance(ClockId id, Millis time) {
        Millis& reading = clock(id);
        if (traced() && time > reading) [[unlikely]]
            noteClockMoved();
        return reading = std::max(reading, time);
    }
    /// Counts from 1 on a clock, and wraps as Kafka Streams' sequence numbers do.
    std::int32_t nextSequence(ClockId id) {
        return static_cast<std::int32_t>((clock(id) = std::max<Millis>(clock(id), 0) + 1) & 0x7FFFFFFF);
    }

private:
    virtual void noteClockMoved() = 0;
};

/// A node's behaviour. It is immutable and shared by all tasks: what it remembers is in stores and clocks.
/// It throws RecordError for a record that it cannot process.
class Processor {
public:
    virtual ~Processor() = default;
    virtual void process(Context& context, const Record& record) const = 0;
    /// For a source: the time by which its task orders the record, and which process() is then given.
    [[nodiscard]] virtual Millis eventTime(Context& /*context*/, const Record& record) const {
        return record.timestamp;
    }
    /// `tick` has the timer's time, and nothing else.
    virtual void punctuate(Context& /*context*/, std::int32_t /*timer*/, const Record& /*tick*/) const {}
};

/// A processor from a function of the context and the record, which must keep no state.
template <class Function>
std::shared_ptr<const Processor> processorOf(Function function) {
    struct Adapter final : Processor {
        explicit Adapter(Function wrapped) : body(std::move(wrapped)) {}
        void process(Context& context, const Record& record) const override { body(context, record); }
        Function body;
    };
    return std::make_shared<Adapter>(std::move(function));
}

std::shared_ptr<const Processor> passThrough();

/// Reads a table by key, for joins and scripts.
class TableView {
public:
    struct Found {
        Datum value;  ///< Null if there is no row.
        Millis timestamp = kNoTime;
    };

    virtual ~TableView() = default;
    /// Only a versioned table heeds `asOf`; kNever asks for the latest row.
    [[nodiscard]] virtual Found find(Context& context, const Datum& key, Millis asOf) const = 0;
    /// Says that a lasting result depends on the value that find() has just given. See Glimpse.
    virtual void noteGlimpse(Context& context, const Datum& key) const = 0;
};

std::shared_ptr<const TableView> viewOfStore(StoreId store);

}  // namespace weir
