#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weir {

enum class Partitioner : std::uint8_t { Murmur2, Crc32, Fnv1a, HashCodeAbs, HashCodeMask };
inline constexpr std::array<std::string_view, 5> kPartitionerNames{"murmur2", "crc32", "fnv1a", "hashcode-abs",
                                                                   "hashcode-mask"};

/// The partition for a key that is not null.
std::int32_t partitionFor(Partitioner partitioner, std::string_view key, std::int32_t partitions);

std::int32_t murmur2(std::string_view bytes);

}  // namespace weir
