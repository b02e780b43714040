// Calls that bind variables or evaluate only some of their arguments.
#include <array>

#include "core/expr/compile/compiler.h"
#include "core/expr/compile/loop.h"

namespace weir::cel {
namespace {

struct Comprehension {
    Loop loop;
    Position testAt;
    const Node* test = nullptr;       ///< If null, every item passes.
    const Node* transform = nullptr;  ///< If null, the first variable is the result.

    /// Calls `take(result)` for each item that passes, until it gives a failure. Null if all went well.
    template <class Take>
    Value forEachResult(Evaluation& run, Value items, Take take) const {
        return loop.forEach(run, items, [&](Turn& turn) {
            if (test != nullptr) {
                const Value passed = test->evaluate(run);
                if (!passed.is(Kind::Bool)) return notBool(run, testAt, passed);
                if (!passed.asBool()) return Value();
            }
            if (transform == nullptr) return take(run.locals[loop.slot]);
            WEIR_EVALUATE(result, transform);
            return take(turn.keep(result));
        });
    }
};

/// As a chain of `||` or `&&`: an item that decides the result hides the failure of any other.
template <bool deciding>
Value quantify(Evaluation& run, const Comprehension& macro, Value items) {
    Value undecided = Value::ofBool(!deciding);
    const Value decided = macro.loop.forEach(run, items, [&](Turn& turn) {
        const Value value = macro.test->evaluate(run);
        if (value.is(Kind::Bool)) return value.asBool() == deciding ? value : Value();
        if (undecided.is(Kind::Bool)) undecided = turn.keep(notBool(run, macro.testAt, value));
        return Value();
    });
    return decided.isNull() ? undecided : decided;
}

Value existsOne(Evaluation& run, const Comprehension& macro, Value items) {
    std::size_t count = 0;
    const Value failure = macro.forEachResult(run, items, [&](Value /*item*/) {
        ++count;
        return Value();
    });
    return failure.isNull() ? Value::ofBool(count == 1) : failure;
}

Value toList(Evaluation& run, const Comprehension& macro, Value items) {
    // With room for every item, the list never grows into memory that a turn frees.
    Buffer<Value> list(run, Loop::sizeOf(items));
    const Value failure = macro.forEachResult(run, items, [&](Value result) {
        list.push(result);
        return Value();
    });
    return failure.isNull() ? list.finish() : failure;
}

Value toMap(Evaluation& run, const Comprehension& macro, Value items) {
    if (!reserveMap(run, Loop::sizeOf(items))) return run.overBudget(macro.loop.at);
    MapBuilder map(run.arena, Loop::sizeOf(items));
    const Value failure = macro.forEachResult(run, items, [&](Value result) {
        const Value key = run.locals[macro.loop.slot];
        spendOnKey(run, key);
        map.put(key, result);
        return Value();
    });
    return failure.isNull() ? map.finish() : failure;
}

Value toMergedMap(Evaluation& run, const Comprehension& macro, Value items) {
    const Position at = macro.loop.at;
    const Value parts = toList(run, macro, items);
    if (parts.is(Kind::Error)) return parts;
    std::size_t size = 0;
    for (const Value part : parts.asList()) {
        if (!part.is(Kind::Map))
            return run.fail(at, "transformMapEntry() needs a map for each item, as in {k: v}, not ",
                            describeKind(part));
        size += part.asMap().size();
    }
    if (!reserveMap(run, size)) return run.overBudget(at);
    MapBuilder map(run.arena, size);
    for (const Value part : parts.asList()) {
        for (const auto& [key, value] : part.asMap()) {
            if (!spendOnKey(run, key)) return run.overBudget(at);
            if (!map.put(key, value))
                return run.fail(at, "two items give the key ", describeValue(key), "; make the keys distinct");
        }
    }
    return map.finish();
}

Value sortBy(Evaluation& run, const Comprehension& macro, Value items) {
    if (!items.is(Kind::List))
        return run.fail(macro.loop.at, "sortBy() needs a list; for a map's keys use m.map(k, k)");
    const Value keys = toList(run, macro, items);
    return keys.is(Kind::Error) ? keys : sortedBy(run, macro.loop.at, items.asList(), keys.asList());
}

enum class Body : std::uint8_t { Test, Transform, Both };

struct LoopMacro {
    std::string_view name;
    std::size_t variables;
    Body body;
    Value (*apply)(Evaluation&, const Comprehension&, Value items);

    [[nodiscard]] std::size_t arguments() const { return variables + (body == Body::Both ? 2 : 1); }
    [[nodiscard]] std::string usage() const {
        return absl::StrCat(name, variables == 1 ? "(x" : "(k, v", body != Body::Transform ? ", condition" : "",
                            body != Body::Test ? ", result)" : ")");
    }
};

constexpr auto kLoopMacros = std::to_array<LoopMacro>({
    {"all", 1, Body::Test, quantify<false>},
    {"all", 2, Body::Test, quantify<false>},
    {"exists", 1, Body::Test, quantify<true>},
    {"exists", 2, Body::Test, quantify<true>},
    {"exists_one", 1, Body::Test, existsOne},
    {"exists_one", 2, Body::Test, existsOne},
    {"existsOne", 1, Body::Test, existsOne},
    {"existsOne", 2, Body::Test, existsOne},
    {"filter", 1, Body::Test, toList},
    {"map", 1, Body::Transform, toList},
    {"map", 1, Body::Both, toList},
    {"sortBy", 1, Body::Transform, sortBy},
    {"transformList", 2, Body::Transform, toList},
    {"transformList", 2, Body::Both, toList},
    {"transformMap", 2, Body::Transform, toMap},
    {"transformMap", 2, Body::Both, toMap},
    {"transformMapEntry", 2, Body::Transform, toMergedMap},
    {"transformMapEntry", 2, Body::Both, toMergedMap},
});

std::size_t declare(Compiler& compiler, const Syntax& variable, std::string_view usage) {
    if (variable.form != Form::Name) reject(variable.at, "expected a variable's name here; write ", usage);
    return compiler.declare(variable.text);
}

const Node* compileLoop(Compiler& compiler, const Syntax& call, const LoopMacro& macro) {
    Comprehension parts{{.at = call.at, .range = compiler.compile(call.children[0])}};
    const Compiler::Scope scope(compiler);
    parts.loop.slot = declare(compiler, call.children[1], macro.usage());
    parts.loop.twoVariables = macro.variables == 2;
    if (parts.loop.twoVariables) {
        declare(compiler, call.children[2], macro.usage());
        if (call.children[1].text == call.children[2].text)
            reject(call.children[2].at, "the two variables need different names; write ", macro.usage());
    }
    const std::size_t stepsBefore = compiler.steps();
    parts.testAt = call.children[macro.variables + 1].at;
    if (macro.body != Body::Transform) parts.test = compiler.compile(call.children[macro.variables + 1]);
    if (macro.body != Body::Test) parts.transform = compiler.compile(call.children.back());
    parts.loop.stepsPerTurn = compiler.steps() - stepsBefore + 2;
    return compiler.add([parts, apply = macro.apply](Evaluation& run) {
        const Value items = parts.loop.evaluateRange(run);
        return items.is(Kind::Error) ? items : apply(run, parts, items);
    });
}

const Node* compileBind(Compiler& compiler, const Syntax& call) {
    constexpr std::string_view kUsage = "cel.bind(name, value, result)";
    if (call.children.size() != 4) reject(call.at, "wrong number of arguments; write ", kUsage);
    const Node* initial = compiler.compile(call.children[2]);
    const Compiler::Scope scope(compiler);
    const std::size_t slot = declare(compiler, call.children[1], kUsage);
    const Node* body = compiler.compile(call.children[3]);
    // A failure is bound like a value, so that it counts only if the variable is used.
    return compiler.add([=](Evaluation& run) {
        run.locals[slot] = initial->evaluate(run);
        return body->evaluate(run);
    });
}

Value notOptional(Evaluation& run, Position at, Value value) {
    if (value.is(Kind::Error)) return value;
    return run.fail(at, "expected an optional, such as value.?x, but this is ", describeKind(value),
                    "; for a default in place of null, write x != null ? x : …");
}

const Node* compileOptionalMap(Compiler& compiler, const Syntax& call) {
    const std::string usage = call.text + "(x, result)";
    if (call.children.size() != 3) reject(call.at, "wrong number of arguments; write ", usage);
    const Node* operand = compiler.compile(call.children[0]);
    const Compiler::Scope scope(compiler);
    const std::size_t slot = declare(compiler, call.children[1], usage);
    const Node* body = compiler.compile(call.children[2]);
    return compiler.add([=, at = call.at, flat = call.text == "optFlatMap"](Evaluation& run) {
        const Value subject = operand->evaluate(run);
        if (!subject.is(Kind::Optional)) return notOptional(run, at, subject);
        if (subject.asOptional() == nullptr) return subject;
        run.locals[slot] = *subject.asOptional();
        WEIR_EVALUATE(result, body);
        if (!flat) return optionalOf(run, result);
        return result.is(Kind::Optional) ? result : notOptional(run, at, result);
    });
}

const Node* compileFallback(Compiler& compiler, const Syntax& call) {
    if (call.children.size() != 2) reject(call.at, "wrong number of arguments; write ", call.text, "(fallback)");
    const Node* operand = compiler.compile(call.children[0]);
    const Node* fallback = compiler.compile(call.children[1]);
    return compiler.add([=, at = call.at, unwrap = call.text == "orValue"](Evaluation& run) {
        const Value subject = operand->evaluate(run);
        if (!subject.is(Kind::Optional)) return notOptional(run, at, subject);
        if (subject.asOptional() != nullptr) return unwrap ? *subject.asOptional() : subject;
        const Value other = fallback->evaluate(run);
        return unwrap || other.is(Kind::Optional) ? other : notOptional(run, at, other);
    });
}

}  // namespace

const Node* compileMacro(Compiler& compiler, const Syntax& call) {
    if (call.form == Form::Call) return call.text == "has" ? compileHas(compiler, call) : nullptr;
    if (call.text == "bind" && call.children[0].form == Form::Name && call.children[0].text == "cel")
        return compileBind(compiler, call);
    if (call.text == "optMap" || call.text == "optFlatMap") return compileOptionalMap(compiler, call);
    if (call.text == "or" || call.text == "orValue") return compileFallback(compiler, call);
    std::string usages;
    for (const LoopMacro& macro : kLoopMacros) {
        if (macro.name != call.text) continue;
        if (macro.arguments() == call.children.size() - 1) return compileLoop(compiler, call, macro);
        absl::StrAppend(&usages, usages.empty() ? "" : " or ", macro.usage());
    }
    if (usages.empty()) return nullptr;
    compiler.compile(call.children[0]);  // A misspelt store is the likelier cause, and is reported first.
    reject(call.at, "wrong number of arguments; write ", usages);
}

std::vector<std::string> macroNames() {
    std::vector<std::string> names{"has", "cel.bind", "optMap", "optFlatMap", "or", "orValue"};
    for (const LoopMacro& macro : kLoopMacros) {
        if (names.back() != macro.name) names.emplace_back(macro.name);
    }
    return names;
}

}  // namespace weir::cel
