#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace weir::analysis {

/// What a value depends on, and what it is, as bits.
using Traits = std::uint16_t;

namespace trait {
// These pass to whatever is computed from the value.
inline constexpr Traits kFromValue = 1 << 0;  ///< Of the present record.
inline constexpr Traits kFromState = 1 << 1;  ///< `agg`, or a row of the script's own store.
inline constexpr Traits kFromTime = 1 << 2;   ///< It takes ever new values.
inline constexpr Traits kUpdate = 1 << 3;     ///< Of a table's update that the cache may merge with the next.
inline constexpr Traits kCompared = 1 << 4;   ///< From a comparison of the record with state.
inline constexpr Traits kInherited = kFromValue | kFromState | kFromTime | kUpdate | kCompared;

inline constexpr Traits kKept = 1 << 5;    ///< It is the state, a part of it, or that with additions.
inline constexpr Traits kRising = 1 << 6;  ///< A count or a sum.
inline constexpr Traits kGated = 1 << 7;   ///< An update's content decides whether it is null, or an empty list.
inline constexpr Traits kOwnKey = 1 << 8;  ///< The record's key, unchanged.
}  // namespace trait

/// What is known of a value without running anything.
struct Shape {
    /// An Int is one by the expression's own words, such as `7`, `ts` or `int(x)`.
    enum class Kind : std::uint8_t { Unknown, Int, Double, Text, List, Map, Optional, OnlyNull };
    /// Why it can be null.
    enum class Null : std::uint8_t { Never, Tombstone, Unmatched, AbsentRow, Computed };
    using Fields = std::map<std::string, Shape, std::less<>>;

    Kind kind = Kind::Unknown;
    Traits traits = 0;
    Null null = Null::Never;
    std::shared_ptr<const Fields> fields;  ///< Some of a map's.
    int weight = 1;                        ///< How many shapes it holds, with itself.

    [[nodiscard]] bool has(Traits any) const { return (traits & any) != 0; }
    [[nodiscard]] bool nullable() const { return null != Null::Never; }
    [[nodiscard]] Shape field(std::string_view name) const;
    /// Forgets fields past a fixed weight, so that no chain of nodes makes a shape costly.
    [[nodiscard]] Shape withFields(Fields all) const;
    [[nodiscard]] Shape orNull(Null why) const;
    [[nodiscard]] Shape notNull() const;
    /// Clears and then sets traits, here and in all fields.
    [[nodiscard]] Shape marked(Traits set, Traits clear = 0) const;
};

/// A value that is one of the two.
Shape either(const Shape& a, const Shape& b);

}  // namespace weir::analysis
