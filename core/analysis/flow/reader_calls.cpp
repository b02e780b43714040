// Functions, methods and macros.
#include <algorithm>

#include "core/analysis/flow/reader.h"

namespace weir::analysis {
namespace {

using cel::Form;
using ShapeKind = Shape::Kind;

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, name);
}

ShapeKind kindGivenBy(std::string_view name) {
    if (among(name, {"int", "uint", "size", "millis"}) || name.starts_with("get")) return ShapeKind::Int;
    if (among(name, {"double", "sqrt", "ceil", "floor", "round", "trunc"})) return ShapeKind::Double;
    if (among(name, {"string", "format", "join", "lower", "upper", "trim", "substring", "encode"}))
        return ShapeKind::Text;
    if (among(name, {"split", "slice", "flatten", "distinct", "sort", "sortBy", "filter", "map", "transformList"}))
        return ShapeKind::List;
    return ShapeKind::Unknown;
}

/// How many of a macro's arguments declare variables; 0 if it is no macro.
std::size_t variablesOf(const cel::Syntax& syntax) {
    if (syntax.text.starts_with("transform")) return 2;
    if (among(syntax.text, {"all", "exists", "existsOne", "exists_one"})) return syntax.children.size() - 2;
    return among(syntax.text, {"filter", "map", "sortBy", "optMap", "optFlatMap", "bind"}) ? 1 : 0;
}

}  // namespace

Traits Reader::arguments(const Syntax& syntax, std::size_t first) {
    const bool takesPositions = among(syntax.text, {"int", "uint", "timestamp", "slice", "substring", "range"});
    const bool needsValues = among(syntax.text, {"size", "int", "double", "string", "timestamp", "greatest", "least"});
    Traits traits = 0;
    for (std::size_t i = first; i < syntax.children.size(); ++i) {
        const Syntax& argument = syntax.children[i];
        if (takesPositions) truncated_ = &argument;
        traits |= (needsValues ? operand(argument, syntax) : read(argument)).traits & trait::kInherited;
    }
    return traits;
}

Shape Reader::call(const Syntax& syntax) {
    if (syntax.text == "dyn") return read(syntax.children[0]);
    if (syntax.text == "double" || syntax.text == "int") {
        if (syntax.text == "int") truncated_ = syntax.children.data();
        const Shape number = operand(syntax.children[0], syntax);
        return {.kind = kindGivenBy(syntax.text), .traits = static_cast<Traits>(number.traits & ~trait::kOwnKey)};
    }
    const Traits traits = arguments(syntax, 0);
    return {.kind = kindGivenBy(syntax.text),
            .traits = static_cast<Traits>(syntax.text == "timestamp" ? traits | trait::kFromTime : traits)};
}

Shape Reader::method(const Syntax& syntax) {
    const Syntax& receiver = syntax.children[0];
    if (receiver.form == Form::Name && !scope_.names.contains(receiver.text)) {
        if (const auto store = stores_.find(receiver.text); store != stores_.end())
            return storeCall(syntax, store->second);
    }
    const Shape target = operand(receiver, syntax);
    const std::string& name = syntax.text;
    if (target.has(trait::kKept) && among(name, {"slice", "filter", "without", "substring", "transformMap"}))
        findings_.trimsState = true;
    if (const std::size_t variables = variablesOf(syntax); variables > 0) return macro(syntax, target, variables);
    if (name == "with") return extended(syntax, target);
    if (name == "orValue") {
        const Shape fallback = read(syntax.children[1]);
        const Shape content{.traits = target.traits};
        return either(content, fallback);
    }
    // A set takes the same item twice and stays the same.
    if (name == "distinct" && findings_.accumulation && text(receiver).contains(findings_.accumulation->text))
        findings_.accumulation.reset();
    const Traits passed = among(name, {"distinct", "sort", "reverse", "without", "slice", "value"})
                              ? trait::kInherited | trait::kKept
                              : trait::kInherited;
    const Shape result{.kind = kindGivenBy(name),
                       .traits = static_cast<Traits>((target.traits & passed) | arguments(syntax, 1))};
    const bool cyclic = name.starts_with("get") && name != "getFullYear";
    return cyclic ? result.marked(0, trait::kFromTime) : result;
}

Shape Reader::macro(const Syntax& syntax, const Shape& target, std::size_t variables) {
    const bool binds = syntax.text == "bind";
    const Shape item =
        binds ? read(syntax.children[2]) : Shape{.traits = static_cast<Traits>(target.traits & trait::kInherited)};
    const Scope before = scope_;
    for (std::size_t i = 1; i <= variables; ++i) scope_.names[syntax.children[i].text] = item;
    Shape last;
    Traits traits = target.traits & trait::kInherited;
    for (std::size_t i = variables + (binds ? 2 : 1); i < syntax.children.size(); ++i) {
        last = read(syntax.children[i]);
        traits |= last.traits & trait::kInherited;
        if (i + 1 < syntax.children.size()) scope_.assume(syntax.children[i], true, source_);
    }
    scope_ = before;
    if (binds) return last;
    if (syntax.text == "sortBy") traits |= target.traits & trait::kKept;
    return {.kind = syntax.text.starts_with("opt") ? ShapeKind::Optional : kindGivenBy(syntax.text), .traits = traits};
}

Shape Reader::extended(const Syntax& syntax, const Shape& map) {
    const Syntax& argument = syntax.children[1];
    const Shape added = operand(argument, syntax);
    for (std::size_t i = 0; argument.form == Form::Map && i < argument.children.size(); i += 2) {
        const Syntax& key = argument.children[i];
        const bool fixed = (key.form == Form::Maybe ? key.children[0] : key).form == Form::Literal;
        if (!fixed && map.has(trait::kKept)) note(findings_.growth, syntax);
    }
    Shape::Fields fields = added.fields ? *added.fields : Shape::Fields{};
    if (map.fields) fields.insert(map.fields->begin(), map.fields->end());
    const Shape result{.kind = ShapeKind::Map,
                       .traits = static_cast<Traits>((map.traits | added.traits) & (trait::kInherited | trait::kKept))};
    return result.withFields(std::move(fields));
}

}  // namespace weir::analysis
