#pragma once

#include <concepts>
#include <cstring>
#include <string_view>

#include "core/base/bytes.h"
#include "core/value/arena.h"

namespace weir {

/// Joins byte ranges and big-endian integers in the arena.
template <class... Parts>
std::string_view pack(Arena& arena, const Parts&... parts) {
    const auto sizeOf = []<class Part>(const Part& part) {
        if constexpr (std::integral<Part>) {
            return sizeof(Part);
        } else {
            return part.size();
        }
    };
    const std::span<char> room = arena.allocate<char>((sizeOf(parts) + ...));
    char* next = room.data();
    const auto write = [&]<class Part>(const Part& part) {
        if constexpr (std::integral<Part>) {
            const Part swapped = bigEndian(part);
            std::memcpy(next, &swapped, sizeof(Part));
        } else {
            part.copy(next, part.size());
        }
        next += sizeOf(part);
    };
    (write(parts), ...);
    return {room.data(), room.size()};
}

}  // namespace weir
