#include "core/expr/expression.h"

#include "core/expr/compile/compiler.h"
#include "core/expr/operations.h"

namespace weir {

struct Expression::Program : cel::Code {
    bool multiline = false;
};

std::expected<Expression, CompileError> Expression::compile(std::string_view source,
                                                            std::span<const std::string_view> variables) {
    WEIR_ASSIGN(const cel::Syntax syntax, cel::parseExpression(source));
    return cel::catchRejection([&] {
        auto program = std::make_shared<Program>();
        program->root = cel::Compiler(*program, source, variables).compile(syntax);
        program->multiline = source.contains('\n');
        return Expression(std::move(program));
    });
}

bool Expression::reads(std::size_t slot) const {
    return slot < program_->readVariables.size() && program_->readVariables[slot];
}

Result<Value> Expression::evaluate(std::span<const Value> variables, Arena& arena) const {
    cel::Evaluation run(variables, program_->localCount, arena);
    const Value result = program_->root->evaluate(run);
    // Only through a local can a result share parts so as to be vastly larger or deeper than its memory.
    if (program_->localCount != 0) cel::weigh(run, result);
    if (run.failed(result)) [[unlikely]]
        return std::unexpected(run.explain(result, program_->multiline));
    return result;
}

}  // namespace weir
