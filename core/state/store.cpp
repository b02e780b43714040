// Point reads and writes, and the record cache's rules, which are those of Kafka Streams to the byte.
#include "core/state/store.h"

#include <algorithm>

#include "core/state/store_state.h"

namespace weir {
namespace {

using Layout = StoreSpec::Layout;
using CacheEvent = StoreHost::CacheEvent;

std::int64_t entryBytes(const StoreSpec& spec, std::string_view key, Bytes value, std::string_view topic,
                        Headers headers) {
    constexpr std::size_t kFixed = 45, kSegmentId = 8;
    std::size_t bytes = kFixed + key.size() + topic.size();
    if (spec.layout != Layout::KeyValue) bytes += kSegmentId + (spec.indexedByTime ? 1 : 0);
    if (value) bytes += value->size() + (spec.layout == Layout::Session ? 0 : sizeof(Millis));
    forEachHeader(headers, [&](std::string_view name, Bytes text) { bytes += name.size() + text.value_or("").size(); });
    return static_cast<std::int64_t>(bytes);
}

Bytes valueBytes(const std::optional<StoredRow>& row) { return row ? Bytes(row->value) : std::nullopt; }

/// A dirty entry, copied out because the nodes that a flush runs may change the cache.
struct Flushing {
    std::string_view key;
    std::string_view oldValue;
    Headers headers;
    Origin origin;
    Millis timestamp;
    bool existed;
    bool glimpsed;
    bool deleted;
};

}  // namespace

const StoreSpec& Store::spec() const { return state_.spec(); }
Datum Store::keyOf(std::string_view rowKey) const {
    return Datum::ofBytes(state_.formattedKey(rowKey), spec().formats.key);
}
bool Store::isCached(std::string_view key) const { return state_.cache_->find(key) != StoreCache::kNone; }

Record Store::update(std::string_view key, Bytes value, Millis timestamp, Headers headers, Origin origin) const {
    return {keyOf(key), Datum::ofBytes(value, spec().formats.value),
            spec().layout == Layout::Session ? state_.timeOf(key) : timestamp, headers, origin};
}

std::optional<StoredRow> Store::read(std::string_view key) {
    const Row* row = state_.find(key, host_.storage());
    if (row == nullptr) return std::nullopt;
    return StoredRow{key, host_.arena().copy(row->value), row->timestamp};
}

std::optional<StoredRow> Store::get(std::string_view key) {
    const std::optional<StoredRow> row = read(key);
    if (!spec().cached) return row;
    StoreCache& cache = state_.cache_.edit();
    if (row && spec().layout == Layout::KeyValue) {
        if (const StoreCache::Slot slot = cache.use(key); cache[slot].bytes == 0) {
            resize(slot, entryBytes(spec(), key, row->value, "", ""));
            makeRoom();
        }
    } else if (const StoreCache::Slot slot = cache.find(key); slot != StoreCache::kNone) {
        cache.touch(slot);
    }
    return row;
}

void Store::noteGlimpse(std::string_view key) {
    if (state_.cache_->dirtyCount() == 0) return;
    if (const StoreCache::Slot slot = state_.cache_->find(key); slot != StoreCache::kNone)
        state_.cache_.edit()[slot].pending.glimpsed = true;
}

void Store::log(std::string_view key, Bytes value, Millis timestamp, Headers headers) {
    state_.noteLogged(key, value, timestamp);
    if (spec().changelog == kNoTopic) return;
    state_.hasLogged_ = true;
    host_.logChange(spec().changelog, {key, value, spec().logsHeaders ? headers : Headers(), timestamp});
}

void Store::put(std::string_view key, Bytes value, Millis timestamp, const Record& cause) {
    if (host_.traced()) [[unlikely]]
        note(value ? RowAccess::Write : RowAccess::Delete, key, key.substr(0, key.size() - state_.suffixSize()));
    if (spec().cached) {
        putCached(key, value, timestamp, cause);
        return;
    }
    state_.write(key, value, timestamp, host_.storage(), host_.arena());
    log(key, value, timestamp, cause.headers);
}

void Store::putCached(std::string_view key, Bytes value, Millis timestamp, const Record& cause) {
    StoreCache& cache = state_.cache_.edit();
    const StoreCache::Slot slot = cache.use(key);
    StoreCache::Pending& pending = cache[slot].pending;
    if (cache[slot].dirty) {
        host_.noteCache(id_, CacheEvent::Merged, [&] {
            return update(key, valueBytes(read(key)), pending.timestamp, pending.headers, pending.origin);
        });
    } else {
        const Row* old = state_.find(key, host_.storage());
        pending.existed = old != nullptr;
        pending.glimpsed = false;
        if (old != nullptr) {
            pending.oldValue = old->value;
            pending.oldTimestamp = old->timestamp;
        }
    }
    pending.timestamp = value ? timestamp : cause.timestamp;
    pending.headers = cause.headers;
    pending.origin = cause.origin;
    cache.markDirty(slot);
    state_.write(key, value, timestamp, host_.storage(), host_.arena());
    resize(slot, entryBytes(spec(), key, value, host_.topicName(cause.origin.topic), cause.headers));
    host_.noteCache(id_, CacheEvent::Cached,
                    [&] { return update(key, value, timestamp, cause.headers, cause.origin); });
    makeRoom();
}

void Store::resize(StoreCache::Slot slot, std::int64_t bytes) {
    const std::int64_t growth = bytes - std::exchange(state_.cache_.edit()[slot].bytes, bytes);
    state_.cacheBytes_ += growth;
    host_.cacheBudget().used += growth;
}

void Store::makeRoom() {
    CacheBudget& budget = host_.cacheBudget();
    while (budget.used > budget.limit) {
        StoreCache& cache = state_.cache_.edit();
        const StoreCache::Slot eldest = cache.leastRecentlyUsed();
        if (eldest == StoreCache::kNone) return;
        const std::int64_t freed = cache[eldest].bytes;
        cache[eldest].dirty ? flushStartingWith(eldest) : cache.remove(eldest);
        // Only now, as in Kafka Streams: the stores that the flush wrote to still saw a full cache.
        state_.cacheBytes_ -= freed;
        budget.used -= freed;
    }
}

void Store::flush() {
    if (state_.cache_->dirtyCount() > 0) flushStartingWith(StoreCache::kNone);
}

void Store::flushStartingWith(StoreCache::Slot evicted) {
    Arena& arena = host_.arena();
    const Arena::Scope wholeFlush(arena);
    StoreCache& cache = state_.cache_.edit();
    const std::span<Flushing> entries = arena.allocate<Flushing>(cache.dirtyCount());
    for (Flushing& entry : entries) {
        const StoreCache::Slot slot = evicted != StoreCache::kNone ? evicted : cache.firstDirty();
        const StoreCache::Pending& pending = cache[slot].pending;
        entry = {arena.copy(cache[slot].key),
                 arena.copy(spec().sendsOldValues ? std::string_view(pending.oldValue) : ""),
                 arena.copy(pending.headers),
                 pending.origin,
                 pending.timestamp,
                 pending.existed,
                 pending.glimpsed,
                 false};
        std::exchange(evicted, StoreCache::kNone) == slot ? cache.remove(slot) : cache.markClean(slot);
    }
    for (Flushing& entry : entries) {
        const Arena::Scope oneEntry(arena);
        const Bytes value = valueBytes(read(entry.key));
        entry.deleted = !value;
        Record record = update(entry.key, value, entry.timestamp, entry.headers, entry.origin);
        if (!value && !entry.existed) {
            host_.noteCache(id_, CacheEvent::NeverStored, [&] { return record; });
            record.glimpse = Glimpse::Withdrawn;
            if (entry.glimpsed) host_.flushed(id_, record);
            continue;
        }
        if (entry.glimpsed) record.glimpse = Glimpse::Seen;
        note(RowAccess::Resume, entry.key);
        log(entry.key, value, entry.timestamp, entry.headers);
        if (entry.existed && spec().sendsOldValues)
            record.oldValue = Datum::ofBytes(entry.oldValue, spec().formats.value);
        // Kafka Streams reads the old value from below the cache, where an expired session is hidden.
        if (!value && spec().layout == Layout::Session && state_.timeOf(entry.key) < clock() - spec().retention) {
            host_.noteCache(id_, CacheEvent::NeverStored, [&] { return record; });
        } else {
            host_.flushed(id_, record);
        }
        note(RowAccess::Leave, entry.key);
    }
    for (const Flushing& entry : entries) {
        const StoreCache::Slot slot = entry.deleted ? cache.find(entry.key) : StoreCache::kNone;
        if (slot == StoreCache::kNone || cache[slot].dirty) continue;
        resize(slot, 0);
        cache.remove(slot);
    }
}

}  // namespace weir
