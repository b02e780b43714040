#include "core/value/record.h"

#include <absl/strings/escaping.h>

#include "core/value/json.h"

namespace weir {
namespace {

std::string_view encodeOrThrow(const Format& format, Value value, Arena& arena) {
    const auto bytes = format.encode(value, arena);
    if (!bytes)
        throw RecordError(bytes.error().message +
                          ". Convert the result, or set keyFormat or valueFormat on the node that makes it.");
    return *bytes;
}

}  // namespace

Datum Datum::ofValue(Value value, const Format& format) {
    while (value.is(Kind::Optional)) value = value.asOptional() != nullptr ? *value.asOptional() : Value();
    Datum datum;
    datum.format_ = value.isNull() ? nullptr : &format;
    datum.value_ = value;
    return datum;
}

void Datum::decode(Arena& arena) const {
    const auto value = format_->decode(bytes_, arena);
    if (!value) throw RecordError(value.error().message + ". State the format that it really has.");
    value_ = *value;
}

void Datum::encode(Arena& arena) const {
    bytes_ = encodeOrThrow(*format_, value_, arena);
    hasBytes_ = true;
}

std::string_view Datum::transcode(const Format& format, Arena& arena) const {
    const bool sameBytes = hasBytes_ && (format.type == format_->type || format.type == Format::Type::Bytes);
    const std::string_view inner = sameBytes ? format_->innerBytes(bytes_) : encodeOrThrow(format, value(arena), arena);
    if (!format.windowed()) return inner;
    if (!format_->windowed())
        throw RecordError("the topic's key format is windowed, and this key has no window. State a plain key format.");
    return format.withWindow(inner, *window(), arena);
}

std::string Datum::display(Arena& arena) const {
    const Result<Value> shown = hasBytes_ ? format_->decode(bytes_, arena) : value_;
    if (!shown) return absl::StrCat("b\"", absl::CHexEscape(bytes_), "\"");
    std::string text;
    if (appendJson(text, *shown)) return text;
    text.clear();
    return appendScalarText(text, *shown) ? text : absl::StrCat("<", kindName(shown->kind()), ">");
}

}  // namespace weir
