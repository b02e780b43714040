// Conversions between kinds, encoders and optionals.
#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>
#include <absl/strings/escaping.h>

#include <array>
#include <charconv>
#include <cmath>

#include "core/expr/functions/function.h"
#include "core/value/json.h"

namespace weir::cel {
namespace {

constexpr double kTwoTo63 = 9223372036854775808.0;

Value itself(const Call& call) { return call[0]; }

Value outOfRange(const Call& call, std::string_view kind) {
    return call.fail(describeValue(call[0]), " is outside the range of ", kind, "; test it first, or keep it a double");
}

/// The number's text without a plus sign, which from_chars does not take.
std::string_view numberText(const Call& call) {
    const std::string_view text = call.text(0);
    call.run.spend(text.size());
    return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

template <class Integer>
Value parseInteger(const Call& call, Value (*make)(Integer), std::string_view kind) {
    const std::string_view text = numberText(call);
    Integer number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::result_out_of_range) return outOfRange(call, kind);
    if (error == std::errc() && end == text.data() + text.size()) return make(number);
    return call.fail(describeValue(call[0]), " is not ", kind, "; for a fraction use double(), and for blanks trim()");
}

Value toInt(const Call& call) {
    const Value value = call[0];
    if (value.is(Kind::String)) return parseInteger(call, Value::ofInt, "an int");
    if (value.is(Kind::Timestamp)) return Value::ofInt(value.asSeconds().seconds);
    if (value.is(Kind::Double)) {
        const bool fits = std::abs(value.asDouble()) < kTwoTo63;
        return fits ? Value::ofInt(static_cast<std::int64_t>(value.asDouble())) : outOfRange(call, "an int");
    }
    return value.is(Kind::Int) || value.asInt() >= 0 ? Value::ofInt(value.asInt()) : outOfRange(call, "an int");
}

Value toUint(const Call& call) {
    const Value value = call[0];
    if (value.is(Kind::String)) return parseInteger(call, Value::ofUint, "a uint");
    if (value.is(Kind::Double)) {
        const bool fits = value.asDouble() >= 0 && value.asDouble() < 2 * kTwoTo63;
        return fits ? Value::ofUint(static_cast<std::uint64_t>(value.asDouble())) : outOfRange(call, "a uint");
    }
    return value.is(Kind::Uint) || value.asInt() >= 0 ? Value::ofUint(value.asUint()) : outOfRange(call, "a uint");
}

Value toDouble(const Call& call) {
    if (call[0].isNumber()) return Value::ofDouble(call[0].toDouble());
    const std::string_view text = absl::StripAsciiWhitespace(numberText(call));
    double number = 0;
    const auto [end, error] = absl::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::invalid_argument || end != text.data() + text.size())
        return call.fail(describeValue(call[0]), " is not a number such as 12.5 or 1e-3; test it with matches()");
    if (error == std::errc::result_out_of_range && std::abs(number) > 1) number = std::copysign(HUGE_VAL, number);
    return Value::ofDouble(number);
}

Value toBool(const Call& call) {
    if (call[0].is(Kind::Bool)) return call[0];
    using Spellings = std::array<std::string_view, 5>;
    if (std::ranges::contains(Spellings{"true", "True", "TRUE", "t", "1"}, call.text(0))) return Value::ofBool(true);
    if (std::ranges::contains(Spellings{"false", "False", "FALSE", "f", "0"}, call.text(0)))
        return Value::ofBool(false);
    return call.fail(describeValue(call[0]), " is not a bool; compare it instead, as in x == 'yes'");
}

Value toString(const Call& call) {
    if (call[0].is(Kind::String)) return call[0];
    if (!call[0].is(Kind::Bytes)) return copyText(call.run, scalarText(call.run, call[0]));
    if (isUtf8(call.scanned(0))) return Value::ofString(call.text(0));
    return call.fail("the bytes are not UTF-8 text; use base64.encode()");
}

Value typeOf(const Call& call) {
    switch (call[0].kind()) {
        case Kind::Null: return Value::ofType("null_type");
        case Kind::Optional: return Value::ofType("optional_type");
        case Kind::Timestamp: return Value::ofType("google.protobuf.Timestamp");
        case Kind::Duration: return Value::ofType("google.protobuf.Duration");
        default: return Value::ofType(kindName(call[0].kind()));
    }
}

Value encodeBase64(const Call& call) {
    if (!call.run.reserve(call.text(0).size() / 3 * 4, call.text(0).size())) return {};
    return copyText(call.run, absl::Base64Escape(call.text(0)));
}

Value decodeBase64(const Call& call) {
    if (!call.run.reserve(call.text(0).size(), call.text(0).size())) return {};
    std::string& bytes = scratchText();
    if (!absl::Base64Unescape(call.text(0), &bytes))
        return call.fail(describeValue(call[0]), " is not base64, which has only letters, digits, + and /");
    return Value::ofBytes(copyText(call.run, bytes).asText());
}

Value parseJsonText(const Call& call) {
    // At worst, two bytes of text make a Value, and three an empty map.
    constexpr std::size_t kMostBytesPerByte = 16;
    if (!call.run.reserve(call.text(0).size() * kMostBytesPerByte)) return {};
    const Result<Value> parsed = parseJson(call.text(0), call.run.arena);
    return parsed ? *parsed
                  : call.fail("json.parse() was given ", describeValue(call[0]), ": ", parsed.error().message);
}

Value encodeJson(const Call& call) {
    if (!weigh(call.run, call[0])) return {};
    std::string& text = scratchText();
    const Status status = appendJson(text, call[0]);
    call.run.spend(2 * text.size());
    return status ? copyText(call.run, text) : call.fail(status.error().message);
}

bool isZero(Value value) {
    switch (value.kind()) {
        case Kind::Double: return value.asDouble() == 0;
        case Kind::String:
        case Kind::Bytes:
        case Kind::Type: return value.asText().empty();
        case Kind::List: return value.asList().empty();
        case Kind::Map: return value.asMap().empty();
        case Kind::Timestamp:
        case Kind::Duration: return value.asSeconds() == Seconds();
        default: return value.asUint() == 0;
    }
}

Value optionalUnlessZero(const Call& call) {
    return isZero(call[0]) ? Value::ofOptional(nullptr) : optionalOf(call.run, call[0]);
}

Value content(const Call& call) {
    if (call[0].asOptional() != nullptr) return *call[0].asOptional();
    return call.fail("the optional is empty; use orValue(…), or test hasValue() first");
}

Value unwrap(const Call& call) {
    Buffer<Value> present(call.run, call[0].asList().size());
    for (const Value item : call[0].asList()) {
        if (!item.is(Kind::Optional))
            return call.fail("expected a list of optionals, but it holds ", describeKind(item));
        if (item.asOptional() != nullptr) present.push(*item.asOptional());
    }
    return present.finish();
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"int(number|string|timestamp)", toInt},
    {"uint(number|string)", toUint},
    {"double(number|string)", toDouble},
    {"bool(bool|string)", toBool},
    {"string(string|number|bool|bytes|timestamp|duration)", toString},
    {"bytes(string|bytes)", [](const Call& call) { return Value::ofBytes(call.text(0)); }},
    {"dyn(any)", itself},
    {"type(any)", typeOf},
    {"base64.encode(bytes)", encodeBase64, 20},
    {"base64.decode(string)", decodeBase64, 20},
    {"json.parse(string|bytes)", parseJsonText, 30},
    {"json.encode(any)", encodeJson, 10},
    {"optional.none()", [](const Call& /*call*/) { return Value::ofOptional(nullptr); }},
    {"optional.of(any)", [](const Call& call) { return optionalOf(call.run, call[0]); }},
    {"optional.ofNonZeroValue(any)", optionalUnlessZero},
    {"optional.unwrap(list)", unwrap},
    {"<list>.unwrapOpt()", unwrap},
    {"<optional>.hasValue()", [](const Call& call) { return Value::ofBool(call[0].asOptional() != nullptr); }},
    {"<optional>.value()", content},
});

}  // namespace

std::span<const Definition> conversionFunctions() { return kDefinitions; }

}  // namespace weir::cel
