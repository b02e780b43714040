#pragma once

#include <cstddef>

#include "core/expr/operations.h"

namespace weir::cel {

/// What the macros over lists and maps and the `for` statement share.
struct Loop {
    Position at;
    const Node* range = nullptr;
    /// Takes a list's item or a map's key. With two variables it takes the index or key, and the next slot the value.
    std::size_t slot = 0;
    bool twoVariables = false;
    std::size_t stepsPerTurn = 0;

    /// A list, a map or a failure.
    Value evaluateRange(Evaluation& run) const {
        const Value value = range->evaluate(run);
        if (value.is(Kind::List) || value.is(Kind::Map) || value.is(Kind::Error)) return value;
        const bool absent = value.isNull() || value.is(Kind::Optional);
        return run.fail(at, "a loop needs a list or a map, but this is ", describeKind(value),
                        absent ? kindRemedy(value) : "; for a count, write lists.range(n)");
    }

    static std::size_t sizeOf(Value items) {
        return items.is(Kind::List) ? items.asList().size() : items.asMap().size();
    }

    /// Calls `body(turn)` with the variables set to each item, until it gives a result. Null if none did.
    template <class Body>
    Value forEach(Evaluation& run, Value items, Body body) const {
        for (std::size_t index = 0, size = sizeOf(items); index < size; ++index) {
            if (!run.reserve(0, stepsPerTurn)) return run.overBudget(at);
            bind(run, items, index);
            Turn turn(run.arena);
            if (const Value result = body(turn); !result.isNull()) return turn.keep(result);
        }
        return {};
    }

private:
    void bind(Evaluation& run, Value items, std::size_t index) const {
        if (items.is(Kind::Map)) {
            run.locals[slot] = items.asMap()[index].key;
            if (twoVariables) run.locals[slot + 1] = items.asMap()[index].value;
        } else {
            if (twoVariables) run.locals[slot] = Value::ofInt(static_cast<std::int64_t>(index));
            run.locals[twoVariables ? slot + 1 : slot] = items.asList()[index];
        }
    }
};

}  // namespace weir::cel
