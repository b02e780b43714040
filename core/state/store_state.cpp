#include "core/state/store_state.h"

#include <algorithm>
#include <array>

#include "core/value/pack.h"

namespace weir {
namespace {

using Layout = StoreSpec::Layout;

/// What follows a store's prefix in Storage.
constexpr char kCheckpointSpace = 'c', kRowSpace = 'r', kTimeSpace = 't', kEndOfSpaces = 'z';
constexpr Millis kShortestSegment = 60'000;

std::string storagePrefix(const StoreSpec& spec, std::int32_t partition) {
    std::string prefix = spec.name + '\0';
    appendBigEndian(prefix, partition);
    return prefix;
}

std::size_t suffixSizeOf(Layout layout) { return std::array<std::size_t, 4>{0, 12, 16, 8}[std::to_underlying(layout)]; }

RowOrder orderOf(const StoreSpec& spec) {
    if (!spec.scanned && spec.layout != Layout::Versioned) return {};
    return {spec.layout == Layout::KeyValue ? RowOrder::Kind::Total : RowOrder::Kind::WithinKey,
            suffixSizeOf(spec.layout)};
}

void appendNumbers(std::string& out, const std::vector<std::int64_t>& numbers) {
    appendBigEndian(out, static_cast<std::uint32_t>(numbers.size()));
    for (const std::int64_t number : numbers) appendBigEndian(out, number);
}

std::vector<std::int64_t> readNumbers(ByteReader& reader) {
    std::vector<std::int64_t> numbers;
    for (auto count = reader.number<std::uint32_t>(); count > 0 && reader.ok(); --count)
        numbers.push_back(reader.number<std::int64_t>());
    return numbers;
}

}  // namespace

StoreState::StoreState(const StoreSpec& spec, std::int32_t partition)
    : spec_(&spec),
      prefix_(storagePrefix(spec, partition)),
      segmentLength_(spec.layout == Layout::Window || spec.layout == Layout::Session
                         ? std::max(spec.retention / 2, kShortestSegment)
                         : kNever),
      rows_(prefix_ + kRowSpace, orderOf(spec)),
      byTime_(prefix_ + kTimeSpace, {RowOrder::Kind::Total}),
      cache_(StoreCache(spec.scanned)) {}

std::size_t StoreState::suffixSize() const { return suffixSizeOf(spec_->layout); }

std::string_view StoreState::formattedKey(std::string_view key) const {
    const bool keepsTime = spec_->formats.key.windowed() && segmented();
    if (keepsTime && spec_->layout == Layout::Session) return key;
    return key.substr(0, key.size() - suffixSize() + (keepsTime ? sizeof(Millis) : 0));
}

std::string StoreState::signature() const {
    return absl::StrCat(std::to_underlying(spec_->layout), "/", segmentLength_, "/", spec_->indexedByTime);
}

Result<std::optional<Checkpoint>> StoreState::readCheckpoint(Storage& storage) {
    std::string stored;
    WEIR_TRY(storage.get(prefix_ + kCheckpointSpace, stored));
    ByteReader reader(stored);
    if (reader.sized() != signature()) return std::nullopt;
    Checkpoint checkpoint{std::string(reader.sized().value_or("")), readNumbers(reader), reader.number<Millis>()};
    clock_ = reader.number<Millis>();
    rowCount_ = reader.number<std::int64_t>();
    storedSegments_ = readNumbers(reader);
    return reader.ok() ? std::optional(std::move(checkpoint)) : std::nullopt;
}

void StoreState::adopt(Storage& storage, std::int64_t& room) {
    for (const auto id : std::exchange(storedSegments_, {})) {
        if (spec_->indexedByTime) byTime_.adopt(id, storage, room);
        rows_.adopt(id, storage, room);
    }
}

Status StoreState::wipe(Storage& storage) {
    clock_ = kNoTime;
    rowCount_ = 0;
    storedSegments_.clear();
    bool any = false;
    const auto noteAny = [&](std::string_view, std::string_view) {
        any = true;
        return false;
    };
    WEIR_TRY(storage.scan(prefix_, prefix_ + kEndOfSpaces, noteAny));
    if (!any) return {};
    WriteBatch batch;
    batch.erased.push_back({prefix_, prefix_ + kEndOfSpaces});
    return storage.write(batch);
}

Status StoreState::save(const Checkpoint& checkpoint, Storage& storage) {
    WriteBatch batch;
    rows_.save(batch);
    byTime_.save(batch);
    std::string stored;
    appendSized(stored, signature());
    appendSized(stored, checkpoint.topicUuid);
    appendNumbers(stored, checkpoint.offsets);
    for (const std::int64_t number : {checkpoint.savedAt, clock_, rowCount_}) appendBigEndian(stored, number);
    appendNumbers(stored, rows_.segmentIds());
    batch.writes.push_back({prefix_ + kCheckpointSpace, std::move(stored)});
    unsavedBytes_ = 0;
    return storage.write(batch);
}

void StoreState::write(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena) {
    const StoreMemory::SegmentId segment = segmentOf(key);
    if (spec_->indexedByTime && segmented()) {
        // Sessions that end together go by their start.
        const std::string_view times = key.substr(key.size() - suffixSize(), spec_->layout == Layout::Session ? 16 : 8);
        byTime_.put(segment, pack(arena, times, key), value ? Bytes("") : std::nullopt, kNoTime);
    } else if (spec_->indexedByTime) {
        const auto indexKey = [&](std::string_view rowValue) {
            return pack(arena, rowValue.substr(rowValue.size() - sizeof(Millis)), key);
        };
        const Row* old = rows_.get(segment, key, storage);
        rowCount_ += (value ? 1 : 0) - (old != nullptr ? 1 : 0);
        const Bytes before = old != nullptr ? Bytes(indexKey(old->value)) : std::nullopt,
                    after = value.transform(indexKey);
        if (before && before != after) byTime_.put(segment, *before, std::nullopt, kNoTime);
        if (after && before != after) byTime_.put(segment, *after, "", kNoTime);
    }
    rows_.put(segment, key, value, timestamp);
}

void StoreState::writeVersion(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena) {
    rows_.put(0, pack(arena, key, kNever - timestamp), value.value_or(""), value ? timestamp : kNoTime);
    const Millis horizon = std::max(clock_, timestamp) - spec_->retention;
    if (horizon < 0) return;
    std::vector<std::string_view> unreachable;
    bool newest = true;
    rows_.scan(0, 0, pack(arena, key, kNever - horizon), pack(arena, key, kNever), storage,
               [&](std::string_view rowKey, std::string_view, Millis) {
                   if (!std::exchange(newest, false)) unreachable.push_back(arena.copy(rowKey));
                   return true;
               });
    for (const std::string_view rowKey : unreachable) rows_.put(0, rowKey, std::nullopt, kNoTime);
}

void StoreState::noteLogged(std::string_view key, Bytes value, Millis timestamp) {
    constexpr std::size_t kRecordOverhead = 16;
    unsavedBytes_ += static_cast<std::int64_t>(kRecordOverhead + key.size() + value.value_or("").size());
    if (spec_->layout != Layout::KeyValue) clock_ = std::max(clock_, segmented() ? timeOf(key) : timestamp);
}

bool StoreState::restore(std::string_view key, Bytes value, Millis timestamp, Storage& storage, Arena& arena) {
    if (segmented() && (key.size() < suffixSize() || timeOf(key) < 0 || timeOf(key) > kLatestTime)) return false;
    if (!segmented() && spec_->indexedByTime && value && value->size() < sizeof(Millis)) return false;
    if (spec_->layout == Layout::Versioned) {
        if (timestamp < 0) return false;
        writeVersion(key, value, timestamp, storage, arena);
    } else {
        write(key, value, timestamp, storage, arena);
    }
    noteLogged(key, value, timestamp);
    return true;
}

void StoreState::expire() {
    // A flush reads the rows of its entries.
    if (!segmented() || cache_->dirtyCount() > 0) return;
    const StoreMemory::SegmentId oldest = (clock_ - spec_->retention - spec_->keptLonger) / segmentLength_;
    rows_.dropSegmentsBefore(oldest);
    byTime_.dropSegmentsBefore(oldest);
}

void StoreState::evict(std::int64_t& excess) {
    rows_.evict(excess);
    byTime_.evict(excess);
}

}  // namespace weir
