#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// Characters are code points. All text given to these functions must be valid UTF-8.
namespace weir::cel {

inline bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

inline std::size_t countCharacters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return startsCharacter(byte); }));
}

/// Empty if `text` is.
inline std::string_view firstCharacter(std::string_view text) {
    std::size_t size = 1;
    while (size < text.size() && !startsCharacter(text[size])) ++size;
    return text.substr(0, size);
}

/// `text` must not be empty.
inline std::string_view lastCharacter(std::string_view text) {
    std::size_t start = text.size() - 1;
    while (start > 0 && !startsCharacter(text[start])) --start;
    return text.substr(start);
}

inline std::uint32_t codePoint(std::string_view character) {
    std::uint32_t code = static_cast<unsigned char>(character.front());
    if (character.size() > 1) code &= 0x7FU >> character.size();
    for (const char byte : character.substr(1)) code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
    return code;
}

inline void appendUtf8(std::string& out, std::uint32_t code) {
    const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(trailing == 0 ? code : 0xFF80U >> trailing | code >> (6 * trailing));
    for (unsigned left = trailing; left > 0; --left) out += static_cast<char>(0x80 | (code >> (6 * (left - 1)) & 0x3F));
}

}  // namespace weir::cel
