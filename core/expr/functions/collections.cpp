// Functions of lists and maps.
#include <array>
#include <bit>

#include "core/expr/functions/function.h"

namespace weir::cel {
namespace {

Value size(const Call& call) {
    const Value value = call[0];
    return ofSize(value.is(Kind::List)  ? value.asList().size()
                  : value.is(Kind::Map) ? value.asMap().size()
                                        : value.asText().size());
}

Value slice(const Call& call) {
    const std::span<const Value> items = call[0].asList();
    const std::uint64_t start = call[1].asUint(), end = call[2].asUint();
    if (start <= end && end <= items.size()) return Value::ofList(items.subspan(start, end - start));
    return call.fail("slice(", call[1].asInt(), ", ", call[2].asInt(), ") does not fit a list of size ", items.size(),
                     "; it needs 0 <= start <= end <= size, so write math.least(end, size(list))");
}

void flattenInto(Evaluation& run, Buffer<Value>& out, std::span<const Value> items, std::int64_t levels, int depth) {
    if (depth > kMaxValueDepth) run.refuse(Evaluation::Limit::Depth);
    for (const Value item : items) {
        if (!run.spend(2)) return;
        if (item.is(Kind::List) && depth < levels) {
            flattenInto(run, out, item.asList(), levels, depth + 1);
        } else {
            out.push(item);
        }
    }
}

Value flatten(const Call& call) {
    if (call.intOr(1, 1) < 0) return call.fail("flatten() needs a depth of 0 or more");
    Buffer<Value> out(call.run, call[0].asList().size());
    flattenInto(call.run, out, call[0].asList(), call.intOr(1, 1), 0);
    return out.finish();
}

Value range(const Call& call) {
    const std::int64_t count = std::max<std::int64_t>(call[0].asInt(), 0);
    Buffer<Value> out(call.run, static_cast<std::size_t>(count));
    for (std::int64_t number = 0; number < count && !call.run.exhausted(); ++number) out.push(Value::ofInt(number));
    return out.finish();
}

Value distinct(const Call& call) {
    struct Slot {
        std::uint32_t place;  ///< In the result, plus one.
        std::uint32_t tag;    ///< The hash's upper half.
    };
    Evaluation& run = call.run;
    const std::span<const Value> items = call[0].asList();
    const std::size_t slotCount = std::bit_ceil(2 * items.size());
    Buffer<Value> out(run, items.size());
    if (!run.reserve(slotCount * sizeof(Slot), 8 * items.size())) return {};
    const Arena::Scope scope(run.arena);
    const std::span<Slot> slots = run.arena.allocate<Slot>(slotCount);
    std::ranges::fill(slots, Slot{});
    for (const Value item : items) {
        const std::uint64_t hash = hashWithin(run, item);
        const auto tag = static_cast<std::uint32_t>(hash >> 32);
        std::size_t at = hash & (slotCount - 1);
        while (slots[at].place != 0 &&
               (slots[at].tag != tag || !equalWithin(run, item, out.items()[slots[at].place - 1])))
            at = (at + 1) & (slotCount - 1);
        if (run.exhausted()) return {};
        if (slots[at].place != 0) continue;
        out.push(item);
        slots[at] = {static_cast<std::uint32_t>(out.items().size()), tag};
    }
    return out.finish();
}

Value reverse(const Call& call) {
    Buffer<Value> out(call.run, call[0].asList().size());
    out.append(call[0].asList());
    std::ranges::reverse(out.items());
    return out.finish();
}

Value sum(const Call& call) {
    const std::span<const Value> items = call[0].asList();
    if (!call.run.spend(2 * items.size())) return {};
    Value total = Value::ofInt(0);
    for (const Value& item : items) {
        if (!item.isNumber() && !item.is(Kind::Duration)) {
            return call.fail("sum() needs numbers, but the list holds ", describeKind(item),
                             "; pick them with filter() or map(), as in list.map(x, x.amount).sum()");
        }
        total = &item == items.data() ? item : arithmetic(call.run, call.at, '+', total, item);
        if (total.is(Kind::Error)) break;
    }
    return total;
}

template <bool last>
Value endItem(const Call& call) {
    const std::span<const Value> items = call[0].asList();
    return Value::ofOptional(items.empty() ? nullptr : last ? &items.back() : &items.front());
}

Value with(const Call& call) {
    const std::size_t capacity = call[0].asMap().size() + call[1].asMap().size();
    if (!reserveMap(call.run, capacity)) return {};
    MapBuilder map(call.run.arena, capacity);
    for (const Value source : call.arguments) {
        for (const auto& [key, value] : source.asMap()) {
            if (!spendOnKey(call.run, key)) return {};
            map.put(key, value);
        }
    }
    return map.finish();
}

Value without(const Call& call) {
    const std::span<const MapEntry> entries = call[0].asMap();
    const std::span<const Value> keys = call[1].is(Kind::List) ? call[1].asList() : call.arguments.subspan(1);
    if (!reserveMap(call.run, entries.size() + keys.size())) return {};
    MapBuilder builder(call.run.arena, keys.size());
    for (const Value key : keys) {
        if (!spendOnKey(call.run, key)) return {};
        if (isMapKey(key)) builder.put(key, {});
    }
    const Value dropped = builder.finish();
    MapBuilder map(call.run.arena, entries.size());
    for (const auto& [key, value] : entries) {
        if (!spendOnKey(call.run, key)) return {};
        if (dropped.find(key) == nullptr) map.put(key, value);
    }
    return map.finish();
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"size(list|map|bytes)", size},
    {"<list|map|bytes>.size()", size},
    {"<list>.slice(int, int)", slice},
    {"<list>.flatten(int?)", flatten},
    {"<list>.distinct()", distinct},
    {"<list>.reverse()", reverse},
    {"<list>.sort()", [](const Call& call) { return sortedBy(call.run, call.at, call[0].asList(), call[0].asList()); }},
    {"<list>.sum()", sum},
    {"<list>.first()", endItem<false>},
    {"<list>.last()", endItem<true>},
    {"lists.range(int)", range},
    {"<map>.with(map)", with},
    {"<map>.without(list|string)", without},
});

}  // namespace

std::span<const Definition> collectionFunctions() { return kDefinitions; }

}  // namespace weir::cel
