#include "simulator/memory_storage.h"

namespace weir {

Result<bool> MemoryStorage::get(std::string_view key, std::string& value) {
    const auto found = entries_->find(key);
    if (found == entries_->end()) return false;
    value = found->second;
    return true;
}

Status MemoryStorage::scan(std::string_view from, std::string_view until, Visitor visit) {
    for (auto at = entries_->lower_bound(from); at != entries_->end() && at->first < until; ++at) {
        if (!visit(at->first, at->second)) break;
    }
    return {};
}

Status MemoryStorage::write(const WriteBatch& batch) {
    auto& entries = entries_.edit();
    for (const auto& [from, until] : batch.erased) {
        if (from < until) entries.erase(entries.lower_bound(from), entries.lower_bound(until));
    }
    auto hint = entries.end();
    for (const auto& [key, value] : batch.writes) {
        if (value) {
            hint = std::next(entries.insert_or_assign(hint, key, *value));
        } else if (const auto found = entries.find(key); found != entries.end()) {
            hint = entries.erase(found);
        }
    }
    return {};
}

}  // namespace weir
