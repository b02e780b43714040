#include "core/value/headers.h"

#include "core/value/format.h"
#include "core/value/json.h"

namespace weir {

Value headersToMap(Headers headers, Arena& arena) {
    const auto read = [](std::string_view bytes) {
        return isUtf8(bytes) ? Value::ofString(bytes) : Value::ofBytes(bytes);
    };
    std::size_t count = 0;
    forEachHeader(headers, [&](std::string_view, Bytes) { ++count; });
    MapBuilder map(arena, count);
    forEachHeader(headers,
                  [&](std::string_view name, Bytes value) { map.put(read(name), value ? read(*value) : Value()); });
    return map.finish();
}

Result<Headers> headersFromMap(Value map, Arena& arena) {
    if (map.isNull()) return Headers();
    if (!map.is(Kind::Map))
        return fail("headers must be a map from name to text, and this is of type ", kindName(map.kind()));
    thread_local std::string scratch;
    scratch.clear();
    for (const auto& [key, value] : map.asMap()) {
        WEIR_ASSIGN(const std::string_view name, kStringFormat.encode(key, arena));
        if (value.isNull()) {
            appendHeader(scratch, name, std::nullopt);
        } else if (const auto text = (value.is(Kind::Bytes) ? kBytesFormat : kStringFormat).encode(value, arena)) {
            appendHeader(scratch, name, *text);
        } else {
            return fail("the header '", name, "' must be text, and is of type ", kindName(value.kind()));
        }
    }
    return arena.copy(scratch);
}

}  // namespace weir
