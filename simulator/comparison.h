#pragma once

#include <string>

#include "core/exchange/json_lines.h"

namespace weir {

/// The first differences between expected and actual output, in words; empty if there are none.
/// Records are compared in order within each topic and key, in the fields that an expected line has.
/// With `finalValuesOnly`, only the last of each key is, and a tombstone removes it.
Result<std::string> compareOutput(JsonLines& expected, JsonLines& actual, bool finalValuesOnly);

}  // namespace weir
