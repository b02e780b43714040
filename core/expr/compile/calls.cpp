// Resolves a call to a function, or says what was probably meant.
#include <absl/strings/str_join.h>

#include <array>

#include "core/base/text.h"
#include "core/expr/compile/compiler.h"
#include "core/expr/functions/function.h"

namespace weir::cel {
namespace {

using Overloads = std::vector<const Function*>;

/// Names that other languages use.
constexpr auto kForeignNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"length", "size"},
    {"len", "size"},
    {"toLowerCase", "lower"},
    {"toUpperCase", "upper"},
    {"toString", "string"},
    {"includes", "contains"},
    {"min", "math.least"},
    {"max", "math.greatest"},
    {"math.min", "math.least"},
    {"math.max", "math.greatest"},
    {"orElse", "orValue"},
    {"json.stringify", "json.encode"},
});

Overloads findOverloads(std::string_view name, bool isMethod) {
    Overloads found;
    for (const Function& function : functions()) {
        if (function.name == name && function.isMethod == isMethod) found.push_back(&function);
    }
    return found;
}

std::string usages(const Overloads& overloads) {
    return absl::StrJoin(overloads, " or ",
                         [](std::string* out, const Function* function) { *out += function->definition.signature; });
}

bool isNamespace(std::string_view name) {
    const std::string prefix = absl::StrCat(name, ".");
    return name == "cel" || std::ranges::any_of(functions(), [&](const Function& function) {
               return function.name.starts_with(prefix);
           });
}

[[noreturn]] void rejectUnknown(const Syntax& call, std::string_view name, bool isMethod) {
    if (const Overloads other = findOverloads(name, !isMethod); !other.empty())
        reject(call.at, name, "() is called as ", usages(other));
    std::vector<std::string> names = macroNames();
    if (std::ranges::contains(names, name))
        reject(call.at, name, "() is not called in this way; it is a macro, as in ",
               name == "has" ? "has(value.x)" : absl::StrCat("x.", name, "(…)"));
    for (const Function& function : functions()) names.emplace_back(function.name);
    if (!isMethod) names.emplace_back("forward");
    const auto* const foreign = std::ranges::find(kForeignNames, name, [](const auto& pair) { return pair.first; });
    const auto qualified = std::ranges::find_if(
        names, [suffix = absl::StrCat(".", name)](const std::string& known) { return known.ends_with(suffix); });

    const std::string remedy = foreign != kForeignNames.end() ? absl::StrCat(" Did you mean '", foreign->second, "'?")
                               : qualified != names.end()     ? absl::StrCat(" Did you mean '", *qualified, "'?")
                                                              : suggestion(name, names);
    reject(call.at, "unknown function '", abbreviate(name), "'.", remedy);
}

struct CallSite {
    Position at;
    Overloads overloads;
    std::vector<const Node*> arguments;
    std::shared_ptr<const void> prepared;

    Value evaluate(Evaluation& run, std::span<Value> values) const {
        for (std::size_t index = 0; index < values.size(); ++index) {
            WEIR_EVALUATE(value, arguments[index]);
            values[index] = value;
        }
        for (const Function* function : overloads) {
            if (!function->accepts(values)) continue;
            const Value result = function->definition.apply({run, at, values, prepared.get()});
            return run.exhausted() ? run.overBudget(at) : result;
        }
        return mismatch(run, values);
    }

    [[gnu::cold]] Value mismatch(Evaluation& run, std::span<const Value> values) const {
        const std::string given =
            absl::StrJoin(values, ", ", [](std::string* out, Value value) { *out += describeKind(value); });
        const auto absent =
            std::ranges::find_if(values, [](Value value) { return value.isNull() || value.is(Kind::Optional); });
        return run.fail(at, overloads.front()->name, "() cannot take ", abbreviate(given), "; it is called as ",
                        usages(overloads), absent != values.end() ? kindRemedy(*absent) : "");
    }
};

const Node* compileFunction(Compiler& compiler, Position at, const Overloads& named,
                            std::span<const Syntax> arguments) {
    CallSite site{at, named};
    std::erase_if(site.overloads, [&](const Function* function) {
        return arguments.size() < function->fewestArguments || arguments.size() > function->mostArguments;
    });
    if (site.overloads.empty()) reject(at, "wrong number of arguments; write ", usages(named));
    for (const Syntax& argument : arguments) site.arguments.push_back(compiler.compile(argument));
    const Definition& definition = site.overloads.front()->definition;
    compiler.addSteps(definition.steps);
    const Value* second = arguments.size() > 1 ? site.arguments[1]->constant() : nullptr;
    if (definition.prepare != nullptr && second != nullptr && second->is(Kind::String)) {
        auto prepared = definition.prepare(second->asText());
        if (!prepared) reject(arguments[1].at, prepared.error().message);
        if (!compiler.affordPreparation(prepared->steps))
            reject(arguments[1].at, "the patterns are too large in all; use fewer, or smaller repeat counts");
        site.prepared = std::move(prepared->data);
    }
    return compiler.add([call = std::move(site)](Evaluation& run) {
        std::array<Value, 4> few;
        const std::size_t count = call.arguments.size();
        return call.evaluate(run, count <= few.size() ? std::span(few).first(count) : run.arena.allocate<Value>(count));
    });
}

}  // namespace

const Node* compileCall(Compiler& compiler, const Syntax& call) {
    if (const Node* read = compileStoreRead(compiler, call)) return read;
    const bool isMethod = call.form == Form::Method;
    const std::span<const Syntax> children = call.children;
    const bool qualified = isMethod && children[0].form == Form::Name && isNamespace(children[0].text);
    const std::string fullName = qualified ? absl::StrCat(children[0].text, ".", call.text) : std::string();
    if (const Overloads overloads = findOverloads(fullName, false); !overloads.empty())
        return compileFunction(compiler, call.at, overloads, children.subspan(1));
    if (qualified && fullName != "cel.bind" && !compiler.isVisible(children[0].text))
        rejectUnknown(call, fullName, false);
    if (const Node* macro = compileMacro(compiler, call)) return macro;
    if (const Overloads overloads = findOverloads(call.text, isMethod); !overloads.empty())
        return compileFunction(compiler, call.at, overloads, children);
    if (isMethod) compiler.compile(children[0]);  // A misspelt store is reported first.
    rejectUnknown(call, call.text, isMethod);
}

}  // namespace weir::cel
