#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/result.h"

namespace weir {

/// The whole file, unless it is larger than `maxBytes`. Errors name the file.
Result<std::string> readFile(const std::filesystem::path& path, std::size_t maxBytes);

/// Replaces the file so that a crash leaves either the old or the new content. Keeps links and permissions.
Status writeFileAtomically(const std::filesystem::path& path, std::string_view content);

}  // namespace weir
