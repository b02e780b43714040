#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "core/base/result.h"

namespace weir {

/// A Kafka timestamp (since the epoch) or a length of time.
using Millis = std::int64_t;

inline constexpr Millis kNoTime = -1;
inline constexpr Millis kNever = std::numeric_limits<Millis>::max();
inline constexpr Millis kDay = 86'400'000;
/// Bounds on what is accepted, so that a timestamp plus a few durations never overflows.
inline constexpr Millis kLongestDuration = 365'000 * kDay;
inline constexpr Millis kLatestTime = kNever - 16 * kLongestDuration;

/// Reads `250`, `250ms`, `30s`, `1.5m`, `2 hours` or `7d`.
Result<Millis> parseDuration(std::string_view text);
/// The shortest exact form that parseDuration reads.
std::string formatDuration(Millis duration);

/// Reads milliseconds or ISO 8601. A time without a zone is UTC.
Result<Millis> parseTime(std::string_view text);
/// ISO 8601 in UTC, with milliseconds.
std::string formatTime(Millis time);

/// The first of `origin + n * period` that is later than `time`, which must not be before `origin`.
inline Millis gridPointAfter(Millis time, Millis origin, Millis period) {
    return origin + ((time - origin) / period + 1) * period;
}

}  // namespace weir
