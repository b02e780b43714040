#include "core/state/rows.h"

namespace weir {

const Rows::Group* Rows::group(std::string_view prefix) const {
    const auto found = groups_.find(prefix);
    return found == groups_.end() ? nullptr : &found->second;
}

const Row* Rows::find(std::string_view key) const {
    if (order_.kind == RowOrder::Kind::None) {
        const auto found = unordered_.find(key);
        return found == unordered_.end() ? nullptr : &found->second;
    }
    const std::string_view prefix = groupPrefix(key);
    const Group* rows = group(prefix);
    if (rows == nullptr) return nullptr;
    const auto found = rows->find(key.substr(prefix.size()));
    return found == rows->end() ? nullptr : &found->second;
}

Row& Rows::at(std::string_view key) {
    if (order_.kind == RowOrder::Kind::None) return unordered_[key];
    const std::string_view prefix = groupPrefix(key);
    return groups_[prefix][key.substr(prefix.size())];
}

void Rows::erase(std::string_view key) {
    if (order_.kind == RowOrder::Kind::None) {
        unordered_.erase(key);
        return;
    }
    const std::string_view prefix = groupPrefix(key);
    const auto found = groups_.find(prefix);
    if (found == groups_.end()) return;
    found->second.erase(key.substr(prefix.size()));
    if (found->second.empty()) groups_.erase(found);
}

}  // namespace weir
