#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/expr/evaluation.h"
#include "core/expr/script.h"
#include "core/expr/syntax/rejection.h"

namespace weir::cel {

/// A compiled expression or script. Nothing changes it after compilation.
struct Code {
    const Node* root = nullptr;
    std::size_t localCount = 0;
    std::vector<bool> readVariables;
    std::vector<bool> scannedStores;
    std::vector<std::unique_ptr<const Node>> nodes;
    Arena constants;
};

/// Turns syntax into nodes: holds the names in scope, folds constants and counts steps. Throws Rejection.
class Compiler {
public:
    Compiler(Code& code, std::string_view source, std::span<const std::string_view> variables,
             std::span<const ScriptStore> stores = {});

    const Node* compile(const Syntax& syntax);

    /// Makes a node of a callable that takes the Evaluation.
    template <class Body>
    const Node* add(Body body) {
        struct Closure final : Node {
            explicit Closure(Body&& given) : body(std::move(given)) {}
            Value evaluate(Evaluation& run) const override { return body(run); }
            Body body;
        };
        return own(new Closure(std::move(body)));
    }
    const Node* constant(Value value);
    /// A copy that lives as long as the code.
    std::string_view keep(std::string_view text) { return code_.constants.copy(text); }
    /// The source of `syntax` for a message, cut short and kept.
    std::string_view quote(const Syntax& syntax);
    Code& code() { return code_; }

    /// Locals that are declared during its life end with it.
    class Scope {
    public:
        explicit Scope(Compiler& compiler) : locals_(compiler.locals_), size_(locals_.size()) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { locals_.resize(size_); }

    private:
        std::vector<std::string_view>& locals_;
        std::size_t size_;
    };

    /// Gives the new local's slot. Slots are consecutive. `name` must outlive the scope.
    std::size_t declare(std::string_view name);
    [[nodiscard]] std::optional<std::size_t> findLocal(std::string_view name) const;
    /// The slot of the caller's variable that `name` means here, which from now on counts as read.
    std::optional<std::size_t> useVariable(std::string_view name);
    [[nodiscard]] bool isVisible(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> visibleNames() const;
    [[nodiscard]] std::span<const ScriptStore> stores() const { return stores_; }
    [[nodiscard]] std::optional<std::size_t> findStore(std::string_view name) const;

    /// Stops the folding of all that encloses the node being compiled.
    void markVarying() { ++varying_; }
    /// The fixed cost of all nodes so far. A loop charges each turn for the part that its body added.
    [[nodiscard]] std::size_t steps() const { return steps_; }
    void addSteps(std::size_t steps) { steps_ += steps; }
    /// Counts work done once, now, such as compiling a pattern. False past the budget of a run.
    bool affordPreparation(std::size_t steps) { return std::cmp_less_equal(preparation_ += steps, Budget().steps); }

private:
    const Node* own(const Node* node);
    const Node* dispatch(const Syntax& syntax);
    const Node* compileName(const Syntax& name);
    [[noreturn]] void rejectName(const Syntax& name) const;

    Code& code_;
    std::string_view source_;
    std::span<const std::string_view> variables_;
    std::span<const ScriptStore> stores_;
    std::vector<std::string_view> locals_;
    Evaluation folding_;
    std::size_t varying_ = 0;
    std::size_t steps_ = 0;
    std::size_t preparation_ = 0;
};

const Node* compileSelect(Compiler& compiler, const Syntax& select);
const Node* compileIndex(Compiler& compiler, const Syntax& index);
const Node* compileHas(Compiler& compiler, const Syntax& call);
const Node* compileList(Compiler& compiler, const Syntax& list);
const Node* compileMap(Compiler& compiler, const Syntax& map);
const Node* compileUnary(Compiler& compiler, const Syntax& unary);
const Node* compileBinary(Compiler& compiler, const Syntax& binary);
const Node* compileLogic(Compiler& compiler, const Syntax& logic);
/// `?:` and the `if` statement.
const Node* compileChoice(Compiler& compiler, const Syntax& choice);
const Node* compileCall(Compiler& compiler, const Syntax& call);
const Node* compileBlock(Compiler& compiler, const Syntax& block);
const Node* compileScript(Compiler& compiler, const Syntax& block);

// These give null if `call` is not of their sort.
const Node* compileMacro(Compiler& compiler, const Syntax& call);
const Node* compileStoreRead(Compiler& compiler, const Syntax& call);
/// `forward` or a store write.
const Node* compileEffect(Compiler& compiler, const Syntax& call);

std::vector<std::string> macroNames();

}  // namespace weir::cel
