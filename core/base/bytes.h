#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace weir {

/// A Kafka key or value: null and empty differ.
using Bytes = std::optional<std::string_view>;
using OwnedBytes = std::optional<std::string>;

inline OwnedBytes own(Bytes bytes) { return bytes ? OwnedBytes(*bytes) : std::nullopt; }

template <std::integral T>
T bigEndian(T number) {
    return std::endian::native == std::endian::big ? number : std::byteswap(number);
}

template <std::integral T>
void appendBigEndian(std::string& out, T number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(bigEndian(number));
    out.append(bytes.data(), bytes.size());
}

template <std::integral T>
T readBigEndian(std::string_view bytes, std::size_t at = 0) {
    assert(at + sizeof(T) <= bytes.size());
    T number;
    std::memcpy(&number, bytes.data() + at, sizeof(T));
    return bigEndian(number);
}

/// An int32 length (-1 for null), then the bytes.
inline void appendSized(std::string& out, Bytes bytes) {
    appendBigEndian<std::int32_t>(out, bytes ? static_cast<std::int32_t>(bytes->size()) : -1);
    if (bytes) out.append(*bytes);
}

/// Reads fields in turn. Past the end it gives zeros and empty text, and ok() turns false.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    std::string_view take(std::size_t size) {
        ok_ = ok_ && size <= rest_.size();
        const std::string_view taken = ok_ ? rest_.substr(0, size) : std::string_view();
        rest_.remove_prefix(ok_ ? size : rest_.size());
        return taken;
    }
    template <std::integral T>
    T number() {
        const std::string_view bytes = take(sizeof(T));
        return ok_ ? readBigEndian<T>(bytes) : T{};
    }
    Bytes sized() {
        const auto size = number<std::int32_t>();
        return size < 0 ? Bytes() : take(static_cast<std::size_t>(size));
    }
    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    std::string_view rest_;
    bool ok_ = true;
};

}  // namespace weir
