#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <array>

#include "core/base/text.h"
#include "core/expr/functions/function.h"
#include "core/expr/utf8.h"
#include "core/value/json.h"

namespace weir::cel {
namespace {

constexpr std::size_t kMaxPatternBytes = 10'000;
constexpr std::int64_t kMaxPatternMemory = 2 << 20;
constexpr std::size_t kStepsPerPatternByte = 200;
constexpr std::size_t kStepsPerInstruction = 100;
/// RE2 may have filled all its memory before it gave up.
constexpr std::size_t kStepsPerBadPattern = 10'000'000;

Result<Prepared> compilePattern(std::string_view pattern) {
    if (pattern.size() > kMaxPatternBytes)
        return fail("the pattern is longer than the limit of ", kMaxPatternBytes,
                    " bytes; for a set of words use 'in'");
    RE2::Options options;
    options.set_log_errors(false);
    options.set_max_mem(kMaxPatternMemory);
    auto compiled = std::make_shared<const RE2>(pattern, options);
    if (compiled->ok()) {
        const auto instructions = static_cast<std::size_t>(compiled->ProgramSize());
        return Prepared{std::move(compiled),
                        pattern.size() * kStepsPerPatternByte + instructions * kStepsPerInstruction};
    }
    return fail("bad pattern: ", abbreviate(compiled->error()),
                ". Patterns have RE2's syntax, without lookaround or backreferences");
}

/// Calls `apply` with the second argument's pattern. A computed one is compiled for each call.
template <Value (*apply)(const Call&, const RE2&)>
Value withPattern(const Call& call) {
    if (call.prepared != nullptr) return apply(call, *static_cast<const RE2*>(call.prepared));
    const auto compiled = compilePattern(call.text(1));
    if (!compiled) {
        call.run.spend(kStepsPerBadPattern);
        return call.fail(compiled.error().message);
    }
    call.run.spend(compiled->steps);
    return apply(call, *static_cast<const RE2*>(compiled->data.get()));
}

/// The matches in the first argument, from left to right.
class Matches {
public:
    /// `groups` counts the whole match, and is 0 if it only matters whether there is one.
    Matches(const Call& call, const RE2& pattern, int groups)
        : run_(call.run), pattern_(pattern), text_(call.text(0).empty() ? "" : call.text(0)), groupCount_(groups) {
        // Far below the worst case, as RE2 mostly runs an automaton that takes one step a byte.
        run_.spend(text_.size() * (1 + static_cast<std::size_t>(pattern.ProgramSize()) / 256));
    }

    bool next() {
        constexpr std::size_t kStepsPerMatch = 30;
        if (from_ > text_.size() || !run_.spend(kStepsPerMatch)) return false;
        if (!pattern_.Match(text_, from_, text_.size(), RE2::UNANCHORED, groups_.data(), groupCount_)) return false;
        if (groupCount_ == 0) return true;
        from_ = end();
        if (groups_[0].empty()) from_ += std::max<std::size_t>(firstCharacter(text_.substr(from_)).size(), 1);
        return true;
    }

    [[nodiscard]] std::size_t begin() const { return static_cast<std::size_t>(groups_[0].data() - text_.data()); }
    [[nodiscard]] std::size_t end() const { return begin() + groups_[0].size(); }
    /// Its data is null if the group took no part in the match.
    [[nodiscard]] std::string_view group(int index) const { return groups_[static_cast<std::size_t>(index)]; }

private:
    Evaluation& run_;
    const RE2& pattern_;
    std::string_view text_;
    int groupCount_;
    std::size_t from_ = 0;
    std::array<std::string_view, 10> groups_;
};

/// `\C` matches one byte, and so can cut a character in two.
Value checked(const Call& call, std::string_view text) {
    return isUtf8(text) ? Value::ofString(text) : call.fail("the pattern splits a character; write . in place of \\C");
}

Value tooManyGroups(const Call& call) {
    return call.fail("the pattern may have one group at most; write the others as (?:…)");
}

Value matches(const Call& call, const RE2& pattern) { return Value::ofBool(Matches(call, pattern, 0).next()); }

Value extract(const Call& call, const RE2& pattern) {
    const int group = pattern.NumberOfCapturingGroups();
    if (group > 1) return tooManyGroups(call);
    Matches found(call, pattern, group + 1);
    if (!found.next() || found.group(group).data() == nullptr) return Value::ofOptional(nullptr);
    const Value text = checked(call, found.group(group));
    return text.is(Kind::Error) ? text : optionalOf(call.run, text);
}

Value extractAll(const Call& call, const RE2& pattern) {
    const int group = pattern.NumberOfCapturingGroups();
    if (group > 1) return tooManyGroups(call);
    Buffer<Value> all(call.run, 8);
    for (Matches found(call, pattern, group + 1); found.next();) {
        if (found.group(group).data() == nullptr) continue;
        const Value text = checked(call, found.group(group));
        if (text.is(Kind::Error)) return text;
        all.push(text);
    }
    return all.finish();
}

/// The highest group that a replacement names, or nothing if it has an unknown escape.
std::optional<int> highestGroup(std::string_view replacement) {
    int highest = 0;
    for (std::size_t at = replacement.find('\\'); at != std::string_view::npos; at = replacement.find('\\', at + 2)) {
        const char next = at + 1 < replacement.size() ? replacement[at + 1] : '\0';
        if (next != '\\' && !absl::ascii_isdigit(next)) return std::nullopt;
        if (next != '\\') highest = std::max(highest, next - '0');
    }
    return highest;
}

void appendReplacement(Buffer<char>& out, std::string_view replacement, const Matches& found) {
    for (std::size_t at = 0; at < replacement.size(); ++at) {
        const bool escaped = replacement[at] == '\\';
        if (escaped) ++at;
        if (escaped && replacement[at] != '\\') {
            out.append(found.group(replacement[at] - '0'));
        } else {
            out.push(replacement[at]);
        }
    }
}

Value replace(const Call& call, const RE2& pattern) {
    const std::string_view text = call.text(0), replacement = call.scanned(2);
    const std::optional<int> highest = highestGroup(replacement);
    if (!highest) return call.fail(R"(in a replacement, \ must come before a digit or another \)");
    if (*highest > pattern.NumberOfCapturingGroups())
        return call.fail("the replacement names group ", *highest, ", which the pattern lacks; put it in parentheses");
    Buffer<char> out(call.run, text.size());
    Matches found(call, pattern, *highest + 1);
    std::size_t copied = 0;
    // A negative count never reaches zero.
    for (auto left = static_cast<std::uint64_t>(call.intOr(3, -1)); left != 0 && found.next(); --left) {
        out.append(text.substr(copied, found.begin() - copied));
        call.run.spend(replacement.size());
        appendReplacement(out, replacement, found);
        copied = found.end();
    }
    out.append(text.substr(copied));
    return checked(call, out.finish().asText());
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"matches(string, string)", withPattern<matches>, 4, compilePattern},
    {"<string>.matches(string)", withPattern<matches>, 4, compilePattern},
    {"regex.extract(string, string)", withPattern<extract>, 20, compilePattern},
    {"regex.extractAll(string, string)", withPattern<extractAll>, 20, compilePattern},
    {"regex.replace(string, string, string, int?)", withPattern<replace>, 20, compilePattern},
});

}  // namespace

std::span<const Definition> regexFunctions() { return kDefinitions; }

}  // namespace weir::cel
