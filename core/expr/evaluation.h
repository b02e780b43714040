#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/expr/syntax/syntax.h"
#include "core/value/value.h"

namespace weir {
class ScriptHost;
}

namespace weir::cel {

/// A step is about the work of one operator, or of copying this many bytes.
inline constexpr std::size_t kBytesPerStep = 8;
inline constexpr int kMaxValueDepth = 1000;

struct Budget {
    std::int64_t steps = 200'000'000;
    std::size_t bytes = 256 << 20;  ///< Of the arena, at one time.
};

/// What a Value of kind Error points to. `||` and `&&` may discard it, so the common ones are put into words late.
struct Failure {
    Position at;
    std::string_view text;  ///< The message, unless there is a `describe`, which is free to use it.
    std::string (*describe)(const Failure&) = nullptr;
    Value subject;
    Value key;
};

/// The state of one run of an expression or script. Once the budget is exhausted it stays so, and the run fails
/// whatever its result, so work in progress may simply stop short.
class Evaluation {
public:
    enum class Limit : std::uint8_t { Steps, Size, Depth };

    Evaluation(std::span<const Value> given, std::size_t localCount, Arena& memory, Budget budget = {})
        : variables(given),
          locals(localCount == 0 ? nullptr : memory.allocate<Value>(localCount).data()),
          arena(memory),
          stepsLeft_(budget.steps),
          ceiling_(memory.bytesUsed() + budget.bytes) {}

    /// These three are false once the budget is exhausted.
    bool spend(std::size_t steps) { return (stepsLeft_ -= static_cast<std::int64_t>(steps)) >= 0; }
    bool scan(std::string_view text) { return spend(text.size() / kBytesPerStep); }
    /// Comes before an allocation whose size depends on data, and in each turn of a loop.
    bool reserve(std::size_t bytes, std::size_t steps = 0) {
        if (arena.bytesUsed() + bytes > ceiling_) [[unlikely]]
            return refuse(Limit::Size);
        return spend(steps + bytes / kBytesPerStep);
    }
    [[nodiscard]] bool exhausted() const { return stepsLeft_ < 0; }
    /// Exhausts the budget. Always false.
    bool refuse(Limit limit);

    /// Widens the budget in proportion to the largest scan of a store, so that a store of any size can be walked.
    /// Rows that the run may have written itself earn nothing.
    void allowForScan(std::size_t rows, std::size_t bytes);
    void noteWrite() { ++writes_; }

    [[gnu::cold]] Value overBudget(Position at);
    [[gnu::cold]] Value failWith(const Failure& failure);
    template <class... Parts>
    [[gnu::cold, gnu::noinline]] Value fail(Position at, const Parts&... parts) {
        return failWithText(at, absl::StrCat(parts...));
    }

    [[nodiscard]] bool failed(Value result) const { return result.is(Kind::Error) || exhausted(); }
    /// Puts a failed run into words.
    [[nodiscard, gnu::cold]] Error explain(Value result, bool withLine) const;

    const std::span<const Value> variables;
    Value* const locals;
    Arena& arena;
    ScriptHost* host = nullptr;

private:
    Value failWithText(Position at, std::string_view message);

    std::int64_t stepsLeft_;
    std::size_t ceiling_;
    std::size_t allowedRows_ = 0;
    std::size_t allowedBytes_ = 0;
    std::size_t writes_ = 0;
    Position refusedAt_{0, 0};
    Limit limit_ = Limit::Steps;
};

/// One compiled operation or statement. A failure is its result, a Value of kind Error.
class Node {
public:
    virtual ~Node() = default;
    virtual Value evaluate(Evaluation& run) const = 0;
    /// Its result, if that never varies.
    [[nodiscard]] virtual const Value* constant() const { return nullptr; }
};

/// Frees what one turn of a loop allocated, unless it is told that something there is still needed.
class Turn {
public:
    explicit Turn(Arena& arena) : scope_(arena) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        if (!kept_) scope_.~Scope();
    }

    Value keep(Value value) {
        const bool selfContained =
            value.kind() <= Kind::Double || value.is(Kind::Timestamp) || value.is(Kind::Duration);
        kept_ = kept_ || !selfContained;
        return value;
    }

private:
    union {
        Arena::Scope scope_;
    };
    bool kept_ = false;
};

/// Text or a list that grows in the arena. What the budget cannot afford is dropped.
template <class T>
class Buffer {
public:
    Buffer(Evaluation& run, std::size_t capacity) : run_(run) { grow(capacity); }

    void push(T item) {
        if (size_ < room_.size() || grow(2 * size_ + 8)) room_[size_++] = item;
    }
    void append(std::span<const T> items) {
        if (items.size() > room_.size() - size_ && !grow(std::max(2 * size_, size_ + items.size()))) return;
        std::ranges::copy(items, room_.data() + size_);
        size_ += items.size();
    }

    [[nodiscard]] std::span<T> items() const { return room_.first(size_); }
    /// A string or a list.
    [[nodiscard]] Value finish() const {
        if constexpr (std::is_same_v<T, char>) {
            return Value::ofString({room_.data(), size_});
        } else {
            return Value::ofList(items());
        }
    }

private:
    bool grow(std::size_t capacity) {
        // A Value counts its items in 32 bits.
        if (capacity > UINT32_MAX) return run_.refuse(Evaluation::Limit::Size);
        if (!run_.reserve(capacity * sizeof(T))) return false;
        const std::span<T> larger = run_.arena.allocate<T>(capacity);
        std::ranges::copy(items(), larger.data());
        room_ = larger;
        return true;
    }

    Evaluation& run_;
    std::span<T> room_;
    std::size_t size_ = 0;
};

/// "an int", "a map", "null".
std::string describeKind(Value value);
/// A scalar as it would be written, cut short; of anything else, its kind.
std::string describeValue(Value value);

}  // namespace weir::cel

/// Declares `name` as the result of `node`, or returns the node's failure.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot stand in parentheses.
#define WEIR_EVALUATE(name, node)             \
    const Value name = (node)->evaluate(run); \
    if (name.is(Kind::Error)) [[unlikely]]    \
    return name
// NOLINTEND(bugprone-macro-parentheses)
