#include "core/expr/nanos.h"
#include "core/expr/operations.h"

namespace weir::cel {
namespace {

Value overflow(Evaluation& run, Position at) {
    return run.fail(at, "integer overflow: the result does not fit 64 bits; convert with double()");
}

template <class Integer>
Value integerArithmetic(Evaluation& run, Position at, char symbol, Integer a, Integer b) {
    Integer result = 0;
    bool overflowed = false;
    if (symbol == '+') {
        overflowed = __builtin_add_overflow(a, b, &result);
    } else if (symbol == '-') {
        overflowed = __builtin_sub_overflow(a, b, &result);
    } else if (symbol == '*') {
        overflowed = __builtin_mul_overflow(a, b, &result);
    } else if (b == 0) {
        return run.fail(at, "division by zero; test the divisor first, as in n == 0 ? 0 : x / n");
    } else if (std::is_signed_v<Integer> && b == static_cast<Integer>(-1)) {
        // The processor traps on the least int by -1.
        overflowed = symbol == '/' && __builtin_sub_overflow(0, a, &result);
    } else {
        result = symbol == '/' ? a / b : a % b;
    }
    if (overflowed) return overflow(run, at);
    if constexpr (std::is_signed_v<Integer>) {
        return Value::ofInt(result);
    } else {
        return Value::ofUint(result);
    }
}

double doubleArithmetic(char symbol, double a, double b) {
    return symbol == '+' ? a + b : symbol == '-' ? a - b : symbol == '*' ? a * b : a / b;
}

template <class T>
Value concatenate(Evaluation& run, Position at, std::span<const T> a, std::span<const T> b) {
    Buffer<T> both(run, a.size() + b.size());
    both.append(a);
    both.append(b);
    return run.exhausted() ? run.overBudget(at) : both.finish();
}

std::optional<Value> timeArithmetic(Evaluation& run, Position at, char symbol, Value a, Value b) {
    const auto isTime = [](Value value) { return value.is(Kind::Timestamp) || value.is(Kind::Duration); };
    if (!isTime(a) || !isTime(b) || (symbol != '+' && symbol != '-')) return std::nullopt;
    const int sign = symbol == '+' ? 1 : -1;
    // Timestamps cancel or remain: a duration has none, and a timestamp one.
    const int timestamps = (a.is(Kind::Timestamp) ? 1 : 0) + (b.is(Kind::Timestamp) ? sign : 0);
    const Nanos nanos = toNanos(a) + sign * toNanos(b);
    if (timestamps == 0) return makeDuration(run, at, nanos);
    return timestamps == 1 ? std::optional(makeTimestamp(run, at, nanos)) : std::nullopt;
}

}  // namespace

Value arithmetic(Evaluation& run, Position at, char symbol, Value a, Value b) {
    if (a.is(Kind::Int) && b.is(Kind::Int)) return integerArithmetic(run, at, symbol, a.asInt(), b.asInt());
    if (a.is(Kind::Uint) && b.is(Kind::Uint)) return integerArithmetic(run, at, symbol, a.asUint(), b.asUint());
    if (a.isNumber() && b.isNumber() && (a.is(Kind::Double) || b.is(Kind::Double))) {
        if (symbol == '%') return run.fail(at, "% takes whole numbers, not a double; convert with int()");
        return Value::ofDouble(doubleArithmetic(symbol, a.toDouble(), b.toDouble()));
    }
    if (symbol == '+' && a.kind() == b.kind()) {
        if (a.is(Kind::List)) return concatenate(run, at, a.asList(), b.asList());
        if (a.is(Kind::String) || a.is(Kind::Bytes)) {
            const Value text = concatenate<char>(run, at, a.asText(), b.asText());
            return a.is(Kind::Bytes) && text.is(Kind::String) ? Value::ofBytes(text.asText()) : text;
        }
        if (a.is(Kind::Map)) return run.fail(at, "cannot apply + to two maps; write a.with(b)");
    }
    if (const std::optional<Value> time = timeArithmetic(run, at, symbol, a, b)) return *time;
    return run.fail(at, "cannot apply ", std::string_view(&symbol, 1), " to ", describeKind(a), " and ",
                    describeKind(b), kindRemedy(a, b));
}

Value negate(Evaluation& run, Position at, Value operand) {
    if (operand.is(Kind::Int)) return integerArithmetic<std::int64_t>(run, at, '-', 0, operand.asInt());
    if (operand.is(Kind::Double)) return Value::ofDouble(-operand.asDouble());
    if (operand.is(Kind::Duration)) return makeDuration(run, at, -toNanos(operand));
    return run.fail(at, "cannot negate ", describeKind(operand), kindRemedy(operand));
}

std::string_view kindRemedy(Value a, Value b) {
    const auto either = [&](Kind kind) { return a.is(kind) || b.is(kind); };
    if (either(Kind::Null)) return "; test for null first, as in x != null ? … : …";
    if (either(Kind::Optional)) return "; take the optional's content with .orValue(…)";
    if (either(Kind::Timestamp) || either(Kind::Duration)) return "; convert with millis(), timestamp() or duration()";
    if (either(Kind::List) || either(Kind::Map)) return "; pick an item or field, or make text with json.encode()";
    return "; convert with int(), double() or string()";
}

Value notBool(Evaluation& run, Position at, Value result) {
    if (result.is(Kind::Error)) return result;
    return run.fail(at, "a condition must be true or false, but this is ", describeKind(result),
                    result.is(Kind::Optional) ? "; add .hasValue() or .orValue(false)"
                                              : "; compare it with something, as in x != null");
}

}  // namespace weir::cel
