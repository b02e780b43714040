#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/value/record.h"

namespace weir {

struct TopicPartition {
    TopicId topic = kNoTopic;
    std::int32_t partition = 0;
    auto operator<=>(const TopicPartition&) const = default;
};

/// A record as Kafka holds it.
struct WireRecord {
    Bytes key;
    Bytes value;
    Headers headers;
    Millis timestamp = kNoTime;
    std::int64_t offset = -1;  ///< Unset on the way out.
    std::uint32_t tag = 0;     ///< An observer's mark, which only a simulated cluster keeps.
};

/// The next records of one partition, in offset order, each handed over once.
struct Fetched {
    std::span<const WireRecord> records;
    std::shared_ptr<const void> owner;  ///< Keeps the records valid and unchanged.
    /// Where reading continues. It passes transaction markers, aborted records and compacted gaps.
    std::int64_t nextOffset = 0;
    /// Only with no records: the partition is known to have nothing more for now. False while its lag is unknown.
    bool caughtUp = false;
};

/// Records on their way out, in the order written. It owns their bytes, and reuses its memory after clear().
class Outbox {
public:
    struct Item {
        TopicPartition to;
        WireRecord record;
    };

    void add(TopicPartition to, const WireRecord& record) {
        slots_.push_back({to, record.timestamp, bytes_.size(), store(record.key), store(record.value),
                          store(record.headers), record.tag});
    }
    /// Valid until the next change. An empty key or value never has a null pointer.
    [[nodiscard]] Item operator[](std::size_t index) const {
        const Slot& slot = slots_[index];
        const char* next = bytes_.data() + slot.start;
        const auto take = [&](std::int64_t size) -> Bytes {
            if (size < 0) return std::nullopt;
            next += size;
            return std::string_view(next - size, next);
        };
        return {slot.to,
                {take(slot.keySize), take(slot.valueSize), *take(slot.headersSize), slot.timestamp, -1, slot.tag}};
    }
    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] bool empty() const { return slots_.empty(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_.size() + slots_.size() * sizeof(Slot); }
    void clear() {
        slots_.clear();
        bytes_.clear();
    }

private:
    struct Slot {
        TopicPartition to;
        Millis timestamp;
        std::size_t start;
        std::int32_t keySize, valueSize, headersSize;
        std::uint32_t tag;
    };

    std::int32_t store(Bytes bytes) {
        if (!bytes) return -1;
        bytes_.append(*bytes);
        return static_cast<std::int32_t>(bytes->size());
    }

    std::vector<Slot> slots_;
    std::string bytes_;
};

}  // namespace weir
