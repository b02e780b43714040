#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "core/value/record.h"

namespace weir {

/// One store's part of the record cache: which keys Kafka Streams would hold, in what order, and what a flush needs.
/// The values themselves are in store memory, which is written at once.
class StoreCache {
public:
    using Slot = std::uint32_t;
    static constexpr Slot kNone = 0;

    /// An update that waits for the flush.
    struct Pending {
        bool existed = false;   ///< The key had a value at the last flush.
        bool glimpsed = false;  ///< A join has used a value since then.
        std::string oldValue;   ///< The value at the last flush.
        Millis oldTimestamp = kNoTime;
        Millis timestamp = kNoTime;
        std::string headers;
        Origin origin;
    };
    struct Entry {
        std::string key;
        std::int64_t bytes = 0;  ///< As Kafka Streams counts them.
        bool dirty = false;
        Pending pending;
    };

    /// `ordered` also keeps the keys sorted, for keysBetween().
    explicit StoreCache(bool ordered = false) : ordered_(ordered), entries_(1), byUse_(1), byWrite_(1) {}

    [[nodiscard]] Slot find(std::string_view key) const {
        const auto found = slots_.find(key);
        return found == slots_.end() ? kNone : found->second;
    }
    /// Makes the key the most recently used, adding a clean entry of no size if it has none.
    Slot use(std::string_view key);
    void touch(Slot slot) { moveToEnd(byUse_, slot); }
    /// Also makes it the last to be flushed.
    void markDirty(Slot slot);
    void markClean(Slot slot);
    void remove(Slot slot);

    Entry& operator[](Slot slot) { return entries_[slot]; }
    const Entry& operator[](Slot slot) const { return entries_[slot]; }
    [[nodiscard]] Slot leastRecentlyUsed() const { return byUse_[kNone].next; }
    /// From kNone, the most recently used.
    [[nodiscard]] Slot usedBefore(Slot slot) const { return byUse_[slot].previous; }
    [[nodiscard]] Slot firstDirty() const { return byWrite_[kNone].next; }
    [[nodiscard]] std::size_t dirtyCount() const { return dirtyCount_; }

    /// Up to `limit` keys of the size of `from`, nearest first to where the reading starts.
    [[nodiscard]] std::span<const std::string_view> keysBetween(std::string_view from, std::string_view to,
                                                                bool backwards, std::size_t limit, Arena& arena) const;

private:
    /// Rings through slot kNone, by index so that a copy is whole. An unlinked slot points at itself.
    struct Link {
        Slot previous = kNone;
        Slot next = kNone;
    };
    static void unlink(std::vector<Link>& ring, Slot slot);
    static void moveToEnd(std::vector<Link>& ring, Slot slot);

    bool ordered_;
    absl::flat_hash_map<std::string, Slot> slots_;
    absl::btree_set<std::string, std::less<>> sorted_;
    std::vector<Entry> entries_;
    std::vector<Link> byUse_;
    std::vector<Link> byWrite_;
    std::vector<Slot> free_;
    std::size_t dirtyCount_ = 0;
};

}  // namespace weir
