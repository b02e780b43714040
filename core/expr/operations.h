#pragma once

#include <compare>
#include <cstddef>
#include <optional>

#include "core/expr/evaluation.h"

/// What operators and functions share. Each charges the run for work that depends on the size of a value.
namespace weir::cel {

/// `symbol` is one of + - * / %.
Value arithmetic(Evaluation& run, Position at, char symbol, Value a, Value b);
Value negate(Evaluation& run, Position at, Value operand);

/// As weir::equal, but within the budget: false if that runs out.
bool equalWithin(Evaluation& run, Value a, Value b, int depth = 0);
/// Agrees with equality.
std::size_t hashWithin(Evaluation& run, Value value, int depth = 0);
/// Charges for every part of `value`, shared or not, before it goes to code that has no budget.
bool weigh(Evaluation& run, Value value, int depth = 0);

/// Nothing if the kinds have no order between them. NaN is unordered.
std::optional<std::partial_ordering> order(Evaluation& run, Value a, Value b);

/// The items, which are linked to `keys` by position, in stable order of their keys.
Value sortedBy(Evaluation& run, Position at, std::span<const Value> items, std::span<const Value> keys);

inline bool isMapKey(Value key) {
    return key.is(Kind::String) || key.is(Kind::Int) || key.is(Kind::Bool) || key.is(Kind::Uint);
}

/// The cost of a search or an insertion.
inline std::size_t stepsForKey(Value key) {
    return 4 + (key.is(Kind::String) ? key.asText().size() / kBytesPerStep : 0);
}
inline bool spendOnKey(Evaluation& run, Value key) { return run.spend(stepsForKey(key)); }

/// Room for a MapBuilder and its index.
inline bool reserveMap(Evaluation& run, std::size_t entries) { return run.reserve(entries * (sizeof(MapEntry) + 16)); }

inline Value optionalOf(Evaluation& run, Value content) {
    return Value::ofOptional(std::construct_at(run.arena.allocate<Value>(1).data(), content));
}

/// What to add to a message about operands of the wrong kinds.
std::string_view kindRemedy(Value a, Value b = Value::ofBool(false));

/// The failure of a condition that gave `result`, which is no bool. An error stays as it is.
[[gnu::cold]] Value notBool(Evaluation& run, Position at, Value result);

}  // namespace weir::cel
