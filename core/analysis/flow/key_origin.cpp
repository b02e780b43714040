#include "core/analysis/flow/key_origin.h"

#include <absl/hash/hash.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "core/analysis/flow/scope.h"
#include "core/base/text.h"

namespace weir::analysis {
namespace {

using cel::Form;
using cel::Syntax;

std::size_t fingerprint(const Syntax& syntax, std::string_view source) {
    const bool spelt = syntax.form == Form::Literal && !syntax.scalar.is(Kind::String);
    std::size_t hash = absl::HashOf(syntax.form, syntax.optional, spelt, spelt ? textOf(syntax, source) : syntax.text);
    for (const Syntax& child : syntax.children) hash = absl::HashOf(hash, fingerprint(child, source));
    return hash;
}

bool readsKey(const Syntax& syntax) {
    return (syntax.form == Form::Name && syntax.text == "key") || std::ranges::any_of(syntax.children, readsKey);
}

std::size_t fingerprintOfKey(const Syntax& key, std::string_view source, const KeyOrigin& before) {
    if (key.form == Form::Name && key.text == "key") return before.fingerprint;
    return absl::HashOf(fingerprint(key, source), readsKey(key) ? before.fingerprint : 0);
}

void findForwardedKeys(const Syntax& syntax, std::string_view source, const KeyOrigin& before,
                       std::map<std::size_t, std::string>& keys) {
    if (syntax.form == Form::Call && syntax.text == "forward")
        keys.emplace(fingerprintOfKey(syntax.children[0], source, before), textOf(syntax.children[0], source));
    for (const Syntax& child : syntax.children) findForwardedKeys(child, source, before, keys);
}

}  // namespace

std::size_t fingerprintOf(std::string_view source) { return fingerprint(cel::parseExpression(source).value(), source); }

KeyOrigin keyComputedBy(const std::string& expression, const KeyOrigin& before) {
    const std::size_t hash = fingerprintOfKey(cel::parseExpression(expression).value(), expression, before);
    return hash == before.fingerprint ? before : KeyOrigin{hash, abbreviate(expression)};
}

KeyOrigin keyForwardedBy(const Node& process, const KeyOrigin& before) {
    std::map<std::size_t, std::string> keys;
    const auto search = [&](const Json& script) {
        const std::string source = absl::StrJoin(script.texts(), "\n");
        findForwardedKeys(cel::parseScript(source).value(), source, before, keys);
    };
    search(process.settings["script"]);
    for (const Json& timer : process.settings["punctuate"].items()) search(timer["script"]);
    KeyOrigin origin;
    for (const auto& [hash, text] : keys) origin = {origin.fingerprint ^ hash, abbreviate(text)};
    return origin;
}

}  // namespace weir::analysis
