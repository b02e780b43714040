// What only scripts have: statements, stores and `forward`.
#include <absl/strings/str_cat.h>

#include "core/analysis/flow/reader.h"

namespace weir::analysis {

using cel::Form;

void Reader::script(Stores stores) {
    stores_ = std::move(stores);
    block(cel::parseScript(source_).value());
}

void Reader::statement(const Syntax& syntax) {
    switch (syntax.form) {
        case Form::Block: block(syntax); break;
        case Form::If: choice(syntax); break;
        case Form::For: loop(syntax); break;
        case Form::Let:
        case Form::Assign: {
            Shape assigned = read(syntax.children[0]);
            if (syntax.form == Form::Assign) assigned.traits |= scope_.conditions & trait::kInherited;
            scope_.names[syntax.text] = std::move(assigned);
            break;
        }
        default:
            if (syntax.form == Form::Call && syntax.text == "forward") {
                forward(syntax);
            } else {
                read(syntax);
            }
    }
}

void Reader::block(const Syntax& syntax) {
    std::map<std::string, std::optional<Shape>> hidden;
    for (const Syntax& each : syntax.children) {
        if (each.form == Form::Let) {
            const auto outer = scope_.names.find(each.text);
            hidden.emplace(each.text, outer == scope_.names.end() ? std::nullopt : std::optional(outer->second));
        }
        statement(each);
    }
    for (const auto& [name, outer] : hidden) {
        scope_.names.erase(name);
        if (outer) scope_.names.emplace(name, *outer);
    }
}

void Reader::choice(const Syntax& syntax) {
    const Traits conditions = scope_.conditions;
    std::optional<Scope> after;
    std::size_t at = 0;
    for (; at + 1 < syntax.children.size(); at += 2) {
        const Traits test = read(syntax.children[at]).traits;
        scope_.conditions |= test;
        Scope otherwise = scope_;
        scope_.assume(syntax.children[at], true, source_);
        statement(syntax.children[at + 1]);
        if (after) scope_.meet(*after);
        after = std::exchange(scope_, std::move(otherwise));
        scope_.assume(syntax.children[at], false, source_);
    }
    if (at < syntax.children.size()) statement(syntax.children[at]);
    scope_.meet(*after);
    scope_.conditions = conditions;
}

void Reader::loop(const Syntax& syntax) {
    const Traits items = operand(syntax.children[0], syntax.children[0]).traits & trait::kInherited;
    Scope before = scope_;
    scope_.names[syntax.text] = {.traits = items};
    scope_.conditions |= items;
    statement(syntax.children[1]);
    scope_.names.erase(syntax.text);
    before.meet(scope_);
    scope_ = std::move(before);
}

void Reader::forward(const Syntax& syntax) {
    const Shape key = read(syntax.children[0]), value = read(syntax.children[1]);
    for (std::size_t i = 2; i < syntax.children.size(); ++i) wholeNumber(syntax.children[i]);
    // A scan's keys are those that the task was given.
    const bool sameKey =
        key.has(trait::kOwnKey) || (key.has(trait::kFromState) && text(syntax.children[0]).ends_with(".key"));
    findings_.forwardedKeys |= key.traits & trait::kInherited;
    if (!sameKey) findings_.forwardedKeys &= static_cast<Traits>(~trait::kOwnKey);
    findings_.forwarded = findings_.forwarded ? either(*findings_.forwarded, value) : value;
    findings_.forwardConditions |= scope_.conditions;
    findings_.forwardsOnlyNewRows = findings_.forwardsOnlyNewRows && scope_.rowAbsent;
    ++findings_.forwards;
    if ((scope_.conditions & trait::kFromState) == 0) ++findings_.steadyForwards;
}

Shape Reader::storeCall(const Syntax& syntax, const Shape& row) {
    const std::string& store = syntax.children[0].text;
    if (syntax.text == "get") {
        arguments(syntax, 1);
        return scope_.names.emplace(text(syntax), row.orNull(Shape::Null::AbsentRow)).first->second;
    }
    if (syntax.text != "put" && syntax.text != "delete") {
        arguments(syntax, 1);
        return {.kind = Shape::Kind::List, .traits = static_cast<Traits>(row.traits & trait::kInherited)};
    }
    StoreUse& use = findings_.stores[store];
    const Shape key = read(syntax.children[1]);
    const Shape value = syntax.text == "put" ? read(syntax.children[2]) : Shape{.null = Shape::Null::Computed};
    if (syntax.children.size() > 3) wholeNumber(syntax.children[3]);
    use.written = true;
    use.deleted = use.deleted || value.null == Shape::Null::Computed;
    use.keyedByTime = use.keyedByTime || key.has(trait::kFromTime);
    use.holdsMoreThanMarks = use.holdsMoreThanMarks || (!scope_.rowAbsent && value.has(trait::kInherited));
    use.holdsState = use.holdsState || value.has(trait::kFromState);
    if (value.kind == Shape::Kind::List && !value.has(trait::kFromState) && !scope_.rowAbsent)
        findings_.trimsState = true;
    scope_.names[absl::StrCat(store, ".get(", text(syntax.children[1]), ")")] = row.orNull(value.null);
    return {};
}

}  // namespace weir::analysis
