#include "core/value/partitioner.h"

#include <unicode/unistr.h>
#include <zlib.h>

#include <cstdlib>

namespace weir {
namespace {

std::uint32_t byteAt(std::string_view bytes, std::size_t at) { return static_cast<unsigned char>(bytes[at]); }

std::int32_t fnv1a(std::string_view bytes) {
    std::uint32_t hash = 0x811c9dc5;
    for (std::size_t at = 0; at < bytes.size(); ++at) hash = (hash ^ byteAt(bytes, at)) * 0x01000193;
    return static_cast<std::int32_t>(hash);
}

/// String.hashCode, which runs over UTF-16 units.
std::int32_t javaHashCode(std::string_view utf8) {
    const auto text = icu::UnicodeString::fromUTF8(utf8);
    std::uint32_t hash = 0;
    for (std::int32_t at = 0; at < text.length(); ++at) hash = hash * 31 + text[at];
    return static_cast<std::int32_t>(hash);
}

}  // namespace

std::int32_t murmur2(std::string_view bytes) {
    constexpr std::uint32_t kSeed = 0x9747b28c, kMultiplier = 0x5bd1e995;
    std::uint32_t hash = kSeed ^ static_cast<std::uint32_t>(bytes.size());
    for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
        std::uint32_t block =
            byteAt(bytes, 0) | byteAt(bytes, 1) << 8 | byteAt(bytes, 2) << 16 | byteAt(bytes, 3) << 24;
        block *= kMultiplier;
        hash = (hash * kMultiplier) ^ ((block ^ (block >> 24)) * kMultiplier);
    }
    for (std::size_t at = 0; at < bytes.size(); ++at) hash ^= byteAt(bytes, at) << (8 * at);
    if (!bytes.empty()) hash *= kMultiplier;
    hash = (hash ^ (hash >> 13)) * kMultiplier;
    return static_cast<std::int32_t>(hash ^ (hash >> 15));
}

std::int32_t partitionFor(Partitioner partitioner, std::string_view key, std::int32_t partitions) {
    constexpr std::int32_t kNoSign = 0x7fffffff;
    if (partitions == 1) return 0;
    switch (partitioner) {
        case Partitioner::Crc32:
            return static_cast<std::int32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(key.data()), key.size()) %
                                             static_cast<uLong>(partitions));
        case Partitioner::Fnv1a: return std::abs(fnv1a(key) % partitions);
        case Partitioner::HashCodeAbs: return std::abs(javaHashCode(key) % partitions);
        case Partitioner::HashCodeMask: return (javaHashCode(key) & kNoSign) % partitions;
        case Partitioner::Murmur2: break;
    }
    return (murmur2(key) & kNoSign) % partitions;
}

}  // namespace weir
