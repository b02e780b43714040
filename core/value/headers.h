#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/value/value.h"

namespace weir {

/// A record's headers in one range of bytes, so that they copy as a unit. Empty means none.
using Headers = std::string_view;

inline void appendHeader(std::string& headers, std::string_view name, Bytes value) {
    appendSized(headers, name);
    appendSized(headers, value);
}

/// Calls `visit(name, value)` for each header in order.
template <class Visit>
void forEachHeader(Headers headers, Visit visit) {
    for (ByteReader reader(headers); !reader.rest().empty();) {
        const std::string_view name = reader.sized().value_or("");
        visit(name, reader.sized());
    }
}

/// A map from each name to its last value: text, null, or bytes where it is not UTF-8.
Value headersToMap(Headers headers, Arena& arena);

/// Takes null or a map of scalars.
Result<Headers> headersFromMap(Value map, Arena& arena);

}  // namespace weir
