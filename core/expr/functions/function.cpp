#include "core/expr/functions/function.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <cassert>
#include <limits>
#include <utility>

#include "core/value/json.h"

namespace weir::cel {
namespace {

std::uint16_t parseKinds(std::string_view names) {
    unsigned bits = 0;
    for (const std::string_view name : absl::StrSplit(names, '|')) {
        for (unsigned bit = 0; bit < std::to_underlying(Kind::Error); ++bit) {
            const auto kind = static_cast<Kind>(bit);
            const bool isNumber = kind >= Kind::Int && kind <= Kind::Double;
            if (name == "any" || name == kindName(kind) || (name == "number" && isNumber)) bits |= 1U << bit;
        }
    }
    assert(bits != 0);
    return static_cast<std::uint16_t>(bits);
}

Function parseSignature(const Definition& definition) {
    Function function{.definition = definition};
    std::string_view rest = definition.signature;
    function.isMethod = absl::ConsumePrefix(&rest, "<");
    if (function.isMethod) {
        function.kinds.push_back(parseKinds(rest.substr(0, rest.find('>'))));
        function.fewestArguments = function.mostArguments = 1;
        rest.remove_prefix(rest.find('.') + 1);
    }
    function.name = rest.substr(0, rest.find('('));
    rest = absl::StripSuffix(rest.substr(function.name.size() + 1), ")");
    for (std::string_view parameter : absl::StrSplit(rest, ", ", absl::SkipEmpty())) {
        const bool repeats = absl::ConsumeSuffix(&parameter, "...");
        if (!absl::ConsumeSuffix(&parameter, "?")) ++function.fewestArguments;
        function.mostArguments = repeats ? std::numeric_limits<std::size_t>::max() : function.mostArguments + 1;
        function.kinds.push_back(parseKinds(parameter));
    }
    return function;
}

}  // namespace

std::span<const Function> functions() {
    static const std::vector<Function> all = [] {
        std::vector<Function> parsed;
        for (const auto group : {conversionFunctions, stringFunctions, formatFunctions, collectionFunctions,
                                 mathFunctions, regexFunctions, timeFunctions}) {
            for (const Definition& definition : group()) parsed.push_back(parseSignature(definition));
        }
        return parsed;
    }();
    return all;
}

std::string& scratchText() {
    constexpr std::size_t kMostKept = 1 << 20;
    thread_local std::string text;
    text.clear();
    if (text.capacity() > kMostKept) text.shrink_to_fit();
    return text;
}

Value copyText(Evaluation& run, std::string_view text) {
    return Value::ofString(run.reserve(text.size()) ? run.arena.copy(text) : std::string_view());
}

std::string_view scalarText(Evaluation& run, Value value) {
    std::string& text = scratchText();
    [[maybe_unused]] const Status status = appendScalarText(text, value);
    assert(status);
    const bool isTime = value.is(Kind::Timestamp) || value.is(Kind::Duration);
    run.spend(isTime ? 100 : value.is(Kind::Double) ? 25 : 5);
    // As in Java, a fraction of a second has three, six or nine digits.
    if (const std::size_t point = isTime ? text.find('.') : std::string::npos; point != std::string::npos) {
        const std::size_t digits = text.size() - point - 2;
        text.insert(text.size() - 1, (3 - digits % 3) % 3, '0');
    }
    return text;
}

}  // namespace weir::cel
