#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <vector>

#include "core/ports/storage.h"
#include "core/ports/wire.h"
#include "core/state/store_spec.h"

namespace weir {

class StoreState;

/// The record cache's size, shared by all stores of a worker.
struct CacheBudget {
    std::int64_t limit = 0;
    std::int64_t used = 0;
};

/// What a store needs from the task that it is in.
class StoreHost {
public:
    enum class CacheEvent : std::uint8_t { Cached, Merged, NeverStored };

    StoreHost(Arena& arena, Storage& storage, CacheBudget& budget, bool traced)
        : arena_(arena), storage_(storage), budget_(budget), traced_(traced) {}
    virtual ~StoreHost() = default;

    [[nodiscard]] Arena& arena() const { return arena_; }
    [[nodiscard]] Storage& storage() const { return storage_; }
    [[nodiscard]] CacheBudget& cacheBudget() const { return budget_; }

    /// Someone follows the run, so words are worth making.
    [[nodiscard]] bool traced() const { return traced_; }

    /// Empty for kNoTopic.
    [[nodiscard]] virtual std::string_view topicName(TopicId topic) const = 0;
    virtual void logChange(TopicId changelog, const WireRecord& change) = 0;
    /// An update leaves the cache. This runs the nodes below, which may use any store.
    virtual void flushed(StoreId store, const Record& update) = 0;
    /// `update` is made only if someone follows the run.
    virtual void noteCache(StoreId store, CacheEvent event, absl::FunctionRef<Record()> update) = 0;
    /// Called only when traced.
    virtual void noteRow(StoreId store, RowAccess access, Bytes key, std::string_view userKey) = 0;

private:
    Arena& arena_;
    Storage& storage_;
    CacheBudget& budget_;
    bool traced_;
};

/// A copy in the arena.
struct StoredRow {
    std::string_view key;
    std::string_view value;
    Millis timestamp = kNoTime;
};

/// A short-lived handle through which an operator uses a store: record cache, then changelog, then store memory.
/// Keys are those of the changelog. Any call on a cached store may flush it, and so run the nodes below.
class Store {
public:
    /// Returns false to stop.
    using RowVisitor = absl::FunctionRef<bool(const StoredRow&)>;

    Store(StoreId id, StoreState& state, StoreHost& host) : id_(id), state_(state), host_(host) {}

    [[nodiscard]] const StoreSpec& spec() const;

    /// Tells a trace how a row is used. It changes nothing.
    void note(RowAccess access, Bytes rowKey, std::string_view userKey = {}) const {
        if (host_.traced()) [[unlikely]]
            host_.noteRow(id_, access, rowKey, userKey);
    }
    /// The value of a row that a result is made from; null if there is none.
    [[nodiscard]] Datum use(const std::optional<StoredRow>& row) const {
        note(RowAccess::Use, row ? Bytes(row->key) : std::nullopt);
        return valueOf(row);
    }
    [[nodiscard]] Datum valueOf(const std::optional<StoredRow>& row) const {
        return row ? Datum::ofBytes(row->value, spec().formats.value) : Datum();
    }

    std::optional<StoredRow> get(std::string_view key);
    /// As get(), and leaves the cache as it is.
    std::optional<StoredRow> read(std::string_view key);
    /// If the key waits in the cache, its flush will tell joins that they have seen it. See Glimpse.
    void noteGlimpse(std::string_view key);
    /// Null deletes. `cause` gives the headers and origin that a flush sends on.
    void put(std::string_view key, Bytes value, Millis timestamp, const Record& cause);
    /// Logs and sends on all that waits in the cache, in order of last write.
    void flush();

    /// For a scanned KeyValue store: from `from` to `to`, both included. `visit` must not change the store.
    void scan(std::string_view from, Bytes to, RowVisitor visit);
    std::optional<std::string_view> lastKey();

    /// The key of a row in the Window layout, or with `start` in the Session layout.
    [[nodiscard]] std::string_view windowKey(std::string_view key, Millis time, std::int32_t sequence = 0) const;
    [[nodiscard]] std::string_view sessionKey(std::string_view key, Window session) const;
    [[nodiscard]] Millis timeOf(const StoredRow& row) const;
    /// The key of a row, in the spec's key format.
    [[nodiscard]] Datum keyOf(std::string_view rowKey) const;
    /// The largest time that has reached the changelog.
    [[nodiscard]] Millis clock() const;
    [[nodiscard]] bool isCached(std::string_view key) const;

    struct TimeRange {
        Millis from = 0;
        Millis to = kNever;
        Millis oldestVisible = 0;  ///< Earlier rows are seen only while they are in the cache.
        bool backwards = false;
        Millis lastStart = kNever;  ///< For sessions: the reading ends at the first that starts later.
    };
    /// One key's rows by time, as they were at the call: `visit` may change the store.
    void scanKey(std::string_view key, const TimeRange& range, RowVisitor visit);

    /// For a store that is indexed by time: up to `limit` rows from `from` to `to`, by time and then key.
    std::vector<StoredRow> rowsByTime(Millis from, Millis to, std::size_t limit = SIZE_MAX);
    [[nodiscard]] std::int64_t rowCount() const;

protected:
    void log(std::string_view key, Bytes value, Millis timestamp, Headers headers);

    StoreId id_;
    StoreState& state_;
    StoreHost& host_;

private:
    void putCached(std::string_view key, Bytes value, Millis timestamp, const Record& cause);
    void resize(std::uint32_t slot, std::int64_t bytes);
    void makeRoom();
    void flushStartingWith(std::uint32_t evicted);
    [[nodiscard]] Record update(std::string_view key, Bytes value, Millis timestamp, Headers headers,
                                Origin origin) const;
};

/// The handle for the Versioned layout, which is never cached.
class VersionedStore : private Store {
public:
    enum class Put : std::uint8_t { Latest, OutOfOrder, TooOld };

    explicit VersionedStore(const Store& store) : Store(store) {}

    /// The newest version that is not after `time`.
    std::optional<StoredRow> asOf(std::string_view key, Millis time);
    Put putVersion(std::string_view key, Bytes value, Millis timestamp);

private:
    /// It may be a tombstone, which has no timestamp of its own.
    std::optional<StoredRow> newestUpTo(std::string_view key, Millis time);
};

}  // namespace weir
