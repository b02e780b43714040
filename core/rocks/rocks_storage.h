#pragma once

#include <filesystem>
#include <memory>

#include "core/ports/storage.h"

namespace weir {

/// Opens or creates a RocksDB database. It has no write-ahead log: what was written reaches the disk as memory
/// fills, and when the storage is destroyed.
Result<std::unique_ptr<Storage>> openRocksStorage(const std::filesystem::path& folder);

}  // namespace weir
