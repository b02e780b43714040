#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/value/value.h"

namespace weir {

struct Window {
    Millis start = 0;
    Millis end = 0;
    auto operator<=>(const Window&) const = default;
};

/// How a key or value is laid out in bytes: those of Kafka's own serdes. Nulls never reach a format.
struct Format {
    enum class Type : std::uint8_t { String, Json, Long, Int, Double, Bytes };
    static constexpr std::array<std::string_view, 6> kTypeNames{"string", "json", "long", "int", "double", "bytes"};
    /// A windowed key is its inner key, then the start (Time) or the end and the start (Session).
    enum class Windowing : std::uint8_t { None, Time, Session };

    Type type = Type::Json;
    Windowing windowing = Windowing::None;
    Millis windowSize = 0;  ///< Time-windowed bytes hold no end.

    bool operator==(const Format&) const = default;
    [[nodiscard]] bool windowed() const { return windowing != Windowing::None; }
    [[nodiscard]] Format inner() const { return {.type = type}; }
    [[nodiscard]] std::string name() const;

    /// Validates and reads; of a windowed key, the inner key. The value may point into `bytes`.
    [[nodiscard]] Result<Value> decode(std::string_view bytes, Arena& arena) const;
    /// Of a windowed key, writes the inner key. The bytes may point into `value`.
    [[nodiscard]] Result<std::string_view> encode(Value value, Arena& arena) const;

    /// These two need bytes that decode() accepts.
    [[nodiscard]] std::string_view innerBytes(std::string_view bytes) const;
    [[nodiscard]] std::optional<Window> windowOf(std::string_view bytes) const;
    [[nodiscard]] std::string_view withWindow(std::string_view innerBytes, Window window, Arena& arena) const;
};

inline constexpr Format kStringFormat{.type = Format::Type::String};
inline constexpr Format kJsonFormat{.type = Format::Type::Json};
inline constexpr Format kLongFormat{.type = Format::Type::Long};
inline constexpr Format kBytesFormat{.type = Format::Type::Bytes};

struct Formats {
    Format key = kStringFormat;
    Format value = kJsonFormat;
    bool operator==(const Formats&) const = default;
};

}  // namespace weir
