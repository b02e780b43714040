#include <simdjson.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "core/value/json.h"

namespace weir {
namespace {

namespace dom = simdjson::dom;

/// simdjson's own count stops at 0xFFFFFF.
template <class Container>
std::size_t sizeOf(const Container& container) {
    std::size_t size = container.size();
    if (size < 0xFFFFFF) return size;
    size = 0;
    for (auto item = container.begin(); item != container.end(); ++item) ++size;
    return size;
}

/// Turns the parser's tape into values. The parser keeps all strings in one buffer, so one copy serves them all.
class Indexer {
public:
    Indexer(const dom::document& document, std::size_t textSize, Arena& arena)
        : arena_(arena),
          parsed_(reinterpret_cast<const char*>(document.string_buf.get())),
          // Each takes a length and a terminator there, and at least its quotes and a comma in the text.
          copied_(arena.copy({parsed_, textSize * 5 / 3 + 8}).data()) {}

    [[gnu::always_inline]] Value index(dom::element element) {
        switch (element.type()) {
            case dom::element_type::STRING: return text(element.get_string().value_unsafe());
            case dom::element_type::INT64: return Value::ofInt(element.get_int64().value_unsafe());
            case dom::element_type::ARRAY: return list(element.get_array().value_unsafe());
            case dom::element_type::OBJECT: return map(element.get_object().value_unsafe());
            case dom::element_type::DOUBLE: return Value::ofDouble(element.get_double().value_unsafe());
            case dom::element_type::BOOL: return Value::ofBool(element.get_bool().value_unsafe());
            case dom::element_type::UINT64: return Value::ofUint(element.get_uint64().value_unsafe());
            case dom::element_type::BIGINT: return approximate(element.get_bigint().value_unsafe());
            case dom::element_type::NULL_VALUE: break;
        }
        return {};
    }

private:
    [[nodiscard]] Value text(std::string_view parsed) const {
        return Value::ofString({copied_ + (parsed.data() - parsed_), parsed.size()});
    }

    static Value approximate(std::string_view digits) {
        return Value::ofDouble(std::strtod(std::string(digits).c_str(), nullptr));
    }

    Value list(dom::array array) {
        const std::span<Value> items = arena_.allocate<Value>(sizeOf(array));
        std::size_t at = 0;
        for (const dom::element item : array) items[at++] = index(item);
        return Value::ofList(items);
    }

    Value map(dom::object object) {
        MapBuilder entries(arena_, sizeOf(object));
        for (const auto [name, item] : object) entries.put(text(name), index(item));
        return entries.finish();
    }

    Arena& arena_;
    const char* parsed_;
    const char* copied_;
};

/// Only buffers: nothing of one call is seen by the next.
struct Scratch {
    dom::parser parser;
    std::string padded;
    Scratch() {
        parser.number_as_string(true);
        if (parser.allocate(simdjson::SIMDJSON_PADDING, kMaxJsonDepth) != simdjson::SUCCESS) throw std::bad_alloc();
    }
};

}  // namespace

Result<Value> parseJson(std::string_view text, Arena& arena) {
    thread_local Scratch scratch;
    if (scratch.padded.size() < text.size() + simdjson::SIMDJSON_PADDING) {
        scratch.padded.resize(text.size() + simdjson::SIMDJSON_PADDING);
    }
    text.copy(scratch.padded.data(), text.size());
    dom::element root;
    if (const auto error = scratch.parser.parse(scratch.padded.data(), text.size(), false).get(root)) [[unlikely]] {
        switch (error) {
            case simdjson::DEPTH_ERROR: return fail("JSON nested deeper than the limit of ", kMaxJsonDepth);
            case simdjson::EMPTY: return fail("not JSON: it is empty");
            case simdjson::UTF8_ERROR: return fail("not JSON: it is not UTF-8 text");
            case simdjson::NUMBER_ERROR: return fail("not JSON: a number is malformed or out of range");
            case simdjson::UNCLOSED_STRING: return fail("not JSON: a string is not closed");
            case simdjson::STRING_ERROR:
            case simdjson::UNESCAPED_CHARS: return fail("not JSON: a string has a bad escape or a control character");
            default: return fail("not JSON: a quote, comma, colon or bracket is missing or misplaced");
        }
    }
    return Indexer(scratch.parser.doc, text.size(), arena).index(root);
}

void appendMinifiedJson(std::string& out, std::string_view json) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
    const std::size_t start = out.size();
    out.resize(start + json.size() + simdjson::SIMDJSON_PADDING);
    std::size_t size = 0;
    std::ignore = simdjson::minify(json.data(), json.size(), &out[start], size);
    out.resize(start + size);
}

std::string_view rawJsonField(std::string_view object, std::string_view name, Arena& arena) {
    const simdjson::padded_string padded(object);
    simdjson::ondemand::parser parser;
    auto document = parser.iterate(padded);
    std::string_view raw;
    return document[name].raw_json().get(raw) == simdjson::SUCCESS ? arena.copy(raw) : std::string_view();
}

bool isUtf8(std::string_view text) {
    constexpr std::size_t kShort = 32;
    const auto isAscii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    return (text.size() <= kShort && std::ranges::all_of(text, isAscii)) || simdjson::validate_utf8(text);
}

}  // namespace weir
