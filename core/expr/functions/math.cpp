#include <array>
#include <cmath>

#include "core/expr/functions/function.h"

namespace weir::cel {
namespace {

/// Of equal numbers, the first.
template <bool greatest>
Value extreme(const Call& call) {
    const std::span<const Value> numbers = call[0].is(Kind::List) ? call[0].asList() : call.arguments;
    if (numbers.empty()) return call.fail("an empty list has no least or greatest item; test size() first");
    call.run.spend(2 * numbers.size());
    Value best = numbers.front();
    for (const Value number : numbers) {
        if (!number.isNumber())
            return call.fail("expected numbers, but the list holds ", describeKind(number), kindRemedy(number));
        const std::partial_ordering ordering = *order(call.run, number, best);
        if (greatest ? ordering > 0 : ordering < 0) best = number;
    }
    return best;
}

Value absolute(const Call& call) {
    if (call[0].is(Kind::Double)) return Value::ofDouble(std::abs(call[0].asDouble()));
    return call[0].is(Kind::Int) && call[0].asInt() < 0 ? negate(call.run, call.at, call[0]) : call[0];
}

Value sign(const Call& call) {
    const double number = call[0].toDouble();
    const int result = number > 0 ? 1 : number < 0 ? -1 : 0;
    if (call[0].is(Kind::Double)) return std::isnan(number) ? call[0] : Value::ofDouble(result);
    return call[0].is(Kind::Int) ? Value::ofInt(result) : Value::ofUint(static_cast<std::uint64_t>(result));
}

/// An int or a uint, as the first argument is.
Value ofBits(const Call& call, std::uint64_t bits) {
    return call[0].is(Kind::Int) ? Value::ofInt(static_cast<std::int64_t>(bits)) : Value::ofUint(bits);
}

template <class Operation>
Value bitwise(const Call& call) {
    if (call[0].kind() != call[1].kind())
        return call.fail("cannot mix an int and a uint; convert with int() or uint()");
    return ofBits(call, Operation()(call[0].asUint(), call[1].asUint()));
}

template <bool left>
Value shift(const Call& call) {
    const std::int64_t places = call[1].asInt();
    if (places < 0) return call.fail("cannot shift by ", places, " places; shift the other way");
    return ofBits(call, places >= 64 ? 0 : left ? call[0].asUint() << places : call[0].asUint() >> places);
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"math.least(number...)", extreme<false>},
    {"math.least(list)", extreme<false>},
    {"math.greatest(number...)", extreme<true>},
    {"math.greatest(list)", extreme<true>},
    {"math.abs(number)", absolute},
    {"math.sign(number)", sign},
    {"math.sqrt(number)", [](const Call& call) { return Value::ofDouble(std::sqrt(call[0].toDouble())); }},
    {"math.ceil(double)", [](const Call& call) { return Value::ofDouble(std::ceil(call[0].asDouble())); }},
    {"math.floor(double)", [](const Call& call) { return Value::ofDouble(std::floor(call[0].asDouble())); }},
    {"math.round(double)", [](const Call& call) { return Value::ofDouble(std::round(call[0].asDouble())); }},
    {"math.trunc(double)", [](const Call& call) { return Value::ofDouble(std::trunc(call[0].asDouble())); }},
    {"math.isNaN(double)", [](const Call& call) { return Value::ofBool(std::isnan(call[0].asDouble())); }},
    {"math.isInf(double)", [](const Call& call) { return Value::ofBool(std::isinf(call[0].asDouble())); }},
    {"math.isFinite(double)", [](const Call& call) { return Value::ofBool(std::isfinite(call[0].asDouble())); }},
    {"math.bitAnd(int|uint, int|uint)", bitwise<std::bit_and<>>},
    {"math.bitOr(int|uint, int|uint)", bitwise<std::bit_or<>>},
    {"math.bitXor(int|uint, int|uint)", bitwise<std::bit_xor<>>},
    {"math.bitNot(int|uint)", [](const Call& call) { return ofBits(call, ~call[0].asUint()); }},
    {"math.bitShiftLeft(int|uint, int)", shift<true>},
    {"math.bitShiftRight(int|uint, int)", shift<false>},
});

}  // namespace

std::span<const Definition> mathFunctions() { return kDefinitions; }

}  // namespace weir::cel
