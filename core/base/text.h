#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace weir {

/// " Did you mean 'x'?" for the candidate nearest to `name`, or nothing if none is near.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

/// `text` cut to about `maxBytes`, at a character boundary, with an ellipsis if it was longer.
std::string abbreviate(std::string_view text, std::size_t maxBytes = 80);

/// "1 record", "2 records".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace weir
