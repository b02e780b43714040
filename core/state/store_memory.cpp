#include "core/state/store_memory.h"

#include <algorithm>

namespace weir {
namespace {

/// What a row and a listed key take besides their text, with the slack of their containers.
constexpr std::int64_t kRowOverhead = 128;
constexpr std::int64_t kListedKeyOverhead = 48;

std::int64_t sizeOf(std::string_view text) { return static_cast<std::int64_t>(text.size()); }

template <class T>
T orThrow(Result<T> result) {
    if (!result) throw StorageFailure(result.error());
    if constexpr (!std::is_void_v<T>) return *result;
}

}  // namespace

std::string StoreMemory::storageKey(SegmentId id, std::string_view key) const {
    std::string full = prefix_;
    appendBigEndian(full, id);
    full += key;
    return full;
}

StoreMemory::Segment& StoreMemory::segment(SegmentId id) {
    if (const auto found = segments_.find(id); found != segments_.end()) return found->second;
    return segments_.emplace(id, Segment{CopyOnWrite(Content{Rows(order_)})}).first->second;
}

void StoreMemory::account(Segment& segment, std::int64_t bytes) {
    segment.bytes += bytes;
    bytes_ += bytes;
}

Row& StoreMemory::remember(Segment& segment, std::string_view key, Bytes value, Millis timestamp) {
    Row& row = segment.content.edit().rows.at(key);
    row = {.value = std::string(value.value_or("")), .timestamp = timestamp, .absent = !value, .stored = true};
    account(segment, kRowOverhead + sizeOf(key) + sizeOf(row.value));
    return row;
}

void StoreMemory::adopt(SegmentId id, Storage& storage, std::int64_t& room) {
    Segment& adopted = segment(id);
    adopted.stored = true;
    adopted.complete =
        scanStorage(id, "", std::nullopt, storage, [&](std::string_view key, std::string_view value, Millis timestamp) {
            remember(adopted, key, value, timestamp);
            return adopted.bytes <= room;
        });
    room -= adopted.bytes;
}

const Row* StoreMemory::get(SegmentId id, std::string_view key, Storage& storage) {
    const auto found = segments_.find(id);
    if (found == segments_.end()) return nullptr;
    const Row* row = found->second.content->rows.find(key);
    if (row == nullptr && !found->second.complete) {
        std::string stored;
        row = orThrow(storage.get(storageKey(id, key), stored))
                  ? &remember(found->second, key, std::string_view(stored).substr(sizeof(Millis)),
                              readBigEndian<Millis>(stored))
                  : &remember(found->second, key, std::nullopt, kNoTime);
    }
    return row == nullptr || row->absent ? nullptr : row;
}

void StoreMemory::put(SegmentId id, std::string_view key, Bytes value, Millis timestamp) {
    Segment& target = segment(id);
    Content& content = target.content.edit();
    if (value && key < target.floor) target.floor = key;
    Row& row = content.rows.at(key);
    if (!row.unsaved && !row.stored) account(target, kRowOverhead + sizeOf(key));
    account(target, sizeOf(value.value_or("")) - sizeOf(row.value));
    if (!value && target.complete) {
        if (row.stored) content.erased.emplace_back(key);
        account(target, (row.stored ? kListedKeyOverhead : 0) - kRowOverhead - sizeOf(key));
        content.rows.erase(key);
        return;
    }
    if (!row.unsaved) {
        content.changed.emplace_back(key);
        account(target, kListedKeyOverhead);
    }
    row.value.assign(value.value_or(""));
    row.timestamp = timestamp;
    row.absent = !value;
    row.unsaved = true;
}

bool StoreMemory::scanStorage(SegmentId id, std::string_view from, Bytes to, Storage& storage, Visitor visit) const {
    bool more = true;
    const std::string until = to ? storageKey(id, *to) + '\0' : storageKey(id + 1, "");
    orThrow(storage.scan(storageKey(id, from), until, [&](std::string_view key, std::string_view value) {
        key.remove_prefix(prefix_.size() + sizeof(SegmentId));
        return more = visit(key, value.substr(sizeof(Millis)), readBigEndian<Millis>(value));
    }));
    return more;
}

bool StoreMemory::scanSegment(SegmentId id, const Segment& segment, std::string_view from, Bytes to, Storage& storage,
                              Visitor visit) const {
    const std::string_view prefix = segment.content->rows.groupPrefix(from);
    const Rows::Group* group = segment.content->rows.group(prefix);
    if (group == nullptr && segment.complete) return true;
    static const Rows::Group kEmpty;
    const Rows::Group& rows = group != nullptr ? *group : kEmpty;
    auto next = rows.lower_bound(from.substr(prefix.size()));
    std::string key;
    bool covered = false;
    const auto visitMemoryUpTo = [&](Bytes last) {
        for (covered = false; next != rows.end() && (!last || next->first <= last->substr(prefix.size())); ++next) {
            covered = last && next->first == last->substr(prefix.size());
            if (!next->second.absent &&
                !visit(key.assign(prefix).append(next->first), next->second.value, next->second.timestamp))
                return false;
        }
        return true;
    };
    const auto merge = [&](std::string_view storedKey, std::string_view value, Millis timestamp) {
        // A longer key that starts with ours can sort among our times.
        if (order_.kind == RowOrder::Kind::WithinKey && storedKey.size() != from.size()) return true;
        return visitMemoryUpTo(storedKey) && (covered || visit(storedKey, value, timestamp));
    };
    return (segment.complete || scanStorage(id, from, to, storage, merge)) && visitMemoryUpTo(to);
}

void StoreMemory::scan(SegmentId first, SegmentId last, std::string_view from, Bytes to, Storage& storage,
                       Visitor visit) {
    for (auto at = segments_.lower_bound(first); at != segments_.end() && at->first <= last; ++at) {
        Segment& each = at->second;
        const bool fromFloor = order_.kind == RowOrder::Kind::Total && !each.complete && from <= each.floor;
        if (!fromFloor) {
            if ((to && *to < from) || !scanSegment(at->first, each, from, to, storage, visit)) return;
            continue;
        }
        if (to && *to < each.floor) continue;
        OwnedBytes lowest;
        const bool more = scanSegment(at->first, each, each.floor, to, storage,
                                      [&](std::string_view key, std::string_view value, Millis timestamp) {
                                          if (!lowest) lowest = key;
                                          return visit(key, value, timestamp);
                                      });
        if (lowest || to) each.floor = lowest ? *lowest : *to;
        if (!more) return;
    }
}

OwnedBytes StoreMemory::lastKey(Storage& storage) const {
    if (segments_.empty()) return std::nullopt;
    const auto& [id, newest] = *segments_.rbegin();
    const Rows::Group* rows = newest.content->rows.group("");
    if (newest.complete) return rows == nullptr ? OwnedBytes() : rows->rbegin()->first;
    // Storage reads only forwards, so start from the greatest key that memory has.
    std::string from;
    if (rows != nullptr) {
        const auto present =
            std::find_if(rows->rbegin(), rows->rend(), [](const auto& entry) { return !entry.second.absent; });
        if (present != rows->rend()) from = present->first;
    }
    OwnedBytes last;
    scanSegment(id, newest, from, std::nullopt, storage, [&](std::string_view key, std::string_view, Millis) {
        last = key;
        return true;
    });
    return last;
}

void StoreMemory::forEach(Storage& storage, Visitor visit) const {
    for (const auto& [id, each] : segments_) {
        const Rows& rows = each.content->rows;
        rows.forEach(
            [&](std::string_view key, const Row& row) { return row.absent || visit(key, row.value, row.timestamp); });
        if (each.complete) continue;
        scanStorage(id, "", std::nullopt, storage, [&](std::string_view key, std::string_view value, Millis timestamp) {
            return rows.find(key) != nullptr || visit(key, value, timestamp);
        });
    }
}

void StoreMemory::dropSegmentsBefore(SegmentId id) {
    while (!segments_.empty() && segments_.begin()->first < id) {
        if (segments_.begin()->second.stored) dropped_.push_back(segments_.begin()->first);
        bytes_ -= segments_.begin()->second.bytes;
        segments_.erase(segments_.begin());
    }
}

void StoreMemory::saveSegment(SegmentId id, Segment& segment, WriteBatch& batch) {
    Content& content = segment.content.edit();
    account(segment, -kListedKeyOverhead * static_cast<std::int64_t>(content.changed.size() + content.erased.size()));
    for (const std::string& key : std::exchange(content.erased, {}))
        batch.writes.push_back({storageKey(id, key), std::nullopt});
    std::ranges::sort(content.changed);
    for (const std::string& key : std::exchange(content.changed, {})) {
        if (const Row* found = content.rows.find(key); found == nullptr || !found->unsaved) continue;
        Row& row = content.rows.at(key);
        WriteBatch::Write& write = batch.writes.emplace_back(storageKey(id, key));
        if (row.absent) {
            account(segment, -kRowOverhead - sizeOf(key));
            content.rows.erase(key);
            continue;
        }
        appendBigEndian(write.value.emplace(), row.timestamp);
        *write.value += row.value;
        row.unsaved = false;
        row.stored = true;
    }
    segment.stored = true;
}

void StoreMemory::save(WriteBatch& batch) {
    for (const SegmentId id : std::exchange(dropped_, {}))
        batch.erased.push_back({storageKey(id, ""), storageKey(id + 1, "")});
    for (auto& [id, each] : segments_) {
        if (!each.content->changed.empty() || !each.content->erased.empty()) saveSegment(id, each, batch);
    }
}

void StoreMemory::evict(std::int64_t& excess) {
    for (auto& [id, each] : segments_) {
        if (excess <= 0) return;
        if (each.bytes == 0 || !each.content->changed.empty() || !each.content->erased.empty()) continue;
        excess -= each.bytes;
        account(each, -each.bytes);
        each.content = CopyOnWrite(Content{Rows(order_)});
        each.complete = false;
    }
}

std::vector<StoreMemory::SegmentId> StoreMemory::segmentIds() const {
    std::vector<SegmentId> ids;
    ids.reserve(segments_.size());
    for (const auto& [id, each] : segments_) ids.push_back(id);
    return ids;
}

}  // namespace weir
