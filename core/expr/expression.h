#pragma once

#include <cstddef>
#include <expected>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/value/value.h"

namespace weir {

/// Why an expression or script does not compile. `message` has the cause and the remedy, and no position.
struct CompileError {
    std::string message;
    int line = 1;    ///< From 1.
    int column = 1;  ///< From 1, in characters.
};

/// A CEL expression, compiled once. Immutable: copies are cheap, and any thread may evaluate it.
class Expression {
public:
    /// `variables` names the slots that evaluate() is given. An empty name hides its slot.
    static std::expected<Expression, CompileError> compile(std::string_view source,
                                                           std::span<const std::string_view> variables);

    /// Slots that the expression does not read need no value.
    [[nodiscard]] bool reads(std::size_t slot) const;

    /// The result may point into `variables`' storage, `arena` or this expression. A bare variable is returned
    /// identical. An error names its cause, its remedy and its column. Allocates only in `arena`.
    [[nodiscard]] Result<Value> evaluate(std::span<const Value> variables, Arena& arena) const;

private:
    struct Program;
    explicit Expression(std::shared_ptr<const Program> program) : program_(std::move(program)) {}
    std::shared_ptr<const Program> program_;
};

}  // namespace weir
