#pragma once

#include <string>
#include <vector>

#include "core/state/store_cache.h"
#include "core/state/store_memory.h"
#include "core/state/store_spec.h"

namespace weir {

/// How far a store has followed the topic that it can be rebuilt from.
struct Checkpoint {
    std::string topicUuid;
    std::vector<std::int64_t> offsets;  ///< One for a changelog; one a partition for a global table's topic.
    Millis savedAt = kNoTime;
};

/// The content of one store in one task, as a value. Operators reach it through Store. `spec` must outlive it.
class StoreState {
public:
    StoreState(const StoreSpec& spec, std::int32_t partition);

    /// What Storage holds of this store, if that was written for the same layout. Then call adopt() or wipe().
    [[nodiscard]] Result<std::optional<Checkpoint>> readCheckpoint(Storage& storage);
    /// Takes on the rows in Storage, reading at most `room` bytes of them into memory.
    void adopt(Storage& storage, std::int64_t& room);
    [[nodiscard]] Status wipe(Storage& storage);

    /// Replays one changelog record. False if its key cannot be of this store.
    [[nodiscard]] bool restore(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena);
    /// Writes the rows and the checkpoint in one batch. All that the store holds must be committed.
    [[nodiscard]] Status save(const Checkpoint& checkpoint, Storage& storage);
    /// Drops the segments that no read can reach.
    void expire();
    void evict(std::int64_t& excess);

    [[nodiscard]] const StoreSpec& spec() const { return *spec_; }
    [[nodiscard]] std::int64_t memoryBytes() const { return rows_.bytes() + byTime_.bytes(); }
    /// Changelog bytes that a restore would have to replay.
    [[nodiscard]] std::int64_t unsavedBytes() const { return unsavedBytes_; }
    /// It has written to its changelog since it was opened.
    [[nodiscard]] bool hasLogged() const { return hasLogged_; }
    [[nodiscard]] const StoreCache& cache() const { return *cache_; }
    [[nodiscard]] std::int64_t cacheBytes() const { return cacheBytes_; }
    [[nodiscard]] const StoreMemory& rows() const { return rows_; }

    /// Null if absent. Valid until the next call.
    const Row* find(std::string_view key, Storage& storage) { return rows_.get(segmentOf(key), key, storage); }

    /// The size of what follows the user's key in a row's key.
    [[nodiscard]] std::size_t suffixSize() const;
    /// The key of a row as the spec's key format has it.
    [[nodiscard]] std::string_view formattedKey(std::string_view key) const;
    /// The time in the key of a Window or Session row.
    [[nodiscard]] Millis timeOf(std::string_view key) const {
        return readBigEndian<Millis>(key, key.size() - suffixSize());
    }

private:
    friend class Store;
    friend class VersionedStore;

    [[nodiscard]] bool segmented() const { return segmentLength_ != kNever; }
    [[nodiscard]] StoreMemory::SegmentId segmentOf(std::string_view key) const {
        return segmented() ? timeOf(key) / segmentLength_ : 0;
    }
    /// Changes a row and its place in the time index.
    void write(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena);
    /// Adds a version, and removes those of the key that no read can reach.
    void writeVersion(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena);
    /// Accounts for a change that is now in the changelog.
    void noteLogged(std::string_view key, Bytes value, Millis timestamp);
    [[nodiscard]] std::string signature() const;

    const StoreSpec* spec_;
    std::string prefix_;
    Millis segmentLength_;
    StoreMemory rows_;
    StoreMemory byTime_;  ///< Keys are a time, then a row's key.
    CopyOnWrite<StoreCache> cache_;
    std::int64_t cacheBytes_ = 0;
    Millis clock_ = kNoTime;     ///< The largest time logged.
    std::int64_t rowCount_ = 0;  ///< Kept only for a KeyValue store that is indexed by time.
    std::vector<StoreMemory::SegmentId> storedSegments_;
    std::int64_t unsavedBytes_ = 0;
    bool hasLogged_ = false;
};

/// A version's row has the key, then kNever less its timestamp, so that the newest comes first.
/// A tombstone is a row whose own timestamp is kNoTime.
inline Millis versionTime(std::string_view rowKey) {
    return kNever - readBigEndian<Millis>(rowKey, rowKey.size() - sizeof(Millis));
}

}  // namespace weir
