#include "simulator/log.h"

#include <algorithm>

namespace weir {

const WireRecord& Log::append(const WireRecord& record) {
    constexpr std::size_t kFewestRecords = 8, kMostRecords = 1024, kMostBytes = 1 << 20;
    const std::size_t size = record.key.value_or("").size() + record.value.value_or("").size() + record.headers.size();
    const auto hasRoom = [&](const Chunk& chunk) {
        return chunk.records.size() < chunk.records.capacity() && chunk.bytes.size() + size <= chunk.bytes.capacity();
    };
    if (!ownsLastChunk_ || pieces_.empty() || !hasRoom(*pieces_.back().chunk)) {
        const std::size_t count = std::clamp(static_cast<std::size_t>(bounds_.end), kFewestRecords, kMostRecords);
        Chunk& fresh = *pieces_.emplace_back(std::make_shared<Chunk>()).chunk;
        fresh.records.reserve(count);
        fresh.bytes.reserve(size + std::min(count * (size + 1), kMostBytes));
        ownsLastChunk_ = true;
    }
    Chunk& chunk = *pieces_.back().chunk;
    const auto keep = [&](Bytes bytes) -> Bytes {
        if (!bytes) return bytes;
        chunk.bytes.insert(chunk.bytes.end(), bytes->begin(), bytes->end());
        return std::string_view(chunk.bytes.data() + chunk.bytes.size() - bytes->size(), bytes->size());
    };
    chunk.records.push_back(
        {keep(record.key), keep(record.value), *keep(record.headers), record.timestamp, bounds_.end, record.tag});
    ++pieces_.back().count;
    pieces_.back().end = ++bounds_.end;
    return chunk.records.back();
}

Fetched Log::read(std::int64_t from, std::int64_t until) const {
    const auto piece = from < until ? std::ranges::upper_bound(pieces_, from, {}, &Piece::end) : pieces_.end();
    if (piece != pieces_.end()) {
        const std::span<const WireRecord> all(piece->chunk->records.data(), piece->count);
        const auto first = std::ranges::lower_bound(all, from, {}, &WireRecord::offset);
        const auto last =
            piece->end <= until ? all.end() : std::ranges::lower_bound(all, until, {}, &WireRecord::offset);
        if (first != last) return {{first, last}, piece->chunk, std::min(until, piece->end)};
    }
    return {.nextOffset = std::max(from, until), .caughtUp = true};
}

void Log::forEach(absl::FunctionRef<void(const WireRecord&)> visit) const {
    for (const Piece& piece : pieces_) {
        for (const WireRecord& record : std::span(piece.chunk->records.data(), piece.count)) {
            if (record.offset >= bounds_.start) visit(record);
        }
    }
}

void Log::keepOnly(absl::FunctionRef<bool(const WireRecord&)> keep) {
    Log kept;
    forEach([&](const WireRecord& record) {
        kept.bounds_.end = record.offset;
        if (keep(record)) kept.append(record);
    });
    kept.bounds_ = bounds_;
    *this = std::move(kept);
}

void Log::deleteBefore(std::int64_t offset) {
    bounds_.start = std::clamp(offset, bounds_.start, bounds_.end);
    if (pieces_.empty()) return;
    // The last piece stays, to be filled.
    pieces_.erase(pieces_.begin(),
                  std::ranges::upper_bound(pieces_.begin(), pieces_.end() - 1, bounds_.start, {}, &Piece::end));
}

}  // namespace weir
