// Fields and items: `a.b`, `a[b]`, their optional forms, and `has`.
#include <absl/strings/ascii.h>

#include <cmath>

#include "core/base/text.h"
#include "core/expr/compile/compiler.h"
#include "core/expr/operations.h"

namespace weir::cel {
namespace {

struct Access {
    Position at;
    std::string_view operand;  ///< Its source.
    bool optional = false;
    bool acceptsAnyKind = false;  ///< As in CEL for Java, `.?x` finds nothing in a value that has no fields.
};

/// The common case of Value::find, short enough to inline.
[[gnu::always_inline]] inline const Value* findField(Value map, Value name) {
    constexpr std::size_t kMostToSearch = 24;
    const std::string_view text = name.asText();
    if (map.asMap().size() > kMostToSearch || text.empty()) return map.find(name);
    for (const MapEntry& entry : map.asMap()) {
        const std::string_view key = entry.key.asText();
        if (key.size() == text.size() && entry.key.is(Kind::String) && key[0] == text[0] && key == text)
            return &entry.value;
    }
    return nullptr;
}

bool isPlainName(Value key) {
    const auto isPart = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
    return key.is(Kind::String) && !key.asText().empty() && !absl::ascii_isdigit(key.asText().front()) &&
           std::ranges::all_of(key.asText(), isPart);
}

std::string withDefault(const Failure& failure) {
    const std::string access = isPlainName(failure.key) ? absl::StrCat(".?", abbreviate(failure.key.asText()))
                                                        : absl::StrCat("[?", describeValue(failure.key), "]");
    return absl::StrCat(failure.text, access, ".orValue(…)");
}

std::string nearField(Value map, Value key) {
    constexpr std::size_t kMostCandidates = 1000, kLongestCandidate = 256;
    std::vector<std::string> names;
    for (const MapEntry& entry : map.asMap().first(std::min(map.asMap().size(), kMostCandidates))) {
        if (entry.key.is(Kind::String) && entry.key.asText().size() <= kLongestCandidate)
            names.emplace_back(entry.key.asText());
    }
    return key.is(Kind::String) ? suggestion(key.asText(), names) : std::string();
}

std::string describeAccess(const Failure& failure) {
    const Value subject = failure.subject;
    const std::string key = describeValue(failure.key);
    const std::string_view operand = failure.text, noun = failure.key.is(Kind::String) ? "field " : "item ";
    if (subject.is(Kind::Map)) {
        return absl::StrCat(operand, " has no ", failure.key.is(Kind::String) ? "field " : "key ", key, ".",
                            nearField(subject, failure.key), " If it may be missing, write ", withDefault(failure));
    }
    if (subject.isNull()) {
        return absl::StrCat("cannot read ", noun, key, " of ", operand,
                            ", which is null, as a tombstone, an unmatched join side or an absent row is. Guard with ",
                            operand, " != null, or write ", withDefault(failure));
    }
    if (subject.is(Kind::List) && failure.key.isNumber()) {
        return absl::StrCat(operand, " has no item ", key, ": it holds ", counted(subject.asList().size(), "item"),
                            ", counted from 0. If it may be missing, write ", withDefault(failure));
    }
    const std::string_view remedy =
        subject.is(Kind::List)     ? "pick an item by its number, as in list[0], or count them with size()"
        : subject.is(Kind::String) ? "if it holds JSON, set its format to json or use json.parse()"
                                   : "only a map has fields, and only a list has items";
    return absl::StrCat("cannot read ", noun, key, " of ", operand, ", which is ", describeKind(subject), "; ", remedy);
}

Value failAccess(Evaluation& run, const Access& access, Value subject, Value key) {
    return run.failWith({access.at, access.operand, describeAccess, subject, key});
}

bool isWhole(Value key) { return key.isNumber() && key.toDouble() == std::trunc(key.toDouble()); }

/// Every case of `subject[key]`. An optional subject makes the access optional too.
Value lookUp(Evaluation& run, const Access& access, Value subject, Value key) {
    const bool optional = access.optional || subject.is(Kind::Optional);
    if (subject.is(Kind::Optional)) subject = subject.asOptional() != nullptr ? *subject.asOptional() : Value();
    const Value* found = nullptr;
    if (subject.is(Kind::Map)) {
        if (!spendOnKey(run, key)) return run.overBudget(access.at);
        found = subject.find(key);
    } else if (subject.is(Kind::List) && isWhole(key)) {
        const double index = key.toDouble();
        if (index >= 0 && index < static_cast<double>(subject.asList().size()))
            found = &subject.asList()[static_cast<std::size_t>(index)];
    } else if (!subject.isNull() && !access.acceptsAnyKind) {
        return failAccess(run, access, subject, key);
    }
    if (optional) return Value::ofOptional(found);
    return found != nullptr ? *found : failAccess(run, access, subject, key);
}

[[gnu::always_inline]] inline Value field(Evaluation& run, const Access& access, Value subject, Value name) {
    if (subject.is(Kind::Map)) [[likely]] {
        const Value* found = findField(subject, name);
        if (access.optional) return Value::ofOptional(found);
        if (found != nullptr) return *found;
    }
    return subject.is(Kind::Error) ? subject : lookUp(run, access, subject, name);
}

const Node* compileField(Compiler& compiler, const Syntax& operand, const Access& access, Value name) {
    compiler.addSteps(stepsForKey(name));
    if (const auto variable = operand.form == Form::Name ? compiler.useVariable(operand.text) : std::nullopt) {
        return compiler.add(
            [=, slot = *variable](Evaluation& run) { return field(run, access, run.variables[slot], name); });
    }
    const Node* subject = compiler.compile(operand);
    return compiler.add([=](Evaluation& run) { return field(run, access, subject->evaluate(run), name); });
}

/// `google.protobuf.Timestamp` and `google.protobuf.Duration` are the names that CEL gives these types.
bool namesTimeType(const Syntax& select) {
    const Syntax& package = select.children[0];
    return (select.text == "Timestamp" || select.text == "Duration") && package.form == Form::Select &&
           package.text == "protobuf" && package.children[0].form == Form::Name && package.children[0].text == "google";
}

}  // namespace

const Node* compileSelect(Compiler& compiler, const Syntax& select) {
    if (namesTimeType(select) && !compiler.isVisible("google"))
        return compiler.constant(Value::ofType(compiler.keep("google.protobuf." + select.text)));
    const Syntax& operand = select.children[0];
    return compileField(compiler, operand, {select.at, compiler.quote(operand), select.optional, select.optional},
                        Value::ofString(compiler.keep(select.text)));
}

const Node* compileIndex(Compiler& compiler, const Syntax& index) {
    const Access access{index.at, compiler.quote(index.children[0]), index.optional};
    const Node* operand = compiler.compile(index.children[0]);
    const Node* subscript = compiler.compile(index.children[1]);
    return compiler.add([=](Evaluation& run) {
        WEIR_EVALUATE(subject, operand);
        WEIR_EVALUATE(key, subscript);
        if (subject.is(Kind::List) && key.is(Kind::Int) && key.asUint() < subject.asList().size() && !access.optional)
            return subject.asList()[key.asUint()];
        return lookUp(run, access, subject, key);
    });
}

const Node* compileHas(Compiler& compiler, const Syntax& call) {
    if (call.children.size() != 1 || call.children[0].form != Form::Select)
        reject(call.at, "has() takes one field, as in has(value.x); for a computed key, write k in value");
    const Syntax& select = call.children[0];
    const Access access{select.at, compiler.quote(select.children[0]), true, select.optional};
    const Node* operand = compiler.compile(select.children[0]);
    const Value name = Value::ofString(compiler.keep(select.text));
    compiler.addSteps(stepsForKey(name));
    return compiler.add([=](Evaluation& run) {
        const Value subject = operand->evaluate(run);
        if (subject.isNull() && !access.acceptsAnyKind) return failAccess(run, access, subject, name);
        const Value found = field(run, access, subject, name);
        return found.is(Kind::Error) ? found : Value::ofBool(found.asOptional() != nullptr);
    });
}

}  // namespace weir::cel
