#include "core/kafka/partition_reader.h"

#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <array>
#include <forward_list>

namespace weir::kafka {
namespace {

constexpr std::size_t kBatchRecords = 500;

constexpr ssize_t kLookAhead = 8;

/// Another thread wrote the record, so its bytes are not in this core's cache. Its headers follow its value.
void prefetch(const rd_kafka_message_t& message) {
    constexpr std::size_t kLine = 64, kMostBytes = 512;
    const char* value = static_cast<const char*>(message.payload);
    for (std::size_t at = 0; value != nullptr && at < std::min(message.len, kMostBytes); at += kLine)
        __builtin_prefetch(value + at);
    if (value != nullptr) __builtin_prefetch(value + message.len);
}

Bytes bytesAt(const void* data, std::size_t size) {
    return data == nullptr ? Bytes() : std::string_view(static_cast<const char*>(data), size);
}

std::string packHeaders(const rd_kafka_headers_t* headers) {
    std::string packed;
    const char* name = nullptr;
    const void* value = nullptr;
    std::size_t size = 0;
    for (std::size_t i = 0; rd_kafka_header_get_all(headers, i, &name, &value, &size) == 0; ++i) {
        appendHeader(packed, name, bytesAt(value, size));
    }
    return packed;
}

}  // namespace

void ReadableSet::add(TopicPartition partition) {
    {
        const std::scoped_lock lock(mutex_);
        partitions_.push_back(partition);
    }
    wakeup_.signal();
}

void ReadableSet::drainInto(std::vector<TopicPartition>& out) {
    const std::scoped_lock lock(mutex_);
    out.insert(out.end(), partitions_.begin(), partitions_.end());
    partitions_.clear();
}

struct PartitionReader::Batch {
    Batch(std::shared_ptr<rd_kafka_t> source, std::span<rd_kafka_message_t*> taken)
        : client(std::move(source)), messages(taken.begin(), taken.end()) {
        records.reserve(taken.size());
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch() { std::ranges::for_each(messages, rd_kafka_message_destroy); }

    std::shared_ptr<rd_kafka_t> client;
    std::vector<rd_kafka_message_t*> messages;
    std::vector<WireRecord> records;
    std::forward_list<std::string> headers;
};

PartitionReader::PartitionReader(Session& session, std::shared_ptr<rd_kafka_t> client, ReadableSet& readable,
                                 const Position& start)
    : session_(session),
      client_(std::move(client)),
      readable_(readable),
      partition_(start.partition),
      queue_(rd_kafka_queue_get_partition(client_.get(), session.topics()[partition_.topic].c_str(),
                                          partition_.partition)) {
    rd_kafka_queue_forward(queue_.get(), nullptr);
    // Called whenever the queue stops being empty.
    const auto onNews = [](rd_kafka_t*, void* self) {
        const auto& reader = *static_cast<PartitionReader*>(self);
        reader.readable_.add(reader.partition_);
    };
    rd_kafka_queue_cb_event_enable(queue_.get(), onNews, this);
    restartAt(start.offset);
}

PartitionReader::~PartitionReader() { rd_kafka_queue_cb_event_enable(queue_.get(), nullptr, nullptr); }

void PartitionReader::restartAt(std::int64_t offset) {
    next_ = offset;
    reportedEnd_ = -1;
    heardFromBroker_ = false;
    readable_.add(partition_);  // Leftovers in the queue would keep it from reporting.
}

Outcome<Fetched> PartitionReader::fetch() {
    std::array<rd_kafka_message_t*, kBatchRecords> messages;
    for (;;) {
        const ssize_t count = rd_kafka_consume_batch_queue(queue_.get(), 0, messages.data(), messages.size());
        if (count <= 0) return Fetched{.nextOffset = next_, .caughtUp = caughtUp()};
        const auto batch = std::make_shared<Batch>(client_, std::span(messages.data(), count));
        for (ssize_t i = 0; i < count; ++i) {
            if (i + kLookAhead < count) prefetch(*messages[i + kLookAhead]);
            WEIR_TRY(take(*messages[i], *batch));
        }
        if (!batch->records.empty()) return Fetched{.records = batch->records, .owner = batch, .nextOffset = next_};
    }
}

Outcome<void> PartitionReader::take(rd_kafka_message_t& message, Batch& batch) {
    if (message.err != 0) [[unlikely]]
        return takeError(message);
    if (message.offset < next_) return {};  // A rebalance can make librdkafka repeat records.
    next_ = message.offset + 1;
    heardFromBroker_ = true;
    Headers packed;
    rd_kafka_headers_t* headers = nullptr;
    if (rd_kafka_message_headers(&message, &headers) == 0) packed = batch.headers.emplace_front(packHeaders(headers));
    batch.records.push_back({bytesAt(message.key, message.key_len), bytesAt(message.payload, message.len), packed,
                             rd_kafka_message_timestamp(&message, nullptr), message.offset});
    return {};
}

Outcome<void> PartitionReader::takeError(const rd_kafka_message_t& message) {
    if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        // This is what passes trailing transaction markers, aborted records and compacted gaps.
        reportedEnd_ = message.offset;
        next_ = std::max(next_, reportedEnd_);
        return {};
    }
    const std::string place = session_.topics().describe(partition_);
    if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
        return fault(false, "Offset ", next_, " of ", place,
                     " is no longer in the log: its records were deleted "
                     "before they were read, or the topic was made anew.");
    }
    std::string problem = absl::StrCat("Cannot read ", place, ": ", rd_kafka_message_errstr(&message));
    if (!isTransient(message.err)) return fault(false, problem);
    session_.note("fetch", std::move(problem));
    return {};
}

bool PartitionReader::caughtUp() const {
    if (reportedEnd_ == next_) return true;
    // The end is reported one fetch late. The last fetch's high watermark often tells sooner.
    std::int64_t low = 0;
    std::int64_t high = -1;
    const char* topic = session_.topics()[partition_.topic].c_str();
    return heardFromBroker_ &&
           rd_kafka_get_watermark_offsets(client_.get(), topic, partition_.partition, &low, &high) == 0 &&
           high == next_;
}

}  // namespace weir::kafka
