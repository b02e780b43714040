#include <absl/strings/escaping.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/value/json.h"

namespace weir {
namespace {

template <class... Arguments>
void appendChars(std::string& out, Arguments... arguments) {
    std::array<char, 40> digits;
    out.append(digits.data(),
               static_cast<std::size_t>(std::to_chars(digits.begin(), digits.end(), arguments...).ptr - digits.data()));
}

/// Java's Double.toString, so that keys hash and entries weigh as they do in Kafka Streams.
void appendDouble(std::string& out, double number) {
    if (!std::isfinite(number)) {
        out += std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
        return;
    }
    const std::size_t start = out.size();
    const bool plain = number == 0 || (std::abs(number) >= 1e-3 && std::abs(number) < 1e7);
    appendChars(out, number, plain ? std::chars_format::fixed : std::chars_format::scientific);
    int exponent = 0;
    if (!plain) {
        const std::size_t e = out.rfind('e');
        std::from_chars(&out[out[e + 1] == '+' ? e + 2 : e + 1], out.data() + out.size(), exponent);
        out.resize(e);
    }
    if (out.find('.', start) == std::string::npos) out += ".0";
    if (!plain) absl::StrAppend(&out, "E", exponent);
}

void appendDuration(std::string& out, Seconds time) {
    constexpr std::uint32_t kNanosPerSecond = 1'000'000'000;
    if (time.seconds < 0) {
        out += '-';
        time = time.nanos == 0 ? Seconds{-time.seconds, 0} : Seconds{-time.seconds - 1, kNanosPerSecond - time.nanos};
    }
    absl::StrAppend(&out, time.seconds);
    if (time.nanos != 0) {
        absl::StrAppend(&out, ".", absl::Dec(time.nanos, absl::kZeroPad9));
        out.resize(out.find_last_not_of('0') + 1);
    }
    out += 's';
}

Status appendQuoted(std::string& out, Value value) {
    if (value.is(Kind::String)) {
        appendJsonString(out, value.asText());
        return {};
    }
    out += '"';
    if (value.is(Kind::Bytes)) {
        out += absl::Base64Escape(value.asText());
    } else {
        WEIR_TRY(appendScalarText(out, value));
    }
    out += '"';
    return {};
}

Status append(std::string& out, Value value, std::size_t depth, std::size_t maxSize) {
    if (depth >= kMaxJsonDepth) return fail("the value is nested deeper than the limit of ", kMaxJsonDepth);
    if (out.size() > maxSize) return fail("the value is larger than the limit of ", kMaxEncodedBytes >> 20, " MiB");
    switch (value.kind()) {
        case Kind::Null: out += "null"; return {};
        case Kind::Double:
            if (!std::isfinite(value.asDouble()))
                return fail("JSON cannot hold NaN or infinity; guard the division or conversion that made it");
            [[fallthrough]];
        case Kind::Bool:
        case Kind::Int:
        case Kind::Uint: return appendScalarText(out, value);
        case Kind::Optional:
            return append(out, value.asOptional() != nullptr ? *value.asOptional() : Value(), depth + 1, maxSize);
        case Kind::List:
            out += '[';
            for (const Value& item : value.asList()) {
                if (&item != value.asList().data()) out += ',';
                WEIR_TRY(append(out, item, depth + 1, maxSize));
            }
            out += ']';
            return {};
        case Kind::Map:
            out += '{';
            for (const MapEntry& entry : value.asMap()) {
                if (&entry != value.asMap().data()) out += ',';
                WEIR_TRY(appendQuoted(out, entry.key));
                out += ':';
                WEIR_TRY(append(out, entry.value, depth + 1, maxSize));
            }
            out += '}';
            return {};
        default: return appendQuoted(out, value);
    }
}

}  // namespace

void appendJsonString(std::string& out, std::string_view text) {
    constexpr std::string_view kShortForms = "\"\\\b\f\n\r\t", kLetters = "\"\\bfnrt", kHex = "0123456789ABCDEF";
    const auto isPlain = [](char c) { return static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, isPlain)) [[likely]] {
        const std::size_t start = out.size();
        out.resize_and_overwrite(start + text.size() + 2, [&](char* room, std::size_t size) {
            room[start] = room[size - 1] = '"';
            text.copy(room + start + 1, text.size());
            return size;
        });
        return;
    }
    out += '"';
    std::size_t written = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (isPlain(text[at])) continue;
        out.append(text.substr(written, at - written)) += '\\';
        written = at + 1;
        if (const std::size_t form = kShortForms.find(text[at]); form != std::string_view::npos) {
            out += kLetters[form];
        } else {
            out += {'u', '0', '0', kHex[byte >> 4], kHex[byte & 15]};
        }
    }
    out.append(text.substr(written)) += '"';
}

Status appendScalarText(std::string& out, Value value) {
    switch (value.kind()) {
        case Kind::Bool: out += value.asBool() ? "true" : "false"; break;
        case Kind::Int: appendChars(out, value.asInt()); break;
        case Kind::Uint: appendChars(out, value.asUint()); break;
        case Kind::Double: appendDouble(out, value.asDouble()); break;
        case Kind::String:
        case Kind::Type: out += value.asText(); break;
        case Kind::Duration: appendDuration(out, value.asSeconds()); break;
        case Kind::Timestamp:
            out += absl::FormatTime(
                "%E4Y-%m-%dT%H:%M:%E*SZ",
                absl::FromUnixSeconds(value.asSeconds().seconds) + absl::Nanoseconds(value.asSeconds().nanos),
                absl::UTCTimeZone());
            break;
        default: return fail("a ", kindName(value.kind()), " has no text form");
    }
    return {};
}

Status appendJson(std::string& out, Value value) { return append(out, value, 0, out.size() + kMaxEncodedBytes); }

}  // namespace weir
