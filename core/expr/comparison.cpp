#include <absl/hash/hash.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/expr/operations.h"

namespace weir::cel {
namespace {

bool hasText(Value value) { return value.is(Kind::String) || value.is(Kind::Bytes); }

/// Charges for one part of a value.
bool visit(Evaluation& run, Value value, int depth) {
    if (depth > kMaxValueDepth) return run.refuse(Evaluation::Limit::Depth);
    return run.spend(2 + (hasText(value) ? value.asText().size() / kBytesPerStep : 0));
}

std::partial_ordering orderIntegers(Value a, Value b) {
    const bool aNegative = a.is(Kind::Int) && a.asInt() < 0, bNegative = b.is(Kind::Int) && b.asInt() < 0;
    return aNegative == bNegative ? a.asUint() <=> b.asUint() : bNegative <=> aNegative;
}

long double exactly(Value number) {
    if (number.is(Kind::Double)) return number.asDouble();
    return number.is(Kind::Int) ? static_cast<long double>(number.asInt()) : static_cast<long double>(number.asUint());
}

/// A sort needs a total order, which `<` is not: it rounds large ints, and NaN is unordered. Here NaN is last.
std::partial_ordering sortOrder(Evaluation& run, Value a, Value b) {
    if (!a.is(Kind::Double) && !b.is(Kind::Double)) return *order(run, a, b);
    const long double x = exactly(a), y = exactly(b);
    return std::isnan(x) || std::isnan(y) ? std::isnan(x) <=> std::isnan(y) : x <=> y;
}

}  // namespace

bool equalWithin(Evaluation& run, Value a, Value b, int depth) {
    if (a.kind() != b.kind() || (hasText(a) && a.asText().size() != b.asText().size()))
        return run.spend(2) && equal(a, b);
    if (!visit(run, a, depth)) return false;
    const auto same = [&](Value x, Value y) { return equalWithin(run, x, y, depth + 1); };
    if (a.is(Kind::List)) return std::ranges::equal(a.asList(), b.asList(), same);
    if (a.is(Kind::Map)) {
        return a.asMap().size() == b.asMap().size() && std::ranges::all_of(a.asMap(), [&](const MapEntry& entry) {
                   const Value* other = spendOnKey(run, entry.key) ? b.find(entry.key) : nullptr;
                   return other != nullptr && same(entry.value, *other);
               });
    }
    if (a.is(Kind::Optional) && a.asOptional() != nullptr && b.asOptional() != nullptr)
        return same(*a.asOptional(), *b.asOptional());
    return equal(a, b);
}

std::size_t hashWithin(Evaluation& run, Value value, int depth) {
    if (!visit(run, value, depth)) return 0;
    if (value.isNumber()) return absl::HashOf(value.toDouble());
    std::size_t hash = 0;
    const auto inner = [&](Value part) { return hashWithin(run, part, depth + 1); };
    switch (value.kind()) {
        case Kind::String:
        case Kind::Bytes:
        case Kind::Type: return absl::HashOf(value.asText());
        case Kind::List:
            for (const Value item : value.asList()) {
                if (run.exhausted()) break;
                hash = absl::HashOf(hash, inner(item));
            }
            return hash;
        case Kind::Map:
            for (const MapEntry& entry : value.asMap()) {
                if (run.exhausted()) break;
                hash += absl::HashOf(inner(entry.key), inner(entry.value));
            }
            return hash;
        case Kind::Optional: return value.asOptional() == nullptr ? 0 : inner(*value.asOptional());
        default: return absl::HashOf(value.asSeconds().seconds, value.asSeconds().nanos);
    }
}

bool weigh(Evaluation& run, Value value, int depth) {
    if (!visit(run, value, depth)) return false;
    const auto fits = [&](Value part) { return weigh(run, part, depth + 1); };
    if (value.is(Kind::List)) return std::ranges::all_of(value.asList(), fits);
    if (value.is(Kind::Map)) {
        return std::ranges::all_of(
            value.asMap(), [&](const MapEntry& entry) { return visit(run, entry.key, depth) && fits(entry.value); });
    }
    return !value.is(Kind::Optional) || value.asOptional() == nullptr || fits(*value.asOptional());
}

std::optional<std::partial_ordering> order(Evaluation& run, Value a, Value b) {
    if (a.isNumber() && b.isNumber())
        return a.is(Kind::Double) || b.is(Kind::Double) ? a.toDouble() <=> b.toDouble() : orderIntegers(a, b);
    if (a.kind() != b.kind()) return std::nullopt;
    if (hasText(a)) {
        run.spend(std::min(a.asText().size(), b.asText().size()) / (8 * kBytesPerStep));
        return a.asText() <=> b.asText();
    }
    if (a.is(Kind::Timestamp) || a.is(Kind::Duration)) return a.asSeconds() <=> b.asSeconds();
    if (a.is(Kind::Bool)) return a.asBool() <=> b.asBool();
    return std::nullopt;
}

Value sortedBy(Evaluation& run, Position at, std::span<const Value> items, std::span<const Value> keys) {
    for (const Value key : keys) {
        if (!order(run, keys.front(), key)) {
            return run.fail(at, "cannot sort ", describeKind(keys.front()), " and ", describeKind(key),
                            "; sort by numbers, strings or times of one kind, as in list.sortBy(x, x.field)");
        }
        if (run.exhausted()) return run.overBudget(at);
    }
    // Paid for in advance, as a sort cannot stop halfway.
    std::size_t steps = 2 * keys.size();
    for (const Value key : keys) steps += hasText(key) ? key.asText().size() / (8 * kBytesPerStep) : 0;
    if (!run.reserve(keys.size() * sizeof(std::uint32_t), steps * std::bit_width(keys.size())))
        return run.overBudget(at);
    const std::span<std::uint32_t> places = run.arena.allocate<std::uint32_t>(keys.size());
    std::iota(places.begin(), places.end(), 0U);
    Evaluation prepaid({}, 0, run.arena);
    std::ranges::sort(places, [&](std::uint32_t a, std::uint32_t b) {
        const std::partial_ordering ordering = sortOrder(prepaid, keys[a], keys[b]);
        return ordering == 0 ? a < b : ordering < 0;
    });
    Buffer<Value> sorted(run, items.size());
    for (const std::uint32_t place : places) sorted.push(items[place]);
    return run.exhausted() ? run.overBudget(at) : sorted.finish();
}

}  // namespace weir::cel
