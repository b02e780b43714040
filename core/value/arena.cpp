#include "core/value/arena.h"

#include <algorithm>

namespace weir {

void Arena::takeBlock(std::size_t size) {
    constexpr std::size_t kBlockSize = 32 << 10;
    if (blocksInUse_ == blocks_.size()) blocks_.emplace_back();
    Block& block = blocks_[blocksInUse_];
    const std::size_t wanted = std::max(size + 1, kBlockSize);
    // A block far larger than is needed goes, so that rare large records do not leave one at each position.
    if (block.size < wanted || block.size > 4 * wanted) {
        block.memory = std::make_unique_for_overwrite<char[]>(wanted);
        block.size = wanted;
    }
    block.bytesToEnd = block.size + (blocksInUse_ == 0 ? 0 : blocks_[blocksInUse_ - 1].bytesToEnd);
    ++blocksInUse_;
    next_ = block.memory.get();
    end_ = next_ + block.size;
}

}  // namespace weir
