// What a script asks of its host: store reads, store writes and `forward`.
#include <absl/strings/str_join.h>

#include <array>

#include "core/base/text.h"
#include "core/expr/compile/compiler.h"
#include "core/expr/nanos.h"
#include "core/expr/operations.h"

namespace weir::cel {
namespace {

constexpr std::size_t kStepsPerHostCall = 30;
constexpr std::size_t kStepsPerRow = 20;

struct HostCall {
    Evaluation& run;
    std::size_t store;
    std::span<const Value> arguments;  ///< Times are ints by now.

    Value operator[](std::size_t index) const { return arguments[index]; }
};

struct Verb {
    enum class Use : std::uint8_t { Read, Scan, Write };
    std::string_view name;
    std::string_view usage;
    ScriptStore::Type type;
    Use use;
    std::string_view parameters;  ///< `v` for any value, `t` for a time, `h` for headers.
    Value (*apply)(const HostCall&);
};

Value put(const HostCall& call) {
    call.run.host->put(call.store, call[0], call.arguments.size() > 1 ? call[1] : Value());
    return {};
}

Value putAt(const HostCall& call) {
    call.run.host->putAt(call.store, call[0], call[1], call[2].asInt());
    return {};
}

Value forward(const HostCall& call) {
    const std::size_t count = call.arguments.size();
    call.run.host->forward(call[0], call[1], count > 2 ? std::optional(call[2].asInt()) : std::nullopt,
                           count > 3 ? std::optional(call[3]) : std::nullopt);
    return {};
}

using enum ScriptStore::Type;
using enum Verb::Use;

constexpr Verb kForward{"forward", "forward(key, value[, ts[, headers]])", KeyValue, Write, "vvth", forward};

constexpr auto kVerbs = std::to_array<Verb>({
    {"get", "get(key)", KeyValue, Read, "v", [](const HostCall& c) { return c.run.host->get(c.store, c[0]); }},
    {"all", "all()", KeyValue, Scan, "", [](const HostCall& c) { return c.run.host->all(c.store); }},
    {"range", "range(from, to)", KeyValue, Scan, "vv",
     [](const HostCall& c) { return c.run.host->range(c.store, c[0], c[1]); }},
    {"prefix", "prefix(start)", KeyValue, Scan, "v",
     [](const HostCall& c) { return c.run.host->prefix(c.store, c[0]); }},
    {"put", "put(key, value)", KeyValue, Write, "vv", put},
    {"delete", "delete(key)", KeyValue, Write, "v", put},
    {"fetch", "fetch(key, from, to)", Window, Scan, "vtt",
     [](const HostCall& c) { return c.run.host->fetch(c.store, c[0], c[1].asInt(), c[2].asInt()); }},
    {"put", "put(key, value, ts)", Window, Write, "vvt", putAt},
});

struct Argument {
    Position at;
    const Node* node;
    char parameter;

    Value evaluate(Evaluation& run) const {
        WEIR_EVALUATE(value, node);
        if (parameter == 't' && value.is(Kind::Timestamp)) return Value::ofInt(toMillis(value));
        if (parameter == 't' && !value.is(Kind::Int))
            return run.fail(at, "a time must be whole milliseconds or a timestamp, but this is ", describeKind(value));
        if (parameter == 'h' && !value.is(Kind::Map) && !value.isNull())
            return run.fail(at, "headers must be a map, such as {'name': 'text'}, but this is ", describeKind(value));
        return weigh(run, value) ? value : run.overBudget(at);
    }
};

/// Calls the host and charges for what it gave.
Value callHost(const Verb& verb, const HostCall& call, Position at) {
    Evaluation& run = call.run;
    if (!run.spend(kStepsPerHostCall)) return run.overBudget(at);
    const std::size_t bytesBefore = run.arena.bytesUsed();
    const Value result = verb.apply(call);
    if (verb.use == Write) {
        if (&verb != &kForward) run.noteWrite();
        return result;
    }
    const std::size_t bytes = run.arena.bytesUsed() - bytesBefore;
    const std::size_t rows = verb.use == Scan ? result.asList().size() : 0;
    run.allowForScan(rows, bytes);
    return run.reserve(0, rows * kStepsPerRow + bytes / kBytesPerStep) ? result : run.overBudget(at);
}

const Node* compileHostCall(Compiler& compiler, const Verb& verb, std::size_t store, Position at,
                            std::span<const Syntax> given) {
    const std::size_t fewest = &verb == &kForward ? 2 : verb.parameters.size();
    if (given.size() < fewest || given.size() > verb.parameters.size())
        reject(at, "wrong number of arguments; write ", verb.usage);
    std::vector<Argument> compiled;
    compiled.reserve(given.size());
    for (const Syntax& argument : given)
        compiled.push_back({argument.at, compiler.compile(argument), verb.parameters[compiled.size()]});
    compiler.markVarying();
    return compiler.add([&verb, store, at, arguments = std::move(compiled)](Evaluation& run) {
        std::array<Value, kForward.parameters.size()> values;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            WEIR_EVALUATE(value, &arguments[index]);
            values[index] = value;
        }
        return callHost(verb, {run, store, std::span(values).first(arguments.size())}, at);
    });
}

[[noreturn]] void rejectVerb(const Syntax& call, const ScriptStore& store) {
    std::vector<std::string> names, usages;
    for (const Verb& verb : kVerbs) {
        if (verb.type != store.type || (verb.use == Write && store.readOnly)) continue;
        names.emplace_back(verb.name);
        usages.emplace_back(verb.usage);
    }
    reject(call.at, "the ", store.type == Window ? "window" : "keyValue", " store '", store.name, "' has no method '",
           abbreviate(call.text), "'. It has ", absl::StrJoin(usages, ", "), ".", suggestion(call.text, names));
}

struct StoreCall {
    std::size_t store;
    const Verb* verb;
};

/// A variable may share a store's name, as in `let seen = seen.get(key);`. The store's own methods still reach it.
std::optional<StoreCall> resolve(const Compiler& compiler, const Syntax& call) {
    if (call.form != Form::Method || call.children[0].form != Form::Name) return std::nullopt;
    const std::string& name = call.children[0].text;
    const std::optional<std::size_t> store = compiler.findStore(name);
    if (!store) return std::nullopt;
    const ScriptStore& declared = compiler.stores()[*store];
    const bool isMacro = compiler.isVisible(name) && call.text == "all" && call.children.size() > 1;
    for (const Verb& verb : kVerbs) {
        if (verb.name == call.text && verb.type == declared.type && !isMacro) return StoreCall{*store, &verb};
    }
    if (!compiler.isVisible(name)) rejectVerb(call, declared);
    return std::nullopt;
}

bool isForward(const Syntax& call) { return call.form == Form::Call && call.text == kForward.name; }

void rejectUndeclaredStore(const Compiler& compiler, const Syntax& call) {
    if (call.form != Form::Method || call.children[0].form != Form::Name) return;
    const Syntax& receiver = call.children[0];
    const bool isVerb = std::ranges::contains(kVerbs, call.text, &Verb::name) &&
                        (call.text != "all" || call.children.size() == 1) && receiver.text != "lists";
    if (!isVerb || compiler.isVisible(receiver.text)) return;
    std::vector<std::string> names;
    for (const ScriptStore& store : compiler.stores()) names.push_back(store.name);
    reject(receiver.at, "unknown store '", abbreviate(receiver.text),
           "'. A process node's script sees those in its \"stores\" and \"reads\"", names.empty() ? "" : ": ",
           absl::StrJoin(names, ", "), ".", suggestion(receiver.text, names));
}

}  // namespace

const Node* compileStoreRead(Compiler& compiler, const Syntax& call) {
    const std::optional<StoreCall> target = resolve(compiler, call);
    if (isForward(call) || (target && target->verb->use == Write))
        reject(call.at, call.text, "() gives no value; it is a statement of its own, in a script");
    if (!target) {
        rejectUndeclaredStore(compiler, call);
        return nullptr;
    }
    if (target->verb->use == Scan && target->verb->type == KeyValue)
        compiler.code().scannedStores[target->store] = true;
    return compileHostCall(compiler, *target->verb, target->store, call.at, std::span(call.children).subspan(1));
}

const Node* compileEffect(Compiler& compiler, const Syntax& call) {
    if (isForward(call)) return compileHostCall(compiler, kForward, 0, call.at, call.children);
    const std::optional<StoreCall> target = resolve(compiler, call);
    if (!target || target->verb->use != Write) return nullptr;
    if (const ScriptStore& store = compiler.stores()[target->store]; store.readOnly)
        reject(call.at, "'", store.name, "' is read-only, as it is in \"reads\"; write to a store in \"stores\"");
    return compileHostCall(compiler, *target->verb, target->store, call.at, std::span(call.children).subspan(1));
}

}  // namespace weir::cel
