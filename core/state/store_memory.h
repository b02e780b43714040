#pragma once

#include <absl/functional/function_ref.h>

#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/copy_on_write.h"
#include "core/ports/storage.h"
#include "core/state/rows.h"

namespace weir {

/// Storage failed while a record was processed. It passes every `onError`, and ends the run.
struct StorageFailure : std::exception {
    explicit StorageFailure(Error cause) : error(std::move(cause)) {}
    Error error;
};

/// The rows of one store in one task: all that is not yet in Storage, and as much of the rest as the budget allows.
/// It changes no result. Rows are split into segments, which expire whole.
class StoreMemory {
public:
    using SegmentId = std::int64_t;
    /// Returns false to stop. It must not change this store.
    using Visitor = absl::FunctionRef<bool(std::string_view key, std::string_view value, Millis timestamp)>;

    /// Its keys in Storage start with `prefix`.
    StoreMemory(std::string prefix, RowOrder order) : prefix_(std::move(prefix)), order_(order) {}

    /// Takes on a segment that Storage holds, and reads it whole if that needs no more than `room`, which it lowers.
    void adopt(SegmentId id, Storage& storage, std::int64_t& room);

    /// Null if absent. Valid until the next call.
    const Row* get(SegmentId id, std::string_view key, Storage& storage);
    /// Null deletes.
    void put(SegmentId id, std::string_view key, Bytes value, Millis timestamp);
    /// Visits the keys from `from` to `to`, both included, in segments `first` to `last`. Without `to`, to the end.
    void scan(SegmentId first, SegmentId last, std::string_view from, Bytes to, Storage& storage, Visitor visit);
    /// The greatest key of a store in total order.
    [[nodiscard]] OwnedBytes lastKey(Storage& storage) const;
    /// Every row, in no particular order.
    void forEach(Storage& storage, Visitor visit) const;

    void dropSegmentsBefore(SegmentId id);
    /// Adds what Storage lacks to `batch`, and takes it as written.
    void save(WriteBatch& batch);
    /// Frees the segments that Storage holds in full, oldest first, until `excess` is no longer positive.
    void evict(std::int64_t& excess);

    [[nodiscard]] std::vector<SegmentId> segmentIds() const;
    /// An estimate of the memory in use.
    [[nodiscard]] std::int64_t bytes() const { return bytes_; }

private:
    struct Content {
        Rows rows;
        std::vector<std::string> changed;  ///< Keys that were unsaved at some time since the last save.
        std::vector<std::string> erased;   ///< Keys that Storage has, and `rows` no longer.
    };
    struct Segment {
        CopyOnWrite<Content> content;
        std::int64_t bytes = 0;
        bool complete = true;  ///< A key that is not in memory does not exist.
        bool stored = false;
        /// In total order, no key is below this. A queue's reads start here, and not among all that it has deleted.
        std::string floor;
    };

    Segment& segment(SegmentId id);
    [[nodiscard]] std::string storageKey(SegmentId id, std::string_view key) const;
    bool scanSegment(SegmentId id, const Segment& segment, std::string_view from, Bytes to, Storage& storage,
                     Visitor visit) const;
    bool scanStorage(SegmentId id, std::string_view from, Bytes to, Storage& storage, Visitor visit) const;
    Row& remember(Segment& segment, std::string_view key, Bytes value, Millis timestamp);
    void account(Segment& segment, std::int64_t bytes);
    void saveSegment(SegmentId id, Segment& segment, WriteBatch& batch);

    std::string prefix_;
    RowOrder order_;
    std::map<SegmentId, Segment> segments_;
    std::vector<SegmentId> dropped_;  ///< Still to be erased from Storage.
    std::int64_t bytes_ = 0;
};

}  // namespace weir
