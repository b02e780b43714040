#include <simdjson.h>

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

Value index(dom::element element, Arena& arena) {
    switch (element.type()) {
        case dom::element_type::STRING: return Value::ofString(arena.copy(element.get_string().value_unsafe()));
        case dom::element_type::INT64: return Value::ofInt(element.get_int64().value_unsafe());
        case dom::element_type::UINT64: return Value::ofUint(element.get_uint64().value_unsafe());
        case dom::element_type::DOUBLE: return Value::ofDouble(element.get_double().value_unsafe());
        case dom::element_type::BIGINT:
            return Value::ofDouble(std::strtod(std::string(element.get_bigint().value_unsafe()).c_str(), nullptr));
        case dom::element_type::BOOL: return Value::ofBool(element.get_bool().value_unsafe());
        case dom::element_type::NULL_VALUE: return {};
        case dom::element_type::ARRAY: {
            const dom::array array = element.get_array().value_unsafe();
            const std::span<Value> items = arena.allocate<Value>(sizeOf(array));
            std::size_t at = 0;
            for (const dom::element item : array) items[at++] = index(item, arena);
            return Value::ofList(items);
        }
        case dom::element_type::OBJECT: {
            const dom::object object = element.get_object().value_unsafe();
            MapBuilder map(arena, sizeOf(object));
            for (const auto [name, item] : object) map.put(Value::ofString(arena.copy(name)), index(item, arena));
            return map.finish();
        }
    }
    return {};
}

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
    return index(root, arena);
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

bool isUtf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace weir
