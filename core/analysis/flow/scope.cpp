#include "core/analysis/flow/scope.h"

#include <optional>
#include <span>

namespace weir::analysis {
namespace {

using cel::Form;
using cel::Syntax;

bool isNull(const Syntax& syntax) { return syntax.form == Form::Literal && syntax.scalar.is(Kind::Null); }

bool isEquality(const Syntax& syntax) {
    return syntax.form == Form::Binary && (syntax.text == "==" || syntax.text == "!=");
}

bool isField(const Syntax& syntax) {
    return syntax.form == Form::Select || (syntax.form == Form::Index && syntax.children[1].form == Form::Literal);
}

/// `fields` ends with the outermost.
Shape withoutNullAt(const Shape& shape, std::span<const std::string> fields) {
    if (fields.empty()) return shape.notNull();
    if (!shape.fields || !shape.fields->contains(fields.back())) return shape;
    Shape::Fields all = *shape.fields;
    all[fields.back()] = withoutNullAt(all[fields.back()], fields.first(fields.size() - 1));
    return shape.withFields(std::move(all));
}

}  // namespace

const Syntax* testedForNull(const Syntax& syntax) {
    if (!isEquality(syntax)) return nullptr;
    return isNull(syntax.children[1])   ? &syntax.children[0]
           : isNull(syntax.children[0]) ? &syntax.children[1]
                                        : nullptr;
}

void Scope::assumeNotNull(const Syntax& path, std::string_view source) {
    std::vector<std::string> fields;
    const Syntax* root = &path;
    for (; isField(*root); root = &root->children[0])
        fields.push_back(root->form == Form::Select ? root->text : root->children[1].text);
    if (const auto found = names.find(root->form == Form::Name ? root->text : textOf(*root, source));
        found != names.end())
        found->second = withoutNullAt(found->second, fields);
}

void Scope::assumeNull(const Syntax& path, std::string_view source) {
    const auto found = names.find(path.form == Form::Name ? path.text : textOf(path, source));
    if (found == names.end()) return;
    rowAbsent = rowAbsent || found->second.has(trait::kFromState);
    // No join gives a result without either side.
    if (found->first != "left" && found->first != "right") return;
    const auto other = names.find(found->first == "left" ? "right" : "left");
    if (other != names.end()) other->second = other->second.notNull();
}

void Scope::assumeOptionalsFilled(const Syntax& syntax, std::string_view source) {
    if (syntax.optional) assumeNotNull(syntax.children[0], source);
    if (syntax.form == Form::Conditional || syntax.form == Form::Or) return;
    for (const Syntax& child : syntax.children) assumeOptionalsFilled(child, source);
}

void Scope::assume(const Syntax& condition, bool truth, std::string_view source) {
    if (condition.form == Form::Unary) {
        assume(condition.children[0], !truth, source);
    } else if (condition.form == (truth ? Form::And : Form::Or)) {
        for (const Syntax& term : condition.children) assume(term, truth, source);
    } else if (condition.form == Form::And || condition.form == Form::Or) {
        std::optional<Scope> common;
        for (const Syntax& term : condition.children) {
            Scope one = *this;
            one.assume(term, truth, source);
            if (common) one.meet(*common);
            common = std::move(one);
        }
        *this = *std::move(common);
    } else if (const Syntax* tested = testedForNull(condition)) {
        if (truth == (condition.text == "==")) {
            assumeNull(*tested, source);
        } else {
            assumeNotNull(*tested, source);
            assumeOptionalsFilled(*tested, source);
        }
    } else if (isEquality(condition)) {
        const bool equal = truth == (condition.text == "==");
        const Syntax &subject = condition.children[0], &other = condition.children[1];
        if (subject.form == Form::Call && subject.text == "type") {
            if (equal != (other.text == "null_type")) assumeNotNull(subject.children[0], source);
        } else if (equal && other.form == Form::Literal) {
            assumeNotNull(subject, source);
        }
        const bool withDefault = subject.form == Form::Method && subject.text == "orValue" &&
                                 textOf(subject.children[1], source) == textOf(other, source);
        if (equal != withDefault) assumeOptionalsFilled(condition, source);
    } else if (truth) {
        assumeOptionalsFilled(condition, source);
    }
}

void Scope::meet(const Scope& other) {
    for (auto& [name, shape] : names) {
        if (const auto found = other.names.find(name); found != other.names.end()) shape = either(shape, found->second);
    }
    rowAbsent = rowAbsent && other.rowAbsent;
}

}  // namespace weir::analysis
