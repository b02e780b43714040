#pragma once

#include <memory>
#include <vector>

#include "core/ports/cluster.h"

namespace weir {

/// One partition's records. Records never move or change, so copies share them and cost little.
class Log {
public:
    Log() = default;
    Log(const Log& other) : pieces_(other.pieces_), bounds_(other.bounds_) {}
    Log& operator=(const Log& other) { return *this = Log(other); }
    Log(Log&&) noexcept = default;
    Log& operator=(Log&&) noexcept = default;
    ~Log() = default;

    /// Returns the stored record, which has its offset.
    const WireRecord& append(const WireRecord& record);
    /// Some of the records from `from` up to but not including `until`; none only if there are none.
    [[nodiscard]] Fetched read(std::int64_t from, std::int64_t until) const;
    void deleteBefore(std::int64_t offset);
    [[nodiscard]] LogBounds bounds() const { return bounds_; }

private:
    /// Both vectors stay within the capacity that they were given.
    struct Chunk {
        std::vector<WireRecord> records;
        std::vector<char> bytes;
    };
    /// What this log sees of a chunk, which the log that it was copied from may go on filling.
    struct Piece {
        std::shared_ptr<Chunk> chunk;
        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    std::vector<Piece> pieces_;
    LogBounds bounds_;
    bool ownsLastChunk_ = false;
};

}  // namespace weir
