#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace weir {

/// Scratch memory for the values of one record. Its blocks are reused, so steady work allocates nothing.
/// It holds no lasting state: a copy starts empty.
class Arena {
public:
    Arena() = default;
    Arena(const Arena& /*other*/) {}
    Arena& operator=(const Arena& /*other*/) { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)
    ~Arena() = default;

    /// Frees, when it ends, all that was allocated during its life.
    class Scope {
    public:
        explicit Scope(Arena& arena)
            : arena_(arena), blocksInUse_(arena.blocksInUse_), next_(arena.next_), end_(arena.end_) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() {
            arena_.blocksInUse_ = blocksInUse_;
            arena_.next_ = next_;
            arena_.end_ = end_;
        }

    private:
        Arena& arena_;
        std::size_t blocksInUse_;
        char* next_;
        char* end_;
    };

    /// Uninitialised room for `count` objects.
    template <class T>
    std::span<T> allocate(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
        const std::size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
        if (size >= static_cast<std::size_t>(end_ - next_)) [[unlikely]]
            takeBlock(size);
        void* room = next_;
        next_ += size;
        return {static_cast<T*>(room), count};
    }

    std::string_view copy(std::string_view text) {
        const std::span<char> room = allocate<char>(text.size());
        if (!text.empty()) std::memcpy(room.data(), text.data(), text.size());
        return {room.data(), room.size()};
    }

    /// Grows with what is allocated, so that a budget can take the difference of two readings.
    [[nodiscard]] std::size_t bytesUsed() const {
        return blocksInUse_ == 0 ? 0 : blocks_[blocksInUse_ - 1].bytesToEnd - static_cast<std::size_t>(end_ - next_);
    }

private:
    static constexpr std::size_t kAlignment = 8;
    struct Block {
        std::unique_ptr<char[]> memory;
        std::size_t size = 0;
        std::size_t bytesToEnd = 0;  ///< Of this block and all before it.
    };

    void takeBlock(std::size_t size);

    std::vector<Block> blocks_;
    std::size_t blocksInUse_ = 0;
    char* next_ = nullptr;
    char* end_ = nullptr;
};

}  // namespace weir
