// Reads by range, by time and by version.
#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "core/state/store.h"
#include "core/state/store_state.h"
#include "core/value/pack.h"

namespace weir {
namespace {

/// A range read refreshes the cache entries that it passes. Kafka Streams has no bound here, and is quadratic on a hot
/// key.
constexpr std::size_t kMostRefreshed = 32;

}  // namespace

std::string_view Store::windowKey(std::string_view key, Millis time, std::int32_t sequence) const {
    return pack(host_.arena(), key, time, sequence);
}
std::string_view Store::sessionKey(std::string_view key, Window session) const {
    return pack(host_.arena(), key, session.end, session.start);
}
Millis Store::timeOf(const StoredRow& row) const { return state_.timeOf(row.key); }
Millis Store::clock() const { return state_.clock_; }
std::int64_t Store::rowCount() const { return state_.rowCount_; }

void Store::scan(std::string_view from, Bytes to, RowVisitor visit) {
    state_.rows_.scan(0, 0, from, to, host_.storage(),
                      [&](std::string_view key, std::string_view value, Millis timestamp) {
                          return visit({host_.arena().copy(key), host_.arena().copy(value), timestamp});
                      });
}

std::optional<std::string_view> Store::lastKey() {
    return state_.rows_.lastKey(host_.storage()).transform([&](const std::string& key) {
        return host_.arena().copy(key);
    });
}

void Store::scanKey(std::string_view key, const TimeRange& range, RowVisitor visit) {
    const Millis from = std::max<Millis>(range.from, spec().cached ? 0 : std::max<Millis>(range.oldestVisible, 0));
    // No row is later than the clock unless it is cached, and a near bound keeps a read of Storage from straying among
    // longer keys.
    const Millis to = spec().cached ? std::min(range.to, kLatestTime) : std::min(range.to, clock());
    if (to < from) return;
    Arena& arena = host_.arena();
    const bool sessions = spec().layout == StoreSpec::Layout::Session;
    const std::string_view lowest = sessions ? sessionKey(key, {0, from}) : windowKey(key, from, 0);
    const std::string_view highest = sessions ? sessionKey(key, {-1, to}) : windowKey(key, to, -1);

    absl::InlinedVector<StoredRow, 8> rows;
    state_.rows_.scan(
        state_.segmentOf(lowest), state_.segmentOf(highest), lowest, highest, host_.storage(),
        [&](std::string_view rowKey, std::string_view value, Millis timestamp) {
            if (state_.timeOf(rowKey) < range.oldestVisible && !isCached(rowKey)) return true;
            if (sessions && readBigEndian<Millis>(rowKey, rowKey.size() - sizeof(Millis)) > range.lastStart)
                return false;
            rows.push_back({arena.copy(rowKey), arena.copy(value), timestamp});
            return true;
        });
    if (range.backwards) std::ranges::reverse(rows);

    const auto cached = state_.cache_->keysBetween(lowest, highest, range.backwards, kMostRefreshed, arena);
    std::size_t refreshed = 0;
    // Kafka Streams' merging iterator has always read the cache up to the first entry that is not before the row.
    const auto refreshUpTo = [&](Bytes rowKey) {
        const auto isBefore = [&](std::string_view other) {
            return !rowKey || (range.backwards ? other > *rowKey : other < *rowKey);
        };
        for (; refreshed < cached.size() && (refreshed == 0 || isBefore(cached[refreshed - 1])); ++refreshed) {
            if (const auto slot = state_.cache_->find(cached[refreshed]); slot != StoreCache::kNone)
                state_.cache_.edit().touch(slot);
        }
    };
    for (const StoredRow& row : rows) {
        refreshUpTo(row.key);
        if (!visit(row)) return;
    }
    refreshUpTo(std::nullopt);
}

std::vector<StoredRow> Store::rowsByTime(Millis from, Millis to, std::size_t limit) {
    std::vector<StoredRow> rows;
    from = std::max<Millis>(from, 0);
    to = std::min(to, kNever - 1);
    if (to < from) return rows;
    Arena& arena = host_.arena();
    const std::size_t timesSize = spec().layout == StoreSpec::Layout::Session ? 16 : 8;
    state_.byTime_.scan(from / state_.segmentLength_, to / state_.segmentLength_, from == 0 ? "" : pack(arena, from),
                        std::nullopt, host_.storage(), [&](std::string_view key, std::string_view, Millis) {
                            if (readBigEndian<Millis>(key) > to) return false;
                            rows.push_back({arena.copy(key.substr(timesSize))});
                            return rows.size() < limit;
                        });
    for (StoredRow& row : rows) row = read(row.key).value();
    return rows;
}

std::optional<StoredRow> VersionedStore::newestUpTo(std::string_view key, Millis time) {
    Arena& arena = host_.arena();
    std::optional<StoredRow> found;
    if (std::min(time, clock()) < 0) return found;
    state_.rows_.scan(0, 0, pack(arena, key, kNever - std::min(time, clock())), pack(arena, key, kNever),
                      host_.storage(), [&](std::string_view rowKey, std::string_view value, Millis timestamp) {
                          found = {arena.copy(rowKey), arena.copy(value), timestamp};
                          return false;
                      });
    return found;
}

std::optional<StoredRow> VersionedStore::asOf(std::string_view key, Millis time) {
    // Beyond the history only the latest version can answer.
    const auto found = newestUpTo(key, time < clock() - spec().retention ? kNever : time);
    return found && found->timestamp != kNoTime && found->timestamp <= time ? found : std::nullopt;
}

VersionedStore::Put VersionedStore::putVersion(std::string_view key, Bytes value, Millis timestamp) {
    if (timestamp < clock() - spec().retention) return Put::TooOld;
    const auto newest = newestUpTo(key, kNever);
    if (host_.traced()) [[unlikely]]
        note(value ? RowAccess::Write : RowAccess::Delete, pack(host_.arena(), key, kNever - timestamp), key);
    state_.writeVersion(key, value, timestamp, host_.storage(), host_.arena());
    log(key, value, timestamp, {});
    return newest && versionTime(newest->key) > timestamp ? Put::OutOfOrder : Put::Latest;
}

}  // namespace weir
