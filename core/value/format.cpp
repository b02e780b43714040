#include "core/value/format.h"

#include <utility>

#include "core/value/json.h"
#include "core/value/pack.h"

namespace weir {
namespace {

std::size_t windowBytes(Format::Windowing windowing) { return sizeof(Millis) * std::to_underlying(windowing); }

template <class Integer>
Result<Integer> readFixed(std::string_view bytes, std::string_view name) {
    if (bytes.size() == sizeof(Integer)) return readBigEndian<Integer>(bytes);
    return fail("not ", name, ": it has ", bytes.size(), " bytes and needs ", sizeof(Integer));
}

template <class Integer>
Result<std::string_view> writeInteger(Value value, Arena& arena, std::string_view name) {
    if (!value.is(Kind::Int) && !value.is(Kind::Uint))
        return fail("the format '", name, "' cannot hold a value of type ", kindName(value.kind()));
    const bool fits =
        value.is(Kind::Int) ? std::in_range<Integer>(value.asInt()) : std::in_range<Integer>(value.asUint());
    if (!fits) return fail("the number is too large for the format '", name, "'");
    return pack(arena, static_cast<Integer>(value.asInt()));
}

Result<std::string_view> writeText(Value value, Arena& arena, Status (*append)(std::string&, Value)) {
    thread_local std::string scratch;
    scratch.clear();
    WEIR_TRY(append(scratch, value));
    return arena.copy(scratch);
}

}  // namespace

std::string Format::name() const {
    const std::string_view innerName = kTypeNames[std::to_underlying(type)];
    if (windowing == Windowing::Time) return absl::StrCat(innerName, " in ", formatDuration(windowSize), " windows");
    return absl::StrCat(innerName, windowed() ? " in sessions" : "");
}

Result<Value> Format::decode(std::string_view bytes, Arena& arena) const {
    if (windowed()) {
        if (bytes.size() < windowBytes(windowing))
            return fail("not a windowed key: it has only ", bytes.size(), " bytes");
        bytes = innerBytes(bytes);
    }
    switch (type) {
        case Type::String:
            if (!isUtf8(bytes)) return fail("not a string: it is not UTF-8 text");
            return Value::ofString(bytes);
        case Type::Json: return parseJson(bytes, arena);
        case Type::Long: return readFixed<std::int64_t>(bytes, "a long").transform(Value::ofInt);
        case Type::Int: return readFixed<std::int32_t>(bytes, "an int").transform(Value::ofInt);
        case Type::Double:
            return readFixed<std::uint64_t>(bytes, "a double").transform([](std::uint64_t bits) {
                return Value::ofDouble(std::bit_cast<double>(bits));
            });
        case Type::Bytes: break;
    }
    return Value::ofBytes(bytes);
}

Result<std::string_view> Format::encode(Value value, Arena& arena) const {
    switch (type) {
        case Type::Json: return writeText(value, arena, appendJson);
        case Type::Long: return writeInteger<std::int64_t>(value, arena, "long");
        case Type::Int: return writeInteger<std::int32_t>(value, arena, "int");
        case Type::String:
            if (value.is(Kind::String) || (value.is(Kind::Bytes) && isUtf8(value.asText()))) return value.asText();
            if (auto text = writeText(value, arena, appendScalarText)) return text;
            break;
        case Type::Double:
            if (value.isNumber()) return pack(arena, std::bit_cast<std::uint64_t>(value.toDouble()));
            break;
        case Type::Bytes:
            if (value.is(Kind::Bytes) || value.is(Kind::String)) return value.asText();
            break;
    }
    return fail("the format '", inner().name(), "' cannot hold a value of type ", kindName(value.kind()));
}

std::string_view Format::innerBytes(std::string_view bytes) const {
    return bytes.substr(0, bytes.size() - windowBytes(windowing));
}

std::optional<Window> Format::windowOf(std::string_view bytes) const {
    if (!windowed()) return std::nullopt;
    const auto start = readBigEndian<Millis>(bytes, bytes.size() - sizeof(Millis));
    if (windowing == Windowing::Session)
        return Window{start, readBigEndian<Millis>(bytes, bytes.size() - 2 * sizeof(Millis))};
    return Window{start, start > kNever - windowSize ? kNever : start + windowSize};
}

std::string_view Format::withWindow(std::string_view innerBytes, Window window, Arena& arena) const {
    if (windowing == Windowing::Session) return pack(arena, innerBytes, window.end, window.start);
    return windowed() ? pack(arena, innerBytes, window.start) : innerBytes;
}

}  // namespace weir
