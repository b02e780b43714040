#include <functional>

#include "core/expr/compile/compiler.h"
#include "core/expr/operations.h"

namespace weir::cel {
namespace {

struct Operands {
    Position at;
    const Node* left;
    const Node* right;
};

/// `apply` takes the run, the position and both values. A constant on the right is held in the node itself.
template <class Apply>
const Node* binaryNode(Compiler& compiler, const Operands& operands, Apply apply) {
    if (const Value* fixed = operands.right->constant()) {
        return compiler.add([=, b = *fixed](Evaluation& run) {
            WEIR_EVALUATE(a, operands.left);
            return apply(run, operands.at, a, b);
        });
    }
    return compiler.add([=](Evaluation& run) {
        WEIR_EVALUATE(a, operands.left);
        WEIR_EVALUATE(b, operands.right);
        return apply(run, operands.at, a, b);
    });
}

template <char symbol>
Value calculate(Evaluation& run, Position at, Value a, Value b) {
    if (a.is(Kind::Int) && b.is(Kind::Int)) {
        std::int64_t result = 0;
        if (symbol == '+' && !__builtin_add_overflow(a.asInt(), b.asInt(), &result)) return Value::ofInt(result);
        if (symbol == '-' && !__builtin_sub_overflow(a.asInt(), b.asInt(), &result)) return Value::ofInt(result);
        if (symbol == '*' && !__builtin_mul_overflow(a.asInt(), b.asInt(), &result)) return Value::ofInt(result);
    }
    return arithmetic(run, at, symbol, a, b);
}

template <char symbol>
const Node* arithmeticNode(Compiler& compiler, const Operands& operands) {
    return binaryNode(compiler, operands,
                      [](Evaluation& run, Position at, Value a, Value b) { return calculate<symbol>(run, at, a, b); });
}

template <class Holds>
const Node* orderNode(Compiler& compiler, const Operands& operands) {
    return binaryNode(compiler, operands, [](Evaluation& run, Position at, Value a, Value b) {
        if (a.is(Kind::Int) && b.is(Kind::Int)) return Value::ofBool(Holds()(a.asInt(), b.asInt()));
        const std::optional<std::partial_ordering> ordering = order(run, a, b);
        if (!ordering)
            return run.fail(at, "cannot compare ", describeKind(a), " with ", describeKind(b), kindRemedy(a, b));
        if (run.exhausted()) return run.overBudget(at);
        const int sign = *ordering < 0 ? -1 : *ordering > 0 ? 1 : 0;
        return Value::ofBool(*ordering != std::partial_ordering::unordered && Holds()(sign, 0));
    });
}

const Node* equalityNode(Compiler& compiler, const Operands& operands, bool wanted) {
    const Value* fixed = operands.right->constant();
    if (fixed != nullptr && fixed->isNull()) {
        return compiler.add([=](Evaluation& run) {
            WEIR_EVALUATE(a, operands.left);
            return Value::ofBool(a.isNull() == wanted);
        });
    }
    if (fixed != nullptr && fixed->is(Kind::String)) {
        compiler.addSteps(fixed->asText().size() / kBytesPerStep);
        return compiler.add([=, text = fixed->asText()](Evaluation& run) {
            WEIR_EVALUATE(a, operands.left);
            return Value::ofBool((a.is(Kind::String) && a.asText() == text) == wanted);
        });
    }
    return binaryNode(compiler, operands, [wanted](Evaluation& run, Position at, Value a, Value b) {
        if (a.is(Kind::Int) && b.is(Kind::Int)) return Value::ofBool((a.asInt() == b.asInt()) == wanted);
        const bool same = equalWithin(run, a, b);
        return run.exhausted() ? run.overBudget(at) : Value::ofBool(same == wanted);
    });
}

Value isIn(Evaluation& run, Position at, Value item, Value collection) {
    bool found = false;
    if (collection.is(Kind::Map)) {
        found = spendOnKey(run, item) && collection.find(item) != nullptr;
    } else if (collection.is(Kind::List)) {
        found = std::ranges::any_of(collection.asList(),
                                    [&](Value other) { return equalWithin(run, item, other) || run.exhausted(); });
    } else {
        return run.fail(at, "'in' needs a list or a map on its right, but this is ", describeKind(collection),
                        collection.is(Kind::String) ? "; write text.contains(part)" : kindRemedy(collection));
    }
    return run.exhausted() ? run.overBudget(at) : Value::ofBool(found);
}

const Node* membershipNode(Compiler& compiler, Operands operands) {
    // A constant list of strings becomes a map, which has an index when it is large.
    const Value* fixed = operands.right->constant();
    if (fixed != nullptr && fixed->is(Kind::List) && std::ranges::all_of(fixed->asList(), [](Value item) {
            return item.is(Kind::String) && item.asText().size() < 256;
        })) {
        MapBuilder set(compiler.code().constants, fixed->asList().size());
        for (const Value item : fixed->asList()) set.put(item, {});
        operands.right = compiler.constant(set.finish());
    }
    return binaryNode(compiler, operands, isIn);
}

struct Term {
    Position at;
    const Node* node;
};

std::vector<Term> compileTerms(Compiler& compiler, const Syntax& parent) {
    std::vector<Term> terms;
    terms.reserve(parent.children.size());
    for (const Syntax& child : parent.children) terms.push_back({child.at, compiler.compile(child)});
    return terms;
}

}  // namespace

const Node* compileUnary(Compiler& compiler, const Syntax& unary) {
    const Node* operand = compiler.compile(unary.children[0]);
    if (unary.text == "!") {
        return compiler.add([operand, at = unary.children[0].at](Evaluation& run) {
            const Value value = operand->evaluate(run);
            return value.is(Kind::Bool) ? Value::ofBool(!value.asBool()) : notBool(run, at, value);
        });
    }
    return compiler.add([operand, at = unary.at](Evaluation& run) {
        WEIR_EVALUATE(value, operand);
        return negate(run, at, value);
    });
}

const Node* compileBinary(Compiler& compiler, const Syntax& binary) {
    const Operands operands{binary.at, compiler.compile(binary.children[0]), compiler.compile(binary.children[1])};
    const std::string& symbol = binary.text;
    if (symbol == "==" || symbol == "!=") return equalityNode(compiler, operands, symbol == "==");
    if (symbol == "<") return orderNode<std::less<>>(compiler, operands);
    if (symbol == "<=") return orderNode<std::less_equal<>>(compiler, operands);
    if (symbol == ">") return orderNode<std::greater<>>(compiler, operands);
    if (symbol == ">=") return orderNode<std::greater_equal<>>(compiler, operands);
    if (symbol == "+") return arithmeticNode<'+'>(compiler, operands);
    if (symbol == "-") return arithmeticNode<'-'>(compiler, operands);
    if (symbol == "*") return arithmeticNode<'*'>(compiler, operands);
    if (symbol == "/") return arithmeticNode<'/'>(compiler, operands);
    if (symbol == "%") return arithmeticNode<'%'>(compiler, operands);
    return membershipNode(compiler, operands);
}

const Node* compileLogic(Compiler& compiler, const Syntax& logic) {
    // A term that decides the result hides the failure of any other, before it or after.
    return compiler.add([terms = compileTerms(compiler, logic), deciding = logic.form == Form::Or](Evaluation& run) {
        Value result = Value::ofBool(!deciding);
        for (const Term& term : terms) {
            const Value value = term.node->evaluate(run);
            if (value.is(Kind::Bool)) [[likely]] {
                if (value.asBool() == deciding) return value;
            } else if (run.exhausted()) {
                return run.overBudget(term.at);
            } else if (result.is(Kind::Bool)) {
                result = notBool(run, term.at, value);
            }
        }
        return result;
    });
}

const Node* compileChoice(Compiler& compiler, const Syntax& choice) {
    return compiler.add([terms = compileTerms(compiler, choice)](Evaluation& run) {
        std::size_t at = 0;
        for (; at + 1 < terms.size(); at += 2) {
            const Value condition = terms[at].node->evaluate(run);
            if (!condition.is(Kind::Bool)) return notBool(run, terms[at].at, condition);
            if (condition.asBool()) return terms[at + 1].node->evaluate(run);
        }
        return at < terms.size() ? terms[at].node->evaluate(run) : Value();
    });
}

}  // namespace weir::cel
