#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/pipeline/json.h"
#include "core/value/format.h"

// Readers of single settings, shared by validation and planning so that both accept the same.
namespace weir {

inline constexpr std::int64_t kMaxPartitions = 10'000;

Result<Millis> toDuration(const Json& setting);
Result<Format> toFormat(const Json& setting);
Status checkName(std::string_view name);
Status checkTopicName(std::string_view name);

/// The enumerator whose name the setting is, or the first if it is absent.
template <class Enum, class Names>
Enum toChoice(const Json& setting, const Names& names) {
    const auto found = std::ranges::find(names, setting.string());
    return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

}  // namespace weir
