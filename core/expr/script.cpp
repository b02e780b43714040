#include "core/expr/script.h"

#include "core/expr/compile/compiler.h"

namespace weir {

struct Script::Program : cel::Code {};

std::expected<Script, CompileError> Script::compile(std::string_view source,
                                                    std::span<const std::string_view> variables,
                                                    std::span<const ScriptStore> stores) {
    WEIR_ASSIGN(const cel::Syntax syntax, cel::parseScript(source));
    return cel::catchRejection([&] {
        auto program = std::make_shared<Program>();
        cel::Compiler compiler(*program, source, variables, stores);
        program->root = cel::compileScript(compiler, syntax);
        return Script(std::move(program));
    });
}

bool Script::reads(std::size_t slot) const {
    return slot < program_->readVariables.size() && program_->readVariables[slot];
}

bool Script::scans(std::size_t store) const {
    return store < program_->scannedStores.size() && program_->scannedStores[store];
}

Status Script::run(std::span<const Value> variables, ScriptHost& host, Arena& arena) const {
    cel::Evaluation evaluation(variables, program_->localCount, arena);
    evaluation.host = &host;
    if (const Value result = program_->root->evaluate(evaluation); evaluation.failed(result)) [[unlikely]]
        return std::unexpected(evaluation.explain(result, true));
    return {};
}

}  // namespace weir
