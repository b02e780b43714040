#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>

#include "core/base/time.h"

namespace weir {

struct Row {
    std::string value;
    Millis timestamp = kNoTime;
    bool absent = true;    ///< Stands for a key that has no value, to hide or to spare a read of Storage.
    bool unsaved = false;  ///< Differs from Storage.
    bool stored = false;   ///< Storage may have this key.
};

/// Which keys can be read in order.
struct RowOrder {
    enum class Kind : std::uint8_t {
        None,
        WithinKey,  ///< Those that differ only in their last `suffixSize` bytes: one key's times.
        Total,
    };
    Kind kind = Kind::None;
    std::size_t suffixSize = 0;
};

/// The rows of one segment, in the cheapest structure that gives their order.
class Rows {
public:
    /// Keyed by what follows the group's prefix.
    using Group = absl::btree_map<std::string, Row, std::less<>>;

    explicit Rows(RowOrder order = {}) : order_(order) {}

    [[nodiscard]] const Row* find(std::string_view key) const;
    /// Adds an absent row if there is none.
    Row& at(std::string_view key);
    void erase(std::string_view key);

    /// What all keys in order with this one start with.
    [[nodiscard]] std::string_view groupPrefix(std::string_view key) const {
        return key.substr(0, order_.kind == RowOrder::Kind::Total ? 0 : key.size() - order_.suffixSize);
    }
    [[nodiscard]] const Group* group(std::string_view prefix) const;

    /// In no particular order.
    template <class Visit>
    void forEach(Visit visit) const {
        for (const auto& [key, row] : unordered_) visit(key, row);
        for (const auto& [prefix, rows] : groups_) {
            for (const auto& [suffix, row] : rows) visit(prefix + suffix, row);
        }
    }

private:
    RowOrder order_;
    absl::flat_hash_map<std::string, Row> unordered_;
    absl::flat_hash_map<std::string, Group> groups_;
};

}  // namespace weir
