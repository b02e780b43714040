#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/expr/expression.h"
#include "core/plan/processor.h"

namespace weir {

/// The names that an expression or script can see, as bits.
using Sees = std::uint16_t;

namespace sees {
inline constexpr std::array<std::string_view, 13> kNames{
    "key", "value", "window", "ts", "headers", "agg", "left", "right", "item", "topic", "partition", "offset", "now"};
inline constexpr Sees kKey = 1 << 0, kValue = 1 << 1, kWindow = 1 << 2, kTs = 1 << 3, kHeaders = 1 << 4, kAgg = 1 << 5,
                      kLeft = 1 << 6, kRight = 1 << 7, kItem = 1 << 8, kTopic = 1 << 9, kPartition = 1 << 10,
                      kOffset = 1 << 11, kNow = 1 << 12;
inline constexpr Sees kSides = kLeft | kRight;

/// `key`, with `window` if the key has one.
inline Sees key(const Formats& input) { return input.key.windowed() ? kKey | kWindow : kKey; }
inline Sees row(const Formats& input) { return key(input) | kValue; }
inline Sees record(const Formats& input) { return row(input) | kTs | kHeaders; }

/// kNames, with those that are not visible left empty.
std::array<std::string_view, kNames.size()> namesOf(Sees visible);
/// The names that a compiled expression or script reads.
template <class Compiled>
Sees readBy(const Compiled& compiled) {
    Sees read = 0;
    for (std::size_t slot = 0; slot < kNames.size(); ++slot)
        read |= static_cast<Sees>((compiled.reads(slot) ? 1 : 0) << slot);
    return read;
}
}  // namespace sees

/// What the names stand for in one evaluation.
struct Operands {
    const Record& record;
    const Datum* value = &record.value;
    const Datum* agg = nullptr;
    const Datum* left = nullptr;
    const Datum* right = nullptr;
    Value item;

    using Slots = std::array<Value, sees::kNames.size()>;
    /// Decodes only what is `read`.
    void fill(Slots& slots, Sees read, Context& context) const;
    /// A result as a datum. If it is one of the operands, unchanged, it keeps that one's bytes.
    [[nodiscard]] Datum datumOf(Value result, const Format& format) const;
};

/// A node's expression, bound to records. Failures are RecordErrors that name the setting.
class Formula {
public:
    Formula(std::string setting, Expression expression)
        : setting_(std::move(setting)), expression_(std::move(expression)), read_(sees::readBy(expression_)) {}

    [[nodiscard]] Value evaluate(Context& context, const Operands& operands) const;
    [[nodiscard]] Value evaluateAs(Kind kind, Context& context, const Operands& operands) const;
    [[nodiscard]] bool test(Context& context, const Operands& operands) const {
        return evaluateAs(Kind::Bool, context, operands).asBool();
    }
    /// `format` must outlive the result.
    [[nodiscard]] Datum value(Context& context, const Operands& operands, const Format& format) const {
        return operands.datumOf(evaluate(context, operands), format);
    }
    /// A key is converted to its format at once.
    [[nodiscard]] Datum key(Context& context, const Operands& operands, const Format& format) const {
        return Datum::ofValue(evaluate(context, operands), format).converted(context.arena());
    }
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    std::string setting_;
    Expression expression_;
    Sees read_;
};

}  // namespace weir
