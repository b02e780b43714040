#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/value/value.h"

namespace weir {

inline constexpr std::size_t kMaxJsonDepth = 512;
/// The most that one computed key or value may take.
inline constexpr std::size_t kMaxEncodedBytes = 64 << 20;

/// Validates `text` and indexes it in `arena`. The result does not point into `text`. Of repeated fields the last
/// counts.
Result<Value> parseJson(std::string_view text, Arena& arena);

/// Appends compact JSON. Bytes become base64, timestamps and durations their CEL text, an optional its content or null.
Status appendJson(std::string& out, Value value);

/// Appends `text`, which must be UTF-8, as a JSON string.
void appendJsonString(std::string& out, std::string_view text);

/// Appends the text that Java gives a scalar: a double is `1.0` or `1.0E10`. Fails for a list, a map or null.
Status appendScalarText(std::string& out, Value value);

/// Appends JSON that parseJson() accepts without its white space, and otherwise as it is.
void appendMinifiedJson(std::string& out, std::string_view json);

/// The text of a field in a JSON object that parseJson() accepts; empty if there is none.
std::string_view rawJsonField(std::string_view object, std::string_view name, Arena& arena);

bool isUtf8(std::string_view text);

}  // namespace weir
