#include "core/analysis/flow/reader.h"

#include <utility>

#include "core/base/text.h"

namespace weir::analysis {
namespace {

using cel::Form;
using cel::Syntax;
using ShapeKind = Shape::Kind;

Shape literalShape(const Syntax& syntax) {
    switch (syntax.scalar.kind()) {
        case Kind::Null: return {.kind = ShapeKind::OnlyNull, .null = Shape::Null::Computed};
        case Kind::Int:
        case Kind::Uint: return {.kind = ShapeKind::Int};
        case Kind::Double: return {.kind = ShapeKind::Double};
        case Kind::String: return {.kind = ShapeKind::Text};
        default: return {};
    }
}

Traits inherited(const Shape& a, const Shape& b) { return (a.traits | b.traits) & trait::kInherited; }

bool isSize(const Syntax& syntax) {
    return (syntax.form == Form::Call || syntax.form == Form::Method) && syntax.text == "size";
}

bool givesNothing(const Syntax& syntax, const Shape& shape) {
    return shape.kind == ShapeKind::OnlyNull || (syntax.form == Form::List && syntax.children.empty());
}

ShapeKind kindOfResult(const std::string& symbol, const Shape& a, const Shape& b) {
    for (const ShapeKind kind : {ShapeKind::Double, ShapeKind::List, ShapeKind::Text}) {
        if (a.kind == kind || b.kind == kind) return kind;
    }
    return symbol == "%" || (a.kind == ShapeKind::Int && b.kind == ShapeKind::Int) ? ShapeKind::Int
                                                                                   : ShapeKind::Unknown;
}

}  // namespace

Shape Reader::expression() {
    const Syntax tree = cel::parseExpression(source_).value();
    return setting_ == "timestamp" || setting_ == "partition" ? wholeNumber(tree) : read(tree);
}

Shape Reader::condition(Scope& whereTrue) {
    const Syntax tree = cel::parseExpression(source_).value();
    Shape result = read(tree);
    // One mistake is reported once, and not again at each node below.
    for (const Syntax* part : failures_) scope_.assumeNotNull(*part, source_);
    whereTrue = scope_;
    whereTrue.assume(tree, true, source_);
    scope_.assume(tree, false, source_);
    return result;
}

void Reader::note(std::optional<Place>& place, const Syntax& syntax) const {
    if (!place) place = Place{setting_, abbreviate(text(syntax))};
}

Shape Reader::read(const Syntax& syntax) {
    switch (syntax.form) {
        case Form::Literal: return literalShape(syntax);
        case Form::Name: {
            const auto found = scope_.names.find(syntax.text);
            return found == scope_.names.end() ? Shape{} : found->second;
        }
        case Form::Select:
        case Form::Index: return access(syntax);
        case Form::Call: return call(syntax);
        case Form::Method: return method(syntax);
        case Form::List:
        case Form::Map: return collection(syntax);
        case Form::And:
        case Form::Or: return logic(syntax);
        case Form::Conditional: return conditional(syntax);
        case Form::Binary:
            return syntax.text.size() == 1 && !syntax.text.contains('<') && !syntax.text.contains('>')
                       ? arithmetic(syntax)
                       : comparison(syntax);
        default: return operand(syntax.children[0], syntax).marked(0, trait::kRising | trait::kOwnKey);
    }
}

Shape Reader::operand(const Syntax& part, const Syntax& whole) {
    Shape shape = read(part);
    if (!shape.nullable()) return shape;
    if (!findings_.nullRead)
        findings_.nullRead = NullRead{{setting_, abbreviate(text(whole))}, abbreviate(text(part)), shape.null};
    // What follows is reached only if this did not fail.
    scope_.assumeNotNull(part, source_);
    failures_.push_back(&part);
    return shape.notNull();
}

Shape Reader::wholeNumber(const Syntax& syntax) {
    truncated_ = &syntax;
    return read(syntax);
}

Shape Reader::access(const Syntax& syntax) {
    const Shape whole = syntax.optional ? read(syntax.children[0]) : operand(syntax.children[0], syntax);
    const bool indexed = syntax.form == Form::Index;
    const Traits index = indexed ? wholeNumber(syntax.children[1]).traits & trait::kInherited : 0;
    Shape part = whole.field(!indexed                                   ? syntax.text
                             : syntax.children[1].form == Form::Literal ? syntax.children[1].text
                                                                        : "");
    part.traits |= index;
    if (syntax.optional || whole.kind == ShapeKind::Optional)
        return {.kind = ShapeKind::Optional, .traits = part.traits};
    if (part.kind == ShapeKind::Int && !part.has(trait::kFromTime)) part.kind = ShapeKind::Unknown;
    return part;
}

Shape Reader::collection(const Syntax& syntax) {
    const bool map = syntax.form == Form::Map;
    Shape result{.kind = map ? ShapeKind::Map : ShapeKind::List};
    Shape::Fields fields;
    for (std::size_t i = 0; i < syntax.children.size(); ++i) {
        const Shape item = read(syntax.children[i]);
        result.traits |= item.traits & (map ? trait::kInherited | trait::kKept : trait::kInherited);
        if (map && i % 2 == 1 && syntax.children[i - 1].form == Form::Literal)
            fields[syntax.children[i - 1].text] = item;
    }
    return map ? result.withFields(std::move(fields)) : result;
}

Shape Reader::logic(const Syntax& syntax) {
    // A term that decides the result hides an error in any other, before or after it.
    const Scope before = scope_;
    scope_.assume(syntax, syntax.form == Form::And, source_);
    Shape result;
    for (const Syntax& term : syntax.children) result.traits |= read(term).traits & trait::kInherited;
    scope_ = before;
    return result;
}

Shape Reader::conditional(const Syntax& syntax) {
    const Shape test = read(syntax.children[0]);
    const Scope before = scope_;
    std::array<Shape, 2> results;
    bool resets = false, gated = false;
    for (const std::size_t side : {0U, 1U}) {
        scope_.assume(syntax.children[0], side == 0, source_);
        scope_.conditions |= test.traits;
        results[side] = read(syntax.children[side + 1]);
        resets = resets || (!results[side].has(trait::kKept) && !scope_.rowAbsent);
        gated = gated || (test.has(trait::kUpdate) && givesNothing(syntax.children[side + 1], results[side]));
        scope_ = before;
    }
    Shape result = either(results[0], results[1]);
    const bool appended = findings_.growth && text(syntax).contains(findings_.growth->text);
    if (resets && appended) findings_.trimsState = true;
    if (resets && result.has(trait::kKept)) result = result.marked(0, trait::kRising);
    result.traits |= (test.traits & trait::kInherited) | (gated ? trait::kGated : 0);
    return result;
}

Shape Reader::comparison(const Syntax& syntax) {
    if (const Syntax* tested = testedForNull(syntax)) {
        const Shape shape = read(*tested);
        return {.traits = static_cast<Traits>((shape.traits & trait::kInherited & ~trait::kUpdate) |
                                              (shape.has(trait::kGated) ? trait::kUpdate : 0))};
    }
    const bool above = syntax.text.starts_with('>'), below = syntax.text.starts_with('<');
    const Shape a = above || below ? operand(syntax.children[0], syntax) : read(syntax.children[0]);
    const Shape b =
        above || below || syntax.text == "in" ? operand(syntax.children[1], syntax) : read(syntax.children[1]);
    Shape result{.traits = inherited(a, b)};
    // Once a count has passed a threshold, every later update has.
    const Shape &greater = above ? a : b, &lesser = above ? b : a;
    if ((above || below) && greater.has(trait::kRising) && !lesser.has(trait::kUpdate))
        result = result.marked(0, trait::kUpdate);
    const Traits ofRecord = trait::kFromValue | trait::kFromTime;
    if ((a.has(trait::kFromState) && b.has(ofRecord)) || (b.has(trait::kFromState) && a.has(ofRecord)))
        result.traits |= trait::kCompared;
    for (const auto& [side, shape] : {std::pair(0U, &a), std::pair(1U, &b)}) {
        if ((above || below) && isSize(syntax.children[side]) && shape->has(trait::kFromState))
            findings_.trimsState = true;
    }
    return result;
}

Shape Reader::arithmetic(const Syntax& syntax) {
    const Syntax &left = syntax.children[0], &right = syntax.children[1];
    const bool truncates = truncated_ == &syntax;
    // `t / n * n` rounds down on purpose.
    const bool rounds = syntax.text == "*" && left.form == Form::Binary && text(left.children[1]) == text(right);
    if (truncates || rounds || syntax.text == "%") truncated_ = &left;
    const Shape a = operand(left, syntax), b = operand(right, syntax);
    Shape result{.kind = kindOfResult(syntax.text, a, b), .traits = inherited(a, b)};
    if (syntax.text == "/" && !truncates) noteDivision(syntax, a, b);
    if (syntax.text == "%") return result.marked(0, trait::kFromTime);
    if (syntax.text == "/" || !(a.has(trait::kKept) || b.has(trait::kKept))) return result;

    const bool sequence = result.kind == ShapeKind::List || result.kind == ShapeKind::Text;
    if (sequence) note(findings_.growth, syntax);
    if ((scope_.conditions & trait::kCompared) == 0) note(findings_.accumulation, syntax);
    result.traits |= syntax.text == "+" && !sequence ? trait::kKept | trait::kRising : trait::kKept;
    return result;
}

void Reader::noteDivision(const Syntax& syntax, const Shape& a, const Shape& b) {
    if (a.kind == ShapeKind::Double || b.kind == ShapeKind::Double) return;
    if (a.kind != ShapeKind::Int || b.kind != ShapeKind::Int || isSize(syntax.children[1]))
        note(findings_.division, syntax);
}

}  // namespace weir::analysis
