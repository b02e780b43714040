// A statement is a node whose result is null or a failure.
#include "core/base/text.h"
#include "core/expr/compile/compiler.h"
#include "core/expr/compile/loop.h"

namespace weir::cel {
namespace {

/// A script's variable has a second slot: the unused room just past its list or text, as bytes, or null.
std::size_t declareVariable(Compiler& compiler, std::string_view name) {
    const std::size_t slot = compiler.declare(name);
    compiler.declare({});
    return slot;
}

void assign(Evaluation& run, std::size_t slot, Value value) {
    run.locals[slot] = value;
    run.locals[slot + 1] = Value();
}

const Node* assignmentNode(Compiler& compiler, std::size_t slot, const Node* source) {
    return compiler.add([=](Evaluation& run) {
        WEIR_EVALUATE(value, source);
        assign(run, slot, value);
        return Value();
    });
}

/// Adds `tail` in the room past `head`, which no other value can see, or else in a copy of twice the size.
template <class T>
std::span<const T> extend(Evaluation& run, std::span<const T> head, std::span<const T> tail, Value& room) {
    const std::size_t size = head.size() + tail.size();
    std::span<T> whole;
    if (!room.isNull() && room.asText().size() >= tail.size_bytes()) {
        whole = {const_cast<T*>(head.data()), head.size() + room.asText().size() / sizeof(T)};
    } else if (2 * size * sizeof(T) > UINT32_MAX) {
        run.refuse(Evaluation::Limit::Size);
    } else if (run.reserve(2 * size * sizeof(T))) {
        whole = run.arena.allocate<T>(2 * size);
        std::ranges::copy(head, whole.data());
    }
    if (!run.spend(tail.size_bytes() / kBytesPerStep)) return head;
    std::ranges::copy(tail, whole.data() + head.size());
    room = Value::ofBytes({reinterpret_cast<const char*>(whole.data() + size), whole.subspan(size).size_bytes()});
    return whole.first(size);
}

/// `variable = variable + addend`, in time that does not grow with the variable. Null or a failure.
Value addTo(Evaluation& run, Position at, Value& variable, Value& room, Value addend) {
    if (variable.is(Kind::List) && addend.is(Kind::List)) {
        variable = Value::ofList(extend(run, variable.asList(), addend.asList(), room));
    } else if (variable.is(Kind::String) && addend.is(Kind::String)) {
        variable = Value::ofString(std::string_view(extend<char>(run, variable.asText(), addend.asText(), room)));
    } else {
        variable = arithmetic(run, at, '+', variable, addend);
        room = Value();
    }
    return run.exhausted() ? run.overBudget(at) : variable.is(Kind::Error) ? variable : Value();
}

/// For `x = x + a + b`, adds the two sums to `sums`, innermost first. False for any other form.
bool collectSums(const Syntax& source, std::string_view variable, std::vector<const Syntax*>& sums) {
    if (source.form == Form::Name) return source.text == variable;
    if (source.form != Form::Binary || source.text != "+" || !collectSums(source.children[0], variable, sums))
        return false;
    sums.push_back(&source);
    return true;
}

const Node* compileAddition(Compiler& compiler, std::size_t slot, std::span<const Syntax* const> sums) {
    std::vector<std::pair<Position, const Node*>> compiled;
    for (const Syntax* sum : sums) compiled.emplace_back(sum->at, compiler.compile(sum->children[1]));
    return compiler.add([slot, addends = std::move(compiled)](Evaluation& run) {
        // The addends may read the variable, so it changes only at the end.
        Value total = run.locals[slot];
        for (const auto& [at, node] : addends) {
            WEIR_EVALUATE(addend, node);
            if (const Value failure = addTo(run, at, total, run.locals[slot + 1], addend); !failure.isNull())
                return failure;
        }
        run.locals[slot] = total;
        return Value();
    });
}

const Node* compileAssign(Compiler& compiler, const Syntax& statement) {
    const std::optional<std::size_t> slot = compiler.findLocal(statement.text);
    if (!slot) {
        const std::string name = abbreviate(statement.text);
        reject(statement.at, "unknown variable '", name, "'; declare it with let ", name, " = ….",
               suggestion(statement.text, compiler.visibleNames()));
    }
    if (std::vector<const Syntax*> sums; collectSums(statement.children[0], statement.text, sums))
        return compileAddition(compiler, *slot, sums);
    return assignmentNode(compiler, *slot, compiler.compile(statement.children[0]));
}

void collectAssignedNames(const Syntax& statement, std::vector<std::string_view>& names) {
    if (statement.form == Form::Assign && !std::ranges::contains(names, statement.text))
        names.push_back(statement.text);
    if (statement.form != Form::Block && statement.form != Form::If && statement.form != Form::For) return;
    for (const Syntax& child : statement.children) collectAssignedNames(child, names);
}

std::vector<std::string_view> assignedNames(const Syntax& statement) {
    std::vector<std::string_view> names;
    collectAssignedNames(statement, names);
    return names;
}

const Node* compileFor(Compiler& compiler, const Syntax& statement) {
    Loop loop{.at = statement.children[0].at, .range = compiler.compile(statement.children[0])};
    std::vector<std::size_t> outlasting;
    for (const std::string_view name : assignedNames(statement)) {
        if (const auto slot = compiler.findLocal(name)) outlasting.push_back(*slot);
    }
    const Compiler::Scope scope(compiler);
    loop.slot = declareVariable(compiler, statement.text);
    const std::size_t stepsBefore = compiler.steps();
    const Node* body = compileBlock(compiler, statement.children[1]);
    loop.stepsPerTurn = compiler.steps() - stepsBefore + 2;
    return compiler.add([loop, body, outerSlots = std::move(outlasting)](Evaluation& run) {
        const Value items = loop.evaluateRange(run);
        if (items.is(Kind::Error)) return items;
        return loop.forEach(run, items, [&](Turn& turn) {
            run.locals[loop.slot + 1] = Value();
            const Value result = body->evaluate(run);
            for (const std::size_t slot : outerSlots) turn.keep(run.locals[slot]);
            return result;
        });
    });
}

const Node* compileStatement(Compiler& compiler, const Syntax& statement) {
    if (statement.form == Form::If) return compileChoice(compiler, statement);
    if (statement.form == Form::For) return compileFor(compiler, statement);
    if (statement.form == Form::Assign) return compileAssign(compiler, statement);
    if (statement.form == Form::Let) {
        const Node* source = compiler.compile(statement.children[0]);
        return assignmentNode(compiler, declareVariable(compiler, statement.text), source);
    }
    if (const Node* effect = compileEffect(compiler, statement)) return effect;
    compiler.compile(statement);  // An unknown name is the likelier cause, and is reported first.
    reject(statement.at, "this value is not used; keep it with let x = …; or send it with forward(key, …);");
}

const Node* sequenceNode(Compiler& compiler, std::vector<const Node*> nodes) {
    if (nodes.size() == 1) return nodes.front();
    return compiler.add([statements = std::move(nodes)](Evaluation& run) {
        for (const Node* statement : statements) {
            if (const Value result = statement->evaluate(run); !result.isNull()) return result;
        }
        return Value();
    });
}

}  // namespace

const Node* compileBlock(Compiler& compiler, const Syntax& block) {
    const Compiler::Scope scope(compiler);
    compiler.markVarying();
    std::vector<const Node*> statements;
    statements.reserve(block.children.size());
    for (const Syntax& statement : block.children) statements.push_back(compileStatement(compiler, statement));
    return sequenceNode(compiler, std::move(statements));
}

const Node* compileScript(Compiler& compiler, const Syntax& block) {
    // The caller's variables never change: a script that assigns to one works on a copy.
    std::vector<const Node*> statements;
    for (const std::string_view name : assignedNames(block)) {
        if (const auto given = compiler.useVariable(name)) {
            const Node* source = compiler.add([slot = *given](Evaluation& run) { return run.variables[slot]; });
            statements.push_back(assignmentNode(compiler, declareVariable(compiler, name), source));
        }
    }
    statements.push_back(compileBlock(compiler, block));
    return sequenceNode(compiler, std::move(statements));
}

}  // namespace weir::cel
