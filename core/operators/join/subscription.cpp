#include "core/operators/join/subscription.h"

#include <algorithm>

#include "core/value/pack.h"
#include "core/value/record.h"

namespace weir {
namespace {

constexpr std::size_t kFingerprintSize = 16;
constexpr std::uint8_t kNoFingerprint = 0x80;
/// Weir's own flag. Kafka Streams cannot tell an empty right value from none.
constexpr std::uint8_t kEmptyValue = 0x40;
/// Also its own.
constexpr std::uint8_t kOnlyRetracts = 0x20;

[[noreturn]] void refuseMessage() {
    throw RecordError(
        "its internal topic holds something other than a foreign-key join's messages. Give the node a new id.");
}

std::uint64_t littleEndianWord(std::string_view bytes, std::size_t at) {
    std::array<char, sizeof(std::uint64_t)> word{};
    if (at < bytes.size()) bytes.copy(word.data(), word.size(), at);
    return std::byteswap(readBigEndian<std::uint64_t>({word.data(), word.size()}));
}

std::uint64_t avalanche(std::uint64_t hash) {
    hash = (hash ^ hash >> 33) * 0xff51afd7ed558ccd;
    hash = (hash ^ hash >> 33) * 0xc4ceb9fe1a85ec53;
    return hash ^ hash >> 33;
}

}  // namespace

Bytes fingerprint(Bytes value, Arena& arena) {
    constexpr std::uint64_t kSeed = 104729, kFirst = 0x87c37b91114253d5, kSecond = 0x4cf5ad432745937f;
    if (!value) return std::nullopt;
    std::uint64_t low = kSeed, high = kSeed;
    for (std::size_t at = 0; at < value->size(); at += kFingerprintSize) {
        const bool wholeBlock = at + kFingerprintSize <= value->size();
        low ^= std::rotl(littleEndianWord(*value, at) * kFirst, 31) * kSecond;
        if (wholeBlock) low = (std::rotl(low, 27) + high) * 5 + 0x52dce729;
        high ^= std::rotl(littleEndianWord(*value, at + 8) * kSecond, 33) * kFirst;
        if (wholeBlock) high = (std::rotl(high, 31) + low) * 5 + 0x38495ab5;
    }
    low ^= value->size();
    high ^= value->size();
    low += high;
    high = avalanche(high + low);
    low = avalanche(low) + high;
    return pack(arena, low, high + low);
}

std::string_view Subscription::encode(Arena& arena) const {
    constexpr std::uint8_t kVersion = 1;
    return pack(arena, static_cast<std::uint8_t>(kVersion | (fingerprint ? 0 : kNoFingerprint)),
                std::to_underlying(instruction), fingerprint.value_or(""), primaryKey, primaryPartition);
}

Subscription Subscription::decode(std::string_view bytes) {
    ByteReader reader(bytes);
    const auto version = reader.number<std::uint8_t>();
    const Subscription read{static_cast<Instruction>(reader.number<std::uint8_t>()),
                            (version & kNoFingerprint) != 0 ? Bytes() : reader.take(kFingerprintSize),
                            reader.take(reader.rest().size() - sizeof(std::int32_t)), reader.number<std::int32_t>()};
    if (!reader.ok()) refuseMessage();
    return read;
}

std::string_view SubscriptionResponse::encode(Arena& arena) const {
    const auto flags = static_cast<std::uint8_t>((fingerprint ? 0 : kNoFingerprint) |
                                                 (rightValue && rightValue->empty() ? kEmptyValue : 0) |
                                                 (onlyRetracts ? kOnlyRetracts : 0));
    return pack(arena, flags, fingerprint.value_or(""), rightValue.value_or(""));
}

SubscriptionResponse SubscriptionResponse::decode(std::string_view bytes) {
    ByteReader reader(bytes);
    const auto flags = reader.number<std::uint8_t>();
    const Bytes hash = (flags & kNoFingerprint) != 0 ? Bytes() : reader.take(kFingerprintSize);
    if (!reader.ok()) refuseMessage();
    return {hash, reader.rest().empty() && (flags & kEmptyValue) == 0 ? Bytes() : reader.rest(),
            (flags & kOnlyRetracts) != 0};
}

}  // namespace weir
