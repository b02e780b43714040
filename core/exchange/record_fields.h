#pragma once

#include <array>
#include <string_view>

#include "core/base/time.h"
#include "core/exchange/json_lines.h"

namespace weir {

/// The fields of a record's line, in a scenario or in a test's expected output.
class RecordFields {
public:
    enum Name : std::uint8_t {
        Key,
        Value,
        Ts,
        Topic,
        Partition,
        Headers,
        Window,
        At,
        KeyBase64,
        ValueBase64,
        Offset,
        Note
    };
    static constexpr std::array<std::string_view, 12> kNames{"key",       "value",       "ts",     "topic",
                                                             "partition", "headers",     "window", "at",
                                                             "keyBase64", "valueBase64", "offset", "note"};

    static Result<RecordFields> of(weir::Value object) {
        RecordFields fields;
        WEIR_TRY(pickFields(object, kNames, fields.found_));
        return fields;
    }

    [[nodiscard]] bool has(Name name) const { return found_[name] != nullptr; }
    /// Null if absent.
    weir::Value operator[](Name name) const { return has(name) ? *found_[name] : weir::Value(); }

private:
    std::array<const weir::Value*, kNames.size()> found_{};
};

/// Reads milliseconds or ISO 8601.
Result<Millis> timeFromJson(Value time);

}  // namespace weir
