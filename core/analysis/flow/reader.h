#pragma once

#include <string>
#include <vector>

#include "core/analysis/flow/findings.h"
#include "core/analysis/flow/scope.h"

namespace weir::analysis {

/// Follows one expression or script with shapes in place of values, down every branch and once round each loop.
class Reader {
public:
    /// What `get` gives, by the script's name for a store. The script's own stores have the trait kFromState.
    using Stores = std::map<std::string, Shape, std::less<>>;

    /// `scope` is left with what holds after the source has run without an error. The source must compile.
    Reader(std::string setting, std::string source, Scope& scope, Findings& findings)
        : setting_(std::move(setting)), source_(std::move(source)), scope_(scope), findings_(findings) {}

    Shape expression();
    /// Leaves the scope as it is where the condition fails, and gives `whereTrue` the other.
    Shape condition(Scope& whereTrue);
    void script(Stores stores);

private:
    using Syntax = cel::Syntax;

    Shape read(const Syntax& syntax);
    /// Reads an operand of `whole` that must not be null.
    Shape operand(const Syntax& part, const Syntax& whole);
    /// Reads an expression whose result is meant to be a whole number.
    Shape wholeNumber(const Syntax& syntax);
    Shape access(const Syntax& syntax);
    Shape collection(const Syntax& syntax);
    Shape logic(const Syntax& syntax);
    Shape conditional(const Syntax& syntax);
    Shape comparison(const Syntax& syntax);
    Shape arithmetic(const Syntax& syntax);
    void noteDivision(const Syntax& syntax, const Shape& a, const Shape& b);
    void note(std::optional<Place>& place, const Syntax& syntax) const;
    [[nodiscard]] std::string_view text(const Syntax& syntax) const { return textOf(syntax, source_); }

    // reader_calls.cpp
    Shape call(const Syntax& syntax);
    Shape method(const Syntax& syntax);
    Shape macro(const Syntax& syntax, const Shape& target, std::size_t variables);
    Shape extended(const Syntax& syntax, const Shape& map);
    Traits arguments(const Syntax& syntax, std::size_t first);

    // reader_statements.cpp
    void statement(const Syntax& syntax);
    void block(const Syntax& syntax);
    void choice(const Syntax& syntax);
    void loop(const Syntax& syntax);
    void forward(const Syntax& syntax);
    Shape storeCall(const Syntax& syntax, const Shape& row);

    std::string setting_;
    std::string source_;
    Scope& scope_;
    Findings& findings_;
    Stores stores_;
    std::vector<const Syntax*> failures_;  ///< The operands that could be null.
    const Syntax* truncated_ = nullptr;    ///< A division that is meant to drop its fraction.
};

}  // namespace weir::analysis
