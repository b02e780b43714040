#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/value/arena.h"

// The messages of a foreign-key join, in Kafka Streams' bytes. Decoding throws RecordError.
namespace weir {

/// The 128-bit Murmur3 hash by which a response is matched to the left value that asked for it. Null for null.
Bytes fingerprint(Bytes value, Arena& arena);

/// From a left row to the partition of its foreign key.
struct Subscription {
    enum class Instruction : std::uint8_t { Leave, LeaveAndAnswer, AlwaysAnswer, AnswerIfPresent };

    Instruction instruction;
    Bytes fingerprint;
    std::string_view primaryKey;
    std::int32_t primaryPartition;

    [[nodiscard]] std::string_view encode(Arena& arena) const;
    static Subscription decode(std::string_view bytes);
};

/// From a right row back to a left row.
struct SubscriptionResponse {
    Bytes fingerprint;
    Bytes rightValue;
    bool onlyRetracts = false;  ///< The answer that Kafka Streams leaves out: it counts only if a result stands.

    [[nodiscard]] std::string_view encode(Arena& arena) const;
    static SubscriptionResponse decode(std::string_view bytes);
};

}  // namespace weir
