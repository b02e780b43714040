#pragma once

#include <cstdint>
#include <limits>

#include "core/expr/evaluation.h"

namespace weir::cel {

/// A timestamp or duration, wide enough for sums that then prove to be out of range.
__extension__ using Nanos = __int128;

inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr std::int64_t kNanosPerMilli = 1'000'000;

inline Nanos toNanos(Value time) { return Nanos{time.asSeconds().seconds} * kNanosPerSecond + time.asSeconds().nanos; }

inline Seconds toSeconds(Nanos nanos) {
    const Nanos fraction = (nanos % kNanosPerSecond + kNanosPerSecond) % kNanosPerSecond;
    return {static_cast<std::int64_t>((nanos - fraction) / kNanosPerSecond), static_cast<std::uint32_t>(fraction)};
}

/// Rounded down.
inline std::int64_t toMillis(Value time) {
    return time.asSeconds().seconds * 1000 + time.asSeconds().nanos / kNanosPerMilli;
}

inline Value makeTimestamp(Evaluation& run, Position at, Nanos nanos) {
    constexpr Nanos kYear1 = -62'135'596'800, kYear10000 = 253'402'300'800;
    if (nanos < kYear1 * kNanosPerSecond || nanos >= kYear10000 * kNanosPerSecond) {
        return run.fail(at,
                        "the timestamp is outside the years 1 to 9999; timestamp(n) takes seconds, so for "
                        "milliseconds write timestamp(ts / 1000)");
    }
    return Value::ofTimestamp(toSeconds(nanos));
}

inline Value makeDuration(Evaluation& run, Position at, Nanos nanos) {
    if (nanos < std::numeric_limits<std::int64_t>::min() || nanos > std::numeric_limits<std::int64_t>::max())
        return run.fail(at, "the duration is longer than the limit of 292 years; compute with millis() instead");
    return Value::ofDuration(toSeconds(nanos));
}

}  // namespace weir::cel
