#include "core/operators/aggregate/fold.h"

#include <absl/strings/numbers.h>

namespace weir {
namespace {

/// A count may be kept in any format that holds a number.
std::int64_t countIn(const Datum& agg, Arena& arena) {
    const Value value = agg.value(arena);
    std::int64_t count = 0;
    if (value.is(Kind::Int) || value.isNull()) return value.asInt();
    if (value.is(Kind::Double) && std::abs(value.asDouble()) < 1e18) return static_cast<std::int64_t>(value.asDouble());
    if (value.is(Kind::String) && absl::SimpleAtoi(value.asText(), &count)) return count;
    throw RecordError(
        "its store holds something other than a count. Give the node a new id, so that it starts with new state.");
}

}  // namespace

Datum Fold::counted(Context& context, const Datum& agg, std::int64_t change) const {
    return Datum::ofValue(Value::ofInt(countIn(agg, context.arena()) + change), format);
}

Datum Fold::start(Context& context, const Record& record) const {
    return initial ? initial->value(context, {record}, format) : Datum();
}

Datum Fold::add(Context& context, const Record& record, const Datum& value, const Datum& agg) const {
    if (kind == Kind::Count) return counted(context, agg, 1);
    if (kind == Kind::Reduce && agg.isNull()) return value;
    const Datum before = agg.isNull() ? start(context, record) : agg;
    return adder->value(context, {record, &value, &before}, format);
}

Datum Fold::subtract(Context& context, const Record& record, const Datum& value, const Datum& agg) const {
    return kind == Kind::Count ? counted(context, agg, -1) : subtractor->value(context, {record, &value, &agg}, format);
}

Datum Fold::merge(Context& context, const Record& record, const Datum& left, const Datum& right) const {
    if (kind == Kind::Count) return counted(context, left, countIn(right, context.arena()));
    if (kind == Kind::Reduce) return add(context, record, right, left);
    return merger->value(context, {.record = record, .left = &left, .right = &right}, format);
}

}  // namespace weir
