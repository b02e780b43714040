#pragma once

#include <map>
#include <string>

#include "core/base/copy_on_write.h"
#include "core/ports/storage.h"

namespace weir {

/// A simulated disk. A copy shares its content until either is written.
class MemoryStorage final : public Storage {
public:
    Result<bool> get(std::string_view key, std::string& value) override;
    Status scan(std::string_view from, std::string_view until, Visitor visit) override;
    Status write(const WriteBatch& batch) override;

    [[nodiscard]] std::size_t size() const { return entries_->size(); }

private:
    CopyOnWrite<std::map<std::string, std::string, std::less<>>> entries_;
};

}  // namespace weir
