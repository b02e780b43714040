#include "core/expr/compile/compiler.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace weir::cel {
namespace {

/// For all the constants of one source. What does not fit is computed when it runs.
constexpr Budget kFoldingBudget{.steps = 2'000'000, .bytes = 8 << 20};

constexpr std::array<std::string_view, 11> kTypeNames{"bool", "int", "uint",      "double", "string",       "bytes",
                                                      "list", "map", "null_type", "type",   "optional_type"};

class Constant final : public Node {
public:
    explicit Constant(Value value) : value_(value) {}
    Value evaluate(Evaluation& /*run*/) const override { return value_; }
    [[nodiscard]] const Value* constant() const override { return &value_; }

private:
    Value value_;
};

}  // namespace

Compiler::Compiler(Code& code, std::string_view source, std::span<const std::string_view> variables,
                   std::span<const ScriptStore> stores)
    : code_(code),
      source_(source),
      variables_(variables),
      stores_(stores),
      folding_({}, 0, code.constants, kFoldingBudget) {
    code.readVariables.resize(variables.size());
    code.scannedStores.resize(stores.size());
}

const Node* Compiler::compile(const Syntax& syntax) {
    const std::size_t varyingBefore = varying_, stepsBefore = steps_, nodesBefore = code_.nodes.size();
    const Node* node = dispatch(syntax);
    if (varying_ != varyingBefore || node->constant() != nullptr) return node;
    // A constant that fails is no compile error: it may lie on a path that never runs.
    if (!folding_.exhausted()) {
        if (const Value value = node->evaluate(folding_); !folding_.failed(value)) {
            code_.nodes.resize(nodesBefore);
            steps_ = stepsBefore;
            return constant(value);
        }
    }
    markVarying();
    return node;
}

const Node* Compiler::dispatch(const Syntax& syntax) {
    switch (syntax.form) {
        case Form::Literal:
            if (syntax.scalar.is(Kind::String)) return constant(Value::ofString(keep(syntax.text)));
            return constant(syntax.scalar.is(Kind::Bytes) ? Value::ofBytes(keep(syntax.text)) : syntax.scalar);
        case Form::Name: return compileName(syntax);
        case Form::Select: return compileSelect(*this, syntax);
        case Form::Index: return compileIndex(*this, syntax);
        case Form::Call:
        case Form::Method: return compileCall(*this, syntax);
        case Form::List: return compileList(*this, syntax);
        case Form::Map: return compileMap(*this, syntax);
        case Form::Maybe: return compile(syntax.children[0]);
        case Form::Unary: return compileUnary(*this, syntax);
        case Form::Binary: return compileBinary(*this, syntax);
        case Form::And:
        case Form::Or: return compileLogic(*this, syntax);
        case Form::Conditional: return compileChoice(*this, syntax);
        default: return compileBlock(*this, syntax);
    }
}

const Node* Compiler::compileName(const Syntax& name) {
    if (const auto local = findLocal(name.text)) {
        markVarying();
        return add([slot = *local](Evaluation& run) { return run.locals[slot]; });
    }
    if (const auto variable = useVariable(name.text))
        return add([slot = *variable](Evaluation& run) { return run.variables[slot]; });
    const auto* const type = std::ranges::find(kTypeNames, name.text);
    if (type == kTypeNames.end()) rejectName(name);
    return constant(Value::ofType(*type));
}

void Compiler::rejectName(const Syntax& name) const {
    if (const auto store = findStore(name.text)) {
        reject(name.at, "'", name.text, "' is a store, not a value; read it with ", name.text,
               stores_[*store].type == ScriptStore::Type::Window ? ".fetch(key, from, to)" : ".get(key)");
    }
    std::vector<std::string> names = visibleNames();
    const std::string visible = names.empty() ? "No variable is visible here."
                                              : absl::StrCat("Visible here: ", absl::StrJoin(names, ", "), ".");
    names.insert(names.end(), {"true", "false", "null"});
    for (const ScriptStore& store : stores_) names.push_back(store.name);
    std::string remedy = suggestion(name.text, names);
    const std::string shown = abbreviate(name.text);
    if (remedy.empty()) {
        remedy = absl::StrCat(" Text is written '", shown, "'",
                              isVisible("value") ? absl::StrCat(", and a field value.", shown) : "", ".");
    }
    reject(name.at, "unknown variable '", shown, "'. ", abbreviate(visible, 400), remedy);
}

const Node* Compiler::own(const Node* node) {
    ++steps_;
    code_.nodes.push_back(std::unique_ptr<const Node>(node));
    return node;
}

const Node* Compiler::constant(Value value) { return own(new Constant(value)); }

std::string_view Compiler::quote(const Syntax& syntax) {
    return keep(abbreviate(source_.substr(syntax.begin, syntax.end - syntax.begin), 60));
}

std::size_t Compiler::declare(std::string_view name) {
    markVarying();
    locals_.push_back(name);
    code_.localCount = std::max(code_.localCount, locals_.size());
    return locals_.size() - 1;
}

std::optional<std::size_t> Compiler::findLocal(std::string_view name) const {
    for (std::size_t slot = locals_.size(); slot-- > 0;) {
        if (locals_[slot] == name) return slot;
    }
    return std::nullopt;
}

std::optional<std::size_t> Compiler::useVariable(std::string_view name) {
    const auto found = std::ranges::find(variables_, name);
    if (found == variables_.end() || findLocal(name)) return std::nullopt;
    const auto slot = static_cast<std::size_t>(found - variables_.begin());
    code_.readVariables[slot] = true;
    markVarying();
    return slot;
}

bool Compiler::isVisible(std::string_view name) const {
    return findLocal(name) || std::ranges::contains(variables_, name);
}

std::vector<std::string> Compiler::visibleNames() const {
    std::vector<std::string> names;
    for (const std::span<const std::string_view> group : {variables_, std::span<const std::string_view>(locals_)}) {
        for (const std::string_view name : group) {
            if (!name.empty() && !std::ranges::contains(names, name)) names.emplace_back(name);
        }
    }
    return names;
}

std::optional<std::size_t> Compiler::findStore(std::string_view name) const {
    const auto found = std::ranges::find(stores_, name, &ScriptStore::name);
    if (found == stores_.end()) return std::nullopt;
    return static_cast<std::size_t>(found - stores_.begin());
}

}  // namespace weir::cel
