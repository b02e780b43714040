#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <array>

#include "core/expr/functions/function.h"
#include "core/expr/nanos.h"

namespace weir::cel {
namespace {

/// No timestamp, duration or zone name is longer.
constexpr std::size_t kLongestText = 100;

Nanos nanosOf(absl::Duration duration) {
    absl::Duration fraction;
    const std::int64_t seconds = absl::IDivDuration(duration, absl::Seconds(1), &fraction);
    return Nanos{seconds} * kNanosPerSecond + absl::ToInt64Nanoseconds(fraction);
}

Value toTimestamp(const Call& call) {
    if (call[0].is(Kind::Timestamp)) return call[0];
    if (call[0].is(Kind::Int)) return makeTimestamp(call.run, call.at, Nanos{call[0].asInt()} * kNanosPerSecond);
    call.run.spend(100);
    absl::Time time;
    const auto hasForm = [&](std::string_view form) { return absl::ParseTime(form, call.text(0), &time, nullptr); };
    if (call.text(0).size() > kLongestText || !(hasForm(absl::RFC3339_full) || hasForm("%Y-%m-%d%ET%H:%M%Ez")))
        return call.fail(describeValue(call[0]),
                         " is not a timestamp; write it with a zone, as in 2024-01-31T12:00:00Z");
    return makeTimestamp(call.run, call.at, nanosOf(time - absl::UnixEpoch()));
}

Value toDuration(const Call& call) {
    if (call[0].is(Kind::Duration)) return call[0];
    absl::Duration duration;
    if (call.text(0).size() > kLongestText || !absl::ParseDuration(call.text(0), &duration))
        return call.fail(describeValue(call[0]),
                         " is not a duration; use the units h, m, s, ms, us and ns, as in 1h30m");
    return makeDuration(call.run, call.at, nanosOf(duration));
}

/// `Z`, `+05:30`, `-0800`, `+1` or `02:00`.
std::optional<absl::TimeZone> fixedZone(std::string_view text) {
    if (text == "Z") return absl::UTCTimeZone();
    const int sign = absl::ConsumePrefix(&text, "-") ? -1 : 1;
    if (sign > 0) absl::ConsumePrefix(&text, "+");
    const std::string_view hoursText = text.substr(0, std::min<std::size_t>(text.find(':'), 2));
    const std::string_view minutesText = absl::StripPrefix(text.substr(hoursText.size()), ":");
    unsigned hours = 0, minutes = 0;
    if (!absl::SimpleAtoi(hoursText, &hours) || hours > 18) return std::nullopt;
    if (text != hoursText && (minutesText.size() != 2 || !absl::SimpleAtoi(minutesText, &minutes) || minutes > 59))
        return std::nullopt;
    return absl::FixedTimeZone(sign * static_cast<int>(hours * 60 + minutes) * 60);
}

Result<absl::TimeZone> findZone(std::string_view name) {
    if (const auto fixed = fixedZone(name)) return *fixed;
    // The library would also take a path, or `localtime`, with which a result depends on the machine.
    const auto isPart = [](char c) { return absl::ascii_isalnum(c) || std::string_view("/_+-").contains(c); };
    const bool isName = !name.empty() && name.size() <= kLongestText && absl::ascii_isupper(name.front()) &&
                        std::ranges::all_of(name, isPart);
    if (absl::TimeZone zone; isName && absl::LoadTimeZone(name, &zone)) return zone;
    return fail("unknown time zone ", describeValue(Value::ofString(name)),
                "; give an offset such as +02:00, or a name such as Europe/Paris from the system's tzdata");
}

Result<Prepared> prepareZone(std::string_view name) {
    WEIR_ASSIGN(const absl::TimeZone zone, findZone(name));
    return Prepared{std::make_shared<const absl::TimeZone>(zone)};
}

Result<absl::TimeZone> zoneOf(const Call& call) {
    if (call.prepared != nullptr) return *static_cast<const absl::TimeZone*>(call.prepared);
    if (call.arguments.size() == 1) return absl::UTCTimeZone();
    Result<absl::TimeZone> zone = findZone(call.text(1));
    call.run.spend(zone ? 50 : 5000);
    return zone;
}

enum class Part : std::uint8_t { Year, Month, Date, DayOfMonth, DayOfYear, DayOfWeek, Hour, Minute, Second, Milli };

template <Part part>
Value timestampPart(const Call& call) {
    const Result<absl::TimeZone> zone = zoneOf(call);
    if (!zone) return call.fail(zone.error().message);
    const absl::CivilSecond civil = absl::ToCivilSecond(absl::FromUnixSeconds(call[0].asSeconds().seconds), *zone);
    switch (part) {
        case Part::Year: return Value::ofInt(civil.year());
        case Part::Month: return Value::ofInt(civil.month() - 1);
        case Part::Date: return Value::ofInt(civil.day());
        case Part::DayOfMonth: return Value::ofInt(civil.day() - 1);
        case Part::DayOfYear: return Value::ofInt(absl::GetYearDay(civil) - 1);
        case Part::DayOfWeek: return Value::ofInt((static_cast<int>(absl::GetWeekday(civil)) + 1) % 7);
        case Part::Hour: return Value::ofInt(civil.hour());
        case Part::Minute: return Value::ofInt(civil.minute());
        case Part::Second: return Value::ofInt(civil.second());
        default: return Value::ofInt(call[0].asSeconds().nanos / kNanosPerMilli);
    }
}

/// Rounded toward zero.
std::int64_t wholeUnits(const Call& call, std::int64_t nanosPerUnit) {
    return static_cast<std::int64_t>(toNanos(call[0])) / nanosPerUnit;
}

template <std::int64_t secondsPerUnit>
Value durationIn(const Call& call) {
    return Value::ofInt(wholeUnits(call, secondsPerUnit * kNanosPerSecond));
}

constexpr std::size_t kPartSteps = 15;

constexpr auto kDefinitions = std::to_array<Definition>({
    {"timestamp(string|int|timestamp)", toTimestamp, 10},
    {"duration(string|duration)", toDuration, 40},
    {"millis(timestamp)", [](const Call& call) { return Value::ofInt(toMillis(call[0])); }},
    {"millis(duration)", [](const Call& call) { return Value::ofInt(wholeUnits(call, kNanosPerMilli)); }},
    {"<timestamp>.getFullYear(string?)", timestampPart<Part::Year>, kPartSteps, prepareZone},
    {"<timestamp>.getMonth(string?)", timestampPart<Part::Month>, kPartSteps, prepareZone},
    {"<timestamp>.getDate(string?)", timestampPart<Part::Date>, kPartSteps, prepareZone},
    {"<timestamp>.getDayOfMonth(string?)", timestampPart<Part::DayOfMonth>, kPartSteps, prepareZone},
    {"<timestamp>.getDayOfYear(string?)", timestampPart<Part::DayOfYear>, kPartSteps, prepareZone},
    {"<timestamp>.getDayOfWeek(string?)", timestampPart<Part::DayOfWeek>, kPartSteps, prepareZone},
    {"<timestamp>.getHours(string?)", timestampPart<Part::Hour>, kPartSteps, prepareZone},
    {"<timestamp>.getMinutes(string?)", timestampPart<Part::Minute>, kPartSteps, prepareZone},
    {"<timestamp>.getSeconds(string?)", timestampPart<Part::Second>, kPartSteps, prepareZone},
    {"<timestamp>.getMilliseconds(string?)", timestampPart<Part::Milli>, kPartSteps, prepareZone},
    {"<duration>.getHours()", durationIn<3600>},
    {"<duration>.getMinutes()", durationIn<60>},
    {"<duration>.getSeconds()", durationIn<1>},
    {"<duration>.getMilliseconds()",
     [](const Call& call) { return Value::ofInt(wholeUnits(call, kNanosPerMilli) % 1000); }},
});

}  // namespace

std::span<const Definition> timeFunctions() { return kDefinitions; }

}  // namespace weir::cel
