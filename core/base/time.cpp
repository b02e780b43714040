#include "core/base/time.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"

namespace weir {
namespace {

struct Unit {
    Millis length;
    std::array<std::string_view, 3> names;
};

constexpr std::array<Unit, 5> kUnits{{{kDay, {"d", "day", "day"}},
                                      {3'600'000, {"h", "hr", "hour"}},
                                      {60'000, {"m", "min", "minute"}},
                                      {1000, {"s", "sec", "second"}},
                                      {1, {"ms", "milli", "millisecond"}}}};

}  // namespace

Result<Millis> parseDuration(std::string_view text) {
    const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
    const std::string_view digits = std::string_view(lower).substr(0, lower.find_first_not_of("0123456789."));
    std::string_view name = absl::StripAsciiWhitespace(std::string_view(lower).substr(digits.size()));
    if (name.empty()) name = "ms";
    if (name.size() > 2 && name.ends_with('s')) name.remove_suffix(1);
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const Unit& u) { return std::ranges::contains(u.names, name); });
    double number = 0;
    if (unit == kUnits.end() || !absl::SimpleAtod(digits, &number)) {
        return fail("'", abbreviate(text),
                    "' is not a duration. Write milliseconds, or text such as 250ms, 30s, 5m, 2h or 7d.");
    }
    const double millis = number * static_cast<double>(unit->length);
    if (millis > static_cast<double>(kLongestDuration)) {
        return fail("'", abbreviate(text), "' is longer than the limit of 1,000 years. Shorten it.");
    }
    if (std::abs(millis - std::round(millis)) > 1e-3) {
        return fail("'", abbreviate(text), "' is not a whole number of milliseconds. Round it.");
    }
    return std::llround(millis);
}

std::string formatDuration(Millis duration) {
    if (duration == 0) return "0s";
    const Unit& unit = *std::ranges::find_if(kUnits, [&](const Unit& u) { return duration % u.length == 0; });
    return absl::StrCat(duration / unit.length, unit.names[0]);
}

Result<Millis> parseTime(std::string_view text) {
    if (Millis millis = 0; absl::SimpleAtoi(text, &millis)) return millis;
    std::string iso = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(text));
    constexpr std::size_t kDateLength = 10;
    if (iso.size() > kDateLength && iso[kDateLength] == ' ') iso[kDateLength] = 'T';
    if (iso.size() >= kDateLength && iso[4] == '/' && iso[7] == '/') iso[4] = iso[7] = '-';
    std::ranges::replace(iso, ',', '.');
    // A year of four digits comes first, so 01-02-03 and 01/02/2024 are refused and not guessed at.
    if (iso.find_first_not_of("0123456789") == 4) {
        for (const char* clock : {"T%H:%M:%E*S", "T%H:%M", ""}) {
            for (const char* zone : {" %Ez", " UTC", ""}) {
                absl::Time time;
                if (absl::ParseTime(absl::StrCat("%Y-%m-%d", clock, zone), iso, &time, nullptr)) {
                    return absl::ToUnixMillis(time);
                }
            }
        }
    }
    return fail("'", abbreviate(text),
                "' is not a time. Write milliseconds since 1970, or ISO 8601 such as 2024-01-31T09:30:00Z.");
}

std::string formatTime(Millis time) {
    return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(time), absl::UTCTimeZone());
}

}  // namespace weir
