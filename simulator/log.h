#pragma once

#include <absl/functional/function_ref.h>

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

    /// Returns the stored record, which has the next offset. It lives as long as any copy of this log has it.
    const WireRecord& append(const WireRecord& record);
    /// Some of the records from `from` up to but not including `until`; none only if there are none.
    [[nodiscard]] Fetched read(std::int64_t from, std::int64_t until) const;
    void deleteBefore(std::int64_t offset);
    /// Leaves gaps where `keep` is false.
    void keepOnly(absl::FunctionRef<bool(const WireRecord&)> keep);
    void forEach(absl::FunctionRef<void(const WireRecord&)> visit) const;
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
        std::size_t count = 0;
        std::int64_t end = 0;  ///< The offset after its last record.
    };

    std::vector<Piece> pieces_;
    LogBounds bounds_;
    bool ownsLastChunk_ = false;
};

}  // namespace weir
