#include "core/kafka/producer.h"

#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <array>
#include <thread>

namespace weir::kafka {
namespace {

constexpr int kSliceMs = 200;
constexpr int kOffsetsTimeoutMs = 2'000;
constexpr Millis kSlowStart = 10'000;
constexpr Millis kRebalancePatience = 5'000;

/// Whether starting again from the committed offsets can get past it.
bool isRecoverable(int error) {
    switch (error) {
        case RD_KAFKA_RESP_ERR__ASSIGNMENT_LOST:
        case RD_KAFKA_RESP_ERR__FENCED:  // Also how a transaction that timed out ends.
        case RD_KAFKA_RESP_ERR__INCONSISTENT:
        case RD_KAFKA_RESP_ERR__PURGE_INFLIGHT:
        case RD_KAFKA_RESP_ERR__PURGE_QUEUE:
        case RD_KAFKA_RESP_ERR__STATE:
        case RD_KAFKA_RESP_ERR_CONCURRENT_TRANSACTIONS:
        case RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION:
        case RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH:
        case RD_KAFKA_RESP_ERR_INVALID_PRODUCER_ID_MAPPING:
        case RD_KAFKA_RESP_ERR_INVALID_TXN_STATE:
        case RD_KAFKA_RESP_ERR_OUT_OF_ORDER_SEQUENCE_NUMBER:
        case RD_KAFKA_RESP_ERR_PRODUCER_FENCED:
        case RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS:
        case RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID:
        case RD_KAFKA_RESP_ERR_UNKNOWN_PRODUCER_ID: return true;
        default: return isTransient(error);
    }
}

Fault sendFault(std::string_view topic, std::int32_t partition, int error) {
    std::string_view remedy;
    if (error == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE || error == RD_KAFKA_RESP_ERR__QUEUE_FULL) {
        remedy = " The limits are producer.max.request.size, producer.buffer.memory and the topic's max.message.bytes.";
    } else if (error == RD_KAFKA_RESP_ERR_INVALID_RECORD) {
        remedy = " A compacted topic takes no record without a key.";
    } else if (error == RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP) {
        remedy = " See the topic's message.timestamp.before.max.ms and message.timestamp.after.max.ms.";
    }
    return {
        absl::StrCat("Cannot write to topic '", topic, "', partition ", partition, ": ", errorText(error), ".", remedy),
        isRecoverable(error)};
}

/// Ends the lingering and waits a little for acknowledgements. True if none is outstanding. It flushes only for a
/// moment, because librdkafka's thread spins throughout a flush while a slow broker holds it up.
bool nudge(rd_kafka_t* client) {
    constexpr int kPauseMs = 20;
    const int outstanding = rd_kafka_outq_len(client);
    if (rd_kafka_flush(client, 1) == 0) return true;
    if (rd_kafka_outq_len(client) == outstanding) rd_kafka_poll(client, kPauseMs);
    return rd_kafka_outq_len(client) == 0;
}

/// librdkafka tells null from empty by the pointer.
void* pointerTo(Bytes bytes) { return bytes ? const_cast<char*>(bytes->empty() ? "" : bytes->data()) : nullptr; }
std::size_t sizeOf(Bytes bytes) { return bytes ? bytes->size() : 0; }

rd_kafka_headers_t* unpackHeaders(Headers packed) {
    if (packed.empty()) return nullptr;
    rd_kafka_headers_t* headers = rd_kafka_headers_new(4);
    forEachHeader(packed, [&](std::string_view name, Bytes value) {
        rd_kafka_header_add(headers, static_cast<const char*>(pointerTo(name)), std::ssize(name), pointerTo(value),
                            static_cast<ssize_t>(sizeOf(value)));
    });
    return headers;
}

}  // namespace

Producer::Producer(Session& session, std::string transactionalId)
    : session_(session), transactionalId_(std::move(transactionalId)) {}

Producer::~Producer() { disconnect(); }

Result<std::unique_ptr<Producer>> Producer::open(Session& session, std::string transactionalId) {
    std::unique_ptr<Producer> producer(new Producer(session, std::move(transactionalId)));
    WEIR_TRY(toResult(producer->connect()));
    return producer;
}

Outcome<void> Producer::connect() {
    Properties defaults{
        {"linger.ms", "100"},
        {"batch.size", absl::StrCat(256 << 10)},
        {"message.max.bytes", absl::StrCat(1 << 20)},
        {"queue.buffering.max.messages", "30000"},
        {"queue.buffering.max.kbytes", absl::StrCat(16 << 10)},
        {"retry.backoff.ms", "5"},  // A transaction that closely follows another is asked to retry.
    };
    Properties required{{"enable.idempotence", "true"}};
    if (transactionalId_.empty()) {
        defaults["delivery.timeout.ms"] = "120000";
    } else {
        defaults["transaction.timeout.ms"] = "10000";
        defaults["linger.ms"] = "1000";  // No reader sees a record before its commit, which ends the lingering.
        required["transactional.id"] = transactionalId_;
    }
    const auto wantReports = [](rd_kafka_conf_t* conf) { rd_kafka_conf_set_dr_msg_cb(conf, &Producer::onDelivery); };
    WEIR_ASSIGN(client_, toOutcome(session_.connect(Role::Producer, defaults, required, wantReports)));
    if (transactionalId_.empty()) return {};
    const auto start = [&, began = steadyNow()] {
        if (steadyNow() - began > kSlowStart) {
            session_.note(
                "coordinator",
                "Waiting for a transaction coordinator. A cluster of fewer than 3 brokers has one only if its "
                "transaction.state.log.replication.factor and min.isr allow it; at_least_once needs none.");
        }
        session_.flushNotes();
        return rd_kafka_init_transactions(client_.get(), kSliceMs);
    };
    WEIR_TRY(transact("start transactions", start));
    return beginTransaction();
}

void Producer::disconnect() {
    for (Destination& destination : destinations_) destination.handle.reset();
    client_.reset();
}

void Producer::prepare(TopicId topic) {
    if (std::cmp_greater_equal(topic, destinations_.size())) destinations_.resize(topic + 1);
    auto& handle = destinations_[topic].handle;
    if (!handle) handle.reset(rd_kafka_topic_new(client_.get(), session_.topics()[topic].c_str(), nullptr));
}

void Producer::onDelivery(rd_kafka_t*, const rd_kafka_message_t* message, void*) {
    auto& progress = *static_cast<Progress*>(message->_private);
    Producer& producer = *progress.producer;
    if (message->err == 0) [[likely]] {
        progress.deliveredEnd = std::max(progress.deliveredEnd, message->offset + 1);
        ++producer.acknowledged_;
    } else if (!producer.failedSend_ || (producer.failedSend_->recoverable && !isRecoverable(message->err))) {
        producer.failedSend_ = sendFault(rd_kafka_topic_name(message->rkt), message->partition, message->err);
    }
}

int Producer::enqueue(TopicPartition to, const WireRecord& record) {
    prepare(to.topic);
    Destination& destination = destinations_[to.topic];
    if (std::cmp_greater_equal(to.partition, destination.partitions.size())) {
        destination.partitions.resize(to.partition + 1, {this});
    }
    Millis timestamp = record.timestamp;
    if (timestamp == 0) [[unlikely]] {
        // librdkafka would put the wall clock in its place, which closes every window.
        timestamp = 1;
        session_.note("epoch", "Timestamp 0 is written as 1: the Kafka client cannot send it.");
    }
    rd_kafka_headers_t* headers = unpackHeaders(record.headers);
    const int error =
        rd_kafka_producev(client_.get(), RD_KAFKA_VTYPE_RKT, destination.handle.get(), RD_KAFKA_VTYPE_PARTITION,
                          to.partition, RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY,
                          pointerTo(record.key), sizeOf(record.key), RD_KAFKA_VTYPE_VALUE, pointerTo(record.value),
                          sizeOf(record.value), RD_KAFKA_VTYPE_TIMESTAMP, timestamp, RD_KAFKA_VTYPE_OPAQUE,
                          &destination.partitions[to.partition], RD_KAFKA_VTYPE_HEADERS, headers, RD_KAFKA_VTYPE_END);
    if (error != 0 && headers != nullptr) rd_kafka_headers_destroy(headers);
    return error;
}

Outcome<void> Producer::send(TopicPartition to, const WireRecord& record) {
    if (const int error = enqueue(to, record)) [[unlikely]]
        return sendRefused(to, record, error);
    return {};
}

Outcome<void> Producer::sendRefused(TopicPartition to, const WireRecord& record, int error) {
    const Millis began = steadyNow();
    for (bool emptied = false; error == RD_KAFKA_RESP_ERR__QUEUE_FULL && !emptied; error = enqueue(to, record)) {
        emptied = nudge(client_.get());
        WEIR_TRY(poll());
        session_.flushNotes();
        WEIR_TRY(toOutcome(session_.mayWait(began, "send records")));
    }
    if (error == 0) return {};
    WEIR_TRY(poll());  // An earlier failure is the likelier cause.
    return std::unexpected(sendFault(session_.topics()[to.topic], to.partition, error));
}

Outcome<void> Producer::poll() {
    rd_kafka_poll(client_.get(), 0);
    if (failedSend_ && !failedSend_->recoverable) return std::unexpected(*failedSend_);
    std::array<char, 512> reason;
    if (const int fatal = rd_kafka_fatal_error(client_.get(), reason.data(), reason.size())) {
        return fault(isRecoverable(fatal), "The producer has failed: ", reason.data());
    }
    if (failedSend_) return std::unexpected(*failedSend_);
    return {};
}

Outcome<void> Producer::drain() {
    for (const Millis began = steadyNow(); !nudge(client_.get());) {
        WEIR_TRY(toOutcome(session_.mayWait(began, "send records")));
    }
    return {};
}

Outcome<void> Producer::flush() {
    WEIR_TRY(drain());
    return poll();
}

Outcome<void> Producer::transact(std::string_view what, absl::FunctionRef<rd_kafka_error_t*()> call) {
    for (const Millis began = steadyNow();;) {
        const Owned<rd_kafka_error_t> error(call());
        if (!error) return {};
        if (rd_kafka_error_is_retriable(error.get()) == 0) {
            WEIR_TRY(poll());
            return fault(isRecoverable(rd_kafka_error_code(error.get())), "Could not ", what, ": ",
                         rd_kafka_error_string(error.get()));
        }
        WEIR_TRY(toOutcome(session_.mayWait(began, what)));
    }
}

/// The broker hears of it, and starts its timeout, only with the first record.
Outcome<void> Producer::beginTransaction() {
    return transact("begin a transaction", [&] { return rd_kafka_begin_transaction(client_.get()); });
}

Outcome<void> Producer::commit(rd_kafka_t* member, const rd_kafka_topic_partition_list_t* offsets) {
    if (!transactionalId_.empty()) return commitTransaction(member, offsets);
    WEIR_TRY(flush());
    return commitOffsets(member, offsets);
}

Outcome<void> Producer::commitTransaction(rd_kafka_t* member, const rd_kafka_topic_partition_list_t* offsets) {
    const Owned<rd_kafka_consumer_group_metadata_t> group(rd_kafka_consumer_group_metadata(member));
    // The broker does not fence a commit that names no member.
    if (!group || rd_kafka_consumer_group_metadata_generation_id(group.get()) < 0 ||
        *rd_kafka_consumer_group_metadata_member_id(group.get()) == '\0' || rd_kafka_assignment_lost(member) != 0) {
        return fault(true, "Could not commit: this instance has lost its place in the group.");
    }
    WEIR_TRY(flush());
    WEIR_TRY(transact("commit", [&] {
        return rd_kafka_send_offsets_to_transaction(client_.get(), offsets, group.get(), kOffsetsTimeoutMs);
    }));
    WEIR_TRY(transact("commit", [&] { return rd_kafka_commit_transaction(client_.get(), kSliceMs); }));
    return beginTransaction();
}

Outcome<void> Producer::commitOffsets(rd_kafka_t* member, const rd_kafka_topic_partition_list_t* offsets) {
    for (const Millis began = steadyNow();; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        const Queue answers(rd_kafka_queue_new(member));
        int error = rd_kafka_commit_queue(member, offsets, answers.get(), nullptr, nullptr);
        for (ClientEvent answer; error == 0 && !answer;) {
            WEIR_TRY(toOutcome(session_.mayWait(began, "commit")));
            answer.reset(rd_kafka_queue_poll(answers.get(), kSliceMs));
            if (answer) error = firstError(answer.get(), rd_kafka_event_topic_partition_list(answer.get()));
        }
        if (error == 0) return {};
        // Giving up would repeat records, though a member keeps its partitions through a rebalance or an outage.
        const bool rebalancing =
            error == RD_KAFKA_RESP_ERR_REBALANCE_IN_PROGRESS || error == RD_KAFKA_RESP_ERR_ILLEGAL_GENERATION;
        const bool retry = isTransient(error) || (rebalancing && steadyNow() - began < kRebalancePatience);
        if (!retry) return fault(isRecoverable(error), "Could not commit: ", errorText(error));
    }
}

Outcome<void> Producer::abort() {
    bool usable = client_ && rd_kafka_fatal_error(client_.get(), nullptr, 0) == 0;
    if (usable && transactionalId_.empty()) {
        WEIR_TRY(drain());  // A record that landed after the restore would be missing from its store.
        usable = rd_kafka_fatal_error(client_.get(), nullptr, 0) == 0;
    } else if (usable) {
        usable = transact("abort", [&] { return rd_kafka_abort_transaction(client_.get(), kSliceMs); }) &&
                 beginTransaction();
    }
    if (!usable) {
        WEIR_TRY(toOutcome(session_.mayWait(steadyNow(), "abort")));
        disconnect();
        WEIR_TRY(connect());
    }
    rd_kafka_poll(client_.get(), 0);
    failedSend_.reset();
    for (Destination& destination : destinations_) {
        for (Progress& progress : destination.partitions) progress.deliveredEnd = progress.committedEnd;
    }
    return {};
}

void Producer::markCommitted() {
    for (Destination& destination : destinations_) {
        for (Progress& progress : destination.partitions) progress.committedEnd = progress.deliveredEnd;
    }
}

std::optional<std::int64_t> Producer::writtenEnd(TopicPartition partition) const {
    if (std::cmp_greater_equal(partition.topic, destinations_.size())) return std::nullopt;
    const auto& partitions = destinations_[partition.topic].partitions;
    if (std::cmp_greater_equal(partition.partition, partitions.size())) return std::nullopt;
    const std::int64_t end = partitions[partition.partition].committedEnd;
    return end < 0 ? std::nullopt : std::optional(end);
}

}  // namespace weir::kafka
