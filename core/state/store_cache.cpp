#include "core/state/store_cache.h"

namespace weir {

void StoreCache::unlink(std::vector<Link>& ring, Slot slot) {
    const Link link = ring[slot];
    ring[link.previous].next = link.next;
    ring[link.next].previous = link.previous;
    ring[slot] = {slot, slot};
}

void StoreCache::moveToEnd(std::vector<Link>& ring, Slot slot) {
    if (ring[kNone].previous == slot) return;
    unlink(ring, slot);
    ring[slot] = {ring[kNone].previous, kNone};
    ring[ring[kNone].previous].next = slot;
    ring[kNone].previous = slot;
}

StoreCache::Slot StoreCache::use(std::string_view key) {
    Slot& slot = slots_[key];
    if (slot == kNone) {
        if (free_.empty()) {
            slot = static_cast<Slot>(entries_.size());
            entries_.emplace_back();
            byUse_.push_back({slot, slot});
            byWrite_.push_back({slot, slot});
        } else {
            slot = free_.back();
            free_.pop_back();
        }
        entries_[slot].key = key;
        if (ordered_) sorted_.emplace(key);
    }
    touch(slot);
    return slot;
}

void StoreCache::markDirty(Slot slot) {
    if (!std::exchange(entries_[slot].dirty, true)) ++dirtyCount_;
    moveToEnd(byWrite_, slot);
}

void StoreCache::markClean(Slot slot) {
    if (!std::exchange(entries_[slot].dirty, false)) return;
    --dirtyCount_;
    unlink(byWrite_, slot);
    std::string().swap(entries_[slot].pending.oldValue);
}

void StoreCache::remove(Slot slot) {
    markClean(slot);
    unlink(byUse_, slot);
    slots_.erase(entries_[slot].key);
    if (ordered_) sorted_.erase(entries_[slot].key);
    entries_[slot].bytes = 0;
    free_.push_back(slot);
}

std::span<const std::string_view> StoreCache::keysBetween(std::string_view from, std::string_view to, bool backwards,
                                                          std::size_t limit, Arena& arena) const {
    if (sorted_.empty() || to < from) return {};
    const std::span<std::string_view> keys = arena.allocate<std::string_view>(limit);
    std::size_t count = 0;
    auto first = sorted_.lower_bound(from), last = sorted_.upper_bound(to);
    for (std::size_t seen = 0; first != last && seen < limit; ++seen) {
        const std::string& key = backwards ? *--last : *first++;
        if (key.size() == from.size()) keys[count++] = arena.copy(key);
    }
    return keys.first(count);
}

}  // namespace weir
