#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/value/arena.h"

namespace weir {

enum class Kind : std::uint8_t {
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    List,
    Map,
    Timestamp,
    Duration,
    Type,
    Optional,
    Error
};

/// A point in time or a length of time: `seconds` rounded down, and `nanos` from 0 to 999,999,999.
struct Seconds {
    std::int64_t seconds = 0;
    std::uint32_t nanos = 0;
    auto operator<=>(const Seconds&) const = default;
};

struct MapEntry;

/// What an expression computes with. It owns nothing: text and items live in an Arena, a record or a compiled
/// expression. Each `as` accessor requires its kind.
class Value {
public:
    constexpr Value() = default;
    static Value ofBool(bool truth) { return {Kind::Bool, 0, truth ? 1U : 0U}; }
    static Value ofInt(std::int64_t number) { return {Kind::Int, 0, static_cast<std::uint64_t>(number)}; }
    static Value ofUint(std::uint64_t number) { return {Kind::Uint, 0, number}; }
    static Value ofDouble(double number) { return {Kind::Double, 0, std::bit_cast<std::uint64_t>(number)}; }
    /// `text` must be UTF-8.
    static Value ofString(std::string_view text) { return pointing(Kind::String, text.data(), text.size()); }
    static Value ofBytes(std::string_view bytes) { return pointing(Kind::Bytes, bytes.data(), bytes.size()); }
    static Value ofList(std::span<const Value> items) { return pointing(Kind::List, items.data(), items.size()); }
    static Value ofTimestamp(Seconds time) {
        return {Kind::Timestamp, time.nanos, static_cast<std::uint64_t>(time.seconds)};
    }
    static Value ofDuration(Seconds time) {
        return {Kind::Duration, time.nanos, static_cast<std::uint64_t>(time.seconds)};
    }
    static Value ofType(std::string_view name) { return pointing(Kind::Type, name.data(), name.size()); }
    /// A null pointer makes the empty optional.
    static Value ofOptional(const Value* content) { return pointing(Kind::Optional, content, 0); }
    /// An evaluation failure on its way up; `detail` is the evaluator's own. It never leaves an expression.
    static Value ofError(const void* detail) { return pointing(Kind::Error, detail, 0); }

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
    [[nodiscard]] bool isNull() const { return kind_ == Kind::Null; }
    [[nodiscard]] bool isNumber() const { return kind_ >= Kind::Int && kind_ <= Kind::Double; }

    [[nodiscard]] bool asBool() const { return bits_ != 0; }
    [[nodiscard]] std::int64_t asInt() const { return static_cast<std::int64_t>(bits_); }
    [[nodiscard]] std::uint64_t asUint() const { return bits_; }
    [[nodiscard]] double asDouble() const { return std::bit_cast<double>(bits_); }
    /// Of a string, bytes or a type.
    [[nodiscard]] std::string_view asText() const { return {pointer<char>(), size_}; }
    [[nodiscard]] std::span<const Value> asList() const { return {pointer<Value>(), size_}; }
    /// In insertion order, each key once.
    [[nodiscard]] std::span<const MapEntry> asMap() const;
    [[nodiscard]] Seconds asSeconds() const { return {asInt(), size_}; }
    [[nodiscard]] const Value* asOptional() const { return pointer<Value>(); }
    [[nodiscard]] const void* asError() const { return pointer<void>(); }
    /// Any number, rounded if need be.
    [[nodiscard]] double toDouble() const;

    /// A map's value for `key`, or null. Numbers match across kinds. Large maps have an index.
    [[nodiscard]] const Value* find(Value key) const;

    /// True for a copy of this very value, which is how an unchanged value is recognised.
    [[nodiscard]] bool identical(Value other) const {
        return kind_ == other.kind_ && size_ == other.size_ && bits_ == other.bits_;
    }

private:
    friend class MapBuilder;
    Value(Kind kind, std::uint32_t size, std::uint64_t bits) : kind_(kind), size_(size), bits_(bits) {}
    static Value pointing(Kind kind, const void* data, std::size_t size) {
        return {kind, static_cast<std::uint32_t>(size), std::bit_cast<std::uintptr_t>(data)};
    }
    template <class T>
    [[nodiscard]] const T* pointer() const {
        return std::bit_cast<const T*>(static_cast<std::uintptr_t>(bits_));
    }

    Kind kind_ = Kind::Null;
    std::uint32_t size_ = 0;
    std::uint64_t bits_ = 0;
};

struct MapEntry {
    Value key;
    Value value;
};

inline std::span<const MapEntry> Value::asMap() const { return {pointer<MapEntry>(), size_}; }

/// Makes a map of at most `capacity` entries. Keys are strings, bools, ints or uints.
class MapBuilder {
public:
    MapBuilder(Arena& arena, std::size_t capacity);
    /// Adds an entry, or gives an existing key a new value in its old place. True if the key was new.
    bool put(Value key, Value value) {
        const std::uint64_t bit = bloomBit(key);
        if (!index_.empty() || (seenKeys_ & bit) != 0) return putAmongOthers(key, value);
        seenKeys_ |= bit;
        entries_[size_++] = {key, value};
        return true;
    }
    /// Ends the builder's life.
    Value finish();

private:
    static std::uint64_t bloomBit(Value key) {
        if (!key.is(Kind::String) || key.asText().empty()) return 1;
        const std::string_view text = key.asText();
        return 1ULL << ((text.size() * 11 + static_cast<std::size_t>(text.front() * 5 + text.back())) & 63);
    }
    bool putAmongOthers(Value key, Value value);

    MapEntry* entries_;
    std::size_t size_ = 0;
    std::span<std::uint32_t> index_;
    std::uint64_t seenKeys_ = 0;  ///< A Bloom filter, for maps too small for an index.
};

/// CEL's equality: deep, with numbers compared across kinds and map order ignored.
bool equal(Value a, Value b);

/// CEL's name for a kind, for messages: "int", "map", "null".
std::string_view kindName(Kind kind);

}  // namespace weir
