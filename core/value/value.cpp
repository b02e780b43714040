#include "core/value/value.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <array>
#include <utility>

namespace weir {
namespace {

/// A map with more entries has a hash index, whose address is kept in the entry before its first.
constexpr std::size_t kMostWithoutIndex = 24;

bool sameKey(Value a, Value b) {
    return a.is(Kind::String) ? b.is(Kind::String) && a.asText() == b.asText() : equal(a, b);
}

std::size_t hashKey(Value key) {
    if (key.is(Kind::String)) return absl::HashOf(key.asText());
    return key.isNumber() ? absl::HashOf(key.toDouble()) : absl::HashOf(key.asBool());
}

/// The slot that holds the key's position plus one, or the empty slot where it would go.
std::size_t probe(std::span<const std::uint32_t> index, const MapEntry* entries, Value key) {
    std::size_t slot = hashKey(key) & (index.size() - 1);
    while (index[slot] != 0 && !sameKey(entries[index[slot] - 1].key, key)) slot = (slot + 1) & (index.size() - 1);
    return slot;
}

bool equalNumbers(Value a, Value b) {
    if (a.is(Kind::Double) || b.is(Kind::Double)) return a.toDouble() == b.toDouble();
    return a.asUint() == b.asUint() && (a.kind() == b.kind() || a.asInt() >= 0);
}

}  // namespace

double Value::toDouble() const {
    if (is(Kind::Double)) return asDouble();
    return is(Kind::Int) ? static_cast<double>(asInt()) : static_cast<double>(asUint());
}

const Value* Value::find(Value key) const {
    const std::span<const MapEntry> entries = asMap();
    if (entries.size() > kMostWithoutIndex) {
        const Value header = (entries.data() - 1)->key;
        const std::span index(header.pointer<std::uint32_t>(), header.size_);
        const std::uint32_t position = index[probe(index, entries.data(), key)];
        return position == 0 ? nullptr : &entries[position - 1].value;
    }
    for (const MapEntry& entry : entries) {
        if (sameKey(key, entry.key)) return &entry.value;
    }
    return nullptr;
}

MapBuilder::MapBuilder(Arena& arena, std::size_t capacity)
    : entries_(arena.allocate<MapEntry>(capacity + 1).data() + 1) {
    if (capacity <= kMostWithoutIndex) return;
    index_ = arena.allocate<std::uint32_t>(std::bit_ceil(capacity * 2));
    std::ranges::fill(index_, 0);
    (entries_ - 1)->key = Value::pointing(Kind::Null, index_.data(), index_.size());
}

bool MapBuilder::putAmongOthers(Value key, Value value) {
    MapEntry* const end = entries_ + size_;
    MapEntry* place = end;
    if (!index_.empty()) {
        std::uint32_t& position = index_[probe(index_, entries_, key)];
        if (position == 0) position = static_cast<std::uint32_t>(size_ + 1);
        place = entries_ + position - 1;
    } else {
        place = std::find_if(entries_, end, [&](const MapEntry& entry) { return sameKey(key, entry.key); });
    }
    if (place == end) entries_[size_++].key = key;
    place->value = value;
    return place == end;
}

Value MapBuilder::finish() { return Value::pointing(Kind::Map, entries_, size_); }

bool equal(Value a, Value b) {
    if (a.isNumber() && b.isNumber()) return equalNumbers(a, b);
    if (a.kind() != b.kind()) return false;
    switch (a.kind()) {
        case Kind::String:
        case Kind::Bytes:
        case Kind::Type: return a.asText() == b.asText();
        case Kind::List:
            return std::ranges::equal(a.asList(), b.asList(), [](Value x, Value y) { return equal(x, y); });
        case Kind::Map:
            return a.asMap().size() == b.asMap().size() && std::ranges::all_of(a.asMap(), [&](const MapEntry& entry) {
                       const Value* other = b.find(entry.key);
                       return other != nullptr && equal(entry.value, *other);
                   });
        case Kind::Optional:
            if (a.asOptional() != nullptr && b.asOptional() != nullptr) return equal(*a.asOptional(), *b.asOptional());
            [[fallthrough]];
        default: return a.identical(b);
    }
}

std::string_view kindName(Kind kind) {
    constexpr std::array kNames{"null", "bool", "int",       "uint",     "double", "string",   "bytes",
                                "list", "map",  "timestamp", "duration", "type",   "optional", "error"};
    return kNames[std::to_underlying(kind)];
}

}  // namespace weir
