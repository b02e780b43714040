#include "core/plan/formula.h"

#include <bit>

namespace weir {
namespace {

Value windowValue(const Datum& key, Arena& arena) {
    const std::optional<Window> window = key.window();
    if (!window) return {};
    MapBuilder map(arena, 2);
    map.put(Value::ofString("start"), Value::ofInt(window->start));
    map.put(Value::ofString("end"), Value::ofInt(window->end));
    return map.finish();
}

Value operand(Sees name, const Operands& operands, Context& context) {
    Arena& arena = context.arena();
    const Record& record = operands.record;
    switch (name) {
        case sees::kKey: return record.key.value(arena);
        case sees::kValue: return operands.value->value(arena);
        case sees::kWindow: return windowValue(record.key, arena);
        case sees::kTs: return Value::ofInt(record.timestamp);
        case sees::kHeaders: return headersToMap(record.headers, arena);
        case sees::kAgg: return operands.agg->value(arena);
        case sees::kLeft: return operands.left->value(arena);
        case sees::kRight: return operands.right->value(arena);
        case sees::kItem: return operands.item;
        case sees::kTopic:
            return record.origin.topic == kNoTopic ? Value() : Value::ofString(context.topicName(record.origin.topic));
        case sees::kPartition: return Value::ofInt(record.origin.partition);
        case sees::kOffset: return Value::ofInt(record.origin.offset);
        default: return Value::ofInt(context.now());
    }
}

}  // namespace

std::array<std::string_view, sees::kNames.size()> sees::namesOf(Sees visible) {
    auto names = kNames;
    for (std::size_t slot = 0; slot < names.size(); ++slot) {
        if ((visible >> slot & 1) == 0) names[slot] = {};
    }
    return names;
}

void Operands::fill(Slots& slots, Sees read, Context& context) const {
    for (; read != 0; read &= static_cast<Sees>(read - 1)) {
        const int slot = std::countr_zero(read);
        slots[slot] = operand(static_cast<Sees>(1 << slot), *this, context);
    }
}

Datum Operands::datumOf(Value result, const Format& format) const {
    for (const Datum* source : {value, agg, left, right}) {
        if (source != nullptr && source->holds(result, format)) return *source;
    }
    return Datum::ofValue(result, format);
}

void Formula::refuse(std::string_view cause) const { throw RecordError(absl::StrCat(setting_, ": ", cause)); }

Value Formula::evaluate(Context& context, const Operands& operands) const {
    Operands::Slots slots;
    operands.fill(slots, read_, context);
    const Result<Value> result = expression_.evaluate(slots, context.arena());
    if (!result) refuse(result.error().message);
    return *result;
}

Value Formula::evaluateAs(Kind kind, Context& context, const Operands& operands) const {
    const Value result = evaluate(context, operands);
    if (!result.is(kind))
        refuse(
            absl::StrCat("the result is of type ", kindName(result.kind()), ". Make it of type ", kindName(kind), "."));
    return result;
}

}  // namespace weir
