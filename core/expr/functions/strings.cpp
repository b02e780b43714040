#include <absl/strings/ascii.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>

#include <array>
#include <cstring>

#include "core/expr/functions/function.h"
#include "core/expr/utf8.h"

namespace weir::cel {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Unlike string_view::find, linear whatever the text.
std::size_t search(std::string_view text, std::string_view part) {
    if (part.empty()) return 0;
    if (part.size() > text.size()) return kNowhere;
    const void* found = memmem(text.data(), text.size(), part.data(), part.size());
    return found == nullptr ? kNowhere : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

/// As search(), and charges for the text that was passed over.
std::size_t find(Evaluation& run, std::string_view text, std::string_view part) {
    const std::size_t found = search(text, part);
    run.spend(4 + (found == kNowhere ? text.size() : found + part.size()) / 2);
    return found;
}

std::size_t findLast(Evaluation& run, std::string_view text, std::string_view part) {
    if (part.size() > text.size()) return kNowhere;
    const Arena::Scope scope(run.arena);
    Buffer<char> both(run, text.size() + part.size());
    both.append(text);
    both.append(part);
    if (!run.spend(both.items().size() / 4)) return kNowhere;
    std::ranges::reverse(both.items());
    const std::string_view reversed = both.finish().asText();
    const std::size_t found = find(run, reversed.substr(part.size()), reversed.substr(0, part.size()));
    return found == kNowhere ? kNowhere : text.size() - found - part.size();
}

/// The byte at which character `index` starts. The text's end counts as one.
std::size_t offsetOf(Evaluation& run, std::string_view text, std::int64_t index) {
    if (index < 0) return kNowhere;
    std::size_t offset = 0;
    for (; offset < text.size(); ++offset) {
        if (startsCharacter(text[offset]) && index-- == 0) break;
    }
    run.spend(offset / 4);
    return index > 0 ? kNowhere : offset;
}

Value characterIndex(Evaluation& run, std::string_view text, std::size_t offset) {
    if (offset == kNowhere) return Value::ofInt(-1);
    run.spend(offset / 4);
    return ofSize(countCharacters(text.substr(0, offset)));
}

Value size(const Call& call) { return characterIndex(call.run, call.text(0), call.text(0).size()); }

Value outside(const Call& call, std::int64_t index) {
    return call.fail("position ", index, " is outside ", describeValue(call[0]), ", whose size is ", size(call).asInt(),
                     "; test size() first");
}

Value charAt(const Call& call) {
    const std::size_t offset = offsetOf(call.run, call.text(0), call[1].asInt());
    if (offset == kNowhere) return outside(call, call[1].asInt());
    return Value::ofString(firstCharacter(call.text(0).substr(offset)));
}

Value indexOf(const Call& call) {
    const std::size_t start = offsetOf(call.run, call.text(0), call.intOr(2, 0));
    if (start == kNowhere) return outside(call, call[2].asInt());
    const std::size_t found = find(call.run, call.text(0).substr(start), call.text(1));
    return characterIndex(call.run, call.text(0), found == kNowhere ? kNowhere : start + found);
}

Value lastIndexOf(const Call& call) {
    const std::string_view text = call.text(0), part = call.text(1);
    const std::size_t last = call.arguments.size() > 2 ? offsetOf(call.run, text, call[2].asInt()) : text.size();
    if (last == kNowhere) return outside(call, call[2].asInt());
    return characterIndex(call.run, text, findLast(call.run, text.substr(0, last + part.size()), part));
}

Value substring(const Call& call) {
    const std::string_view text = call.text(0);
    const std::size_t start = offsetOf(call.run, text, call[1].asInt());
    if (start == kNowhere) return outside(call, call[1].asInt());
    const std::size_t end = call.arguments.size() > 2 ? offsetOf(call.run, text, call[2].asInt()) : text.size();
    if (end == kNowhere) return outside(call, call[2].asInt());
    if (end < start) return call.fail("substring() ends before it starts; it takes a start and an end, not a length");
    return Value::ofString(text.substr(start, end - start));
}

Value replace(const Call& call) {
    std::string_view rest = call.text(0);
    const std::string_view old = call.text(1);
    Buffer<char> out(call.run, rest.size());
    // A negative count never reaches zero.
    for (auto left = static_cast<std::uint64_t>(call.intOr(3, -1)); left != 0 && !call.run.exhausted(); --left) {
        const std::size_t found = find(call.run, rest, old);
        if (found == kNowhere) break;
        out.append(rest.substr(0, found));
        out.append(call.text(2));
        rest.remove_prefix(found + old.size());
        if (!old.empty()) continue;
        if (rest.empty()) break;
        out.append(firstCharacter(rest));
        rest.remove_prefix(firstCharacter(rest).size());
    }
    out.append(rest);
    return out.finish();
}

Value split(const Call& call) {
    std::string_view rest = call.text(0);
    const std::string_view separator = call.text(1);
    const auto most = static_cast<std::uint64_t>(call.intOr(2, -1));
    if (most == 0 || (separator.empty() && rest.empty())) return Value::ofList({});
    Buffer<Value> parts(call.run, 8);
    while (parts.items().size() + 1 < most && !call.run.exhausted()) {
        const std::size_t end = separator.empty() ? firstCharacter(rest).size() : find(call.run, rest, separator);
        if (end >= rest.size()) break;
        parts.push(Value::ofString(rest.substr(0, end)));
        rest.remove_prefix(end + separator.size());
    }
    parts.push(Value::ofString(rest));
    return parts.finish();
}

Value join(const Call& call) {
    const std::span<const Value> items = call[0].asList();
    const std::string_view separator = call.arguments.size() > 1 ? call.text(1) : "";
    Buffer<char> out(call.run, 64);
    for (const Value& item : items) {
        if (!call.run.spend(4)) break;
        if (!item.is(Kind::String) && !item.isNumber() && !item.is(Kind::Bool)) {
            return call.fail("join() needs strings, numbers or bools, but the list holds ", describeKind(item),
                             "; convert the items with map(), or drop them with filter()");
        }
        if (&item != items.data()) out.append(separator);
        out.append(item.is(Kind::String) ? item.asText() : scalarText(call.run, item));
    }
    return out.finish();
}

Value trim(const Call& call) {
    const auto isBlank = [&](std::string_view character) {
        return call.run.spend(2) && u_isUWhiteSpace(static_cast<UChar32>(codePoint(character)));
    };
    std::string_view text = call.text(0);
    while (!text.empty() && isBlank(firstCharacter(text))) text.remove_prefix(firstCharacter(text).size());
    while (!text.empty() && isBlank(lastCharacter(text))) text.remove_suffix(lastCharacter(text).size());
    return Value::ofString(text);
}

Value reverse(const Call& call) {
    Buffer<char> out(call.run, call.text(0).size());
    for (std::string_view rest = call.text(0); !rest.empty() && call.run.spend(2);) {
        out.append(lastCharacter(rest));
        rest.remove_suffix(lastCharacter(rest).size());
    }
    return out.finish();
}

template <bool upper>
Value changeAsciiCase(const Call& call) {
    Buffer<char> out(call.run, call.text(0).size());
    out.append(call.scanned(0));
    for (char& c : out.items()) c = upper ? absl::ascii_toupper(c) : absl::ascii_tolower(c);
    return out.finish();
}

template <bool upper>
Value changeCase(const Call& call) {
    const std::string_view text = call.scanned(0);
    if (std::ranges::all_of(text, [](char c) { return absl::ascii_isascii(c); })) return changeAsciiCase<upper>(call);
    // No character's other case takes more than three times its bytes.
    const std::size_t capacity = 3 * text.size();
    if (capacity > INT32_MAX) call.run.refuse(Evaluation::Limit::Size);
    if (!call.run.reserve(capacity, 20 + text.size())) return {};
    char* const room = call.run.arena.allocate<char>(capacity).data();
    const auto inSize = static_cast<std::int32_t>(text.size()), outSize = static_cast<std::int32_t>(capacity);
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size =
        upper ? icu::CaseMap::utf8ToUpper("", 0, text.data(), inSize, room, outSize, nullptr, status)
              : icu::CaseMap::utf8ToLower("", 0, text.data(), inSize, room, outSize, nullptr, status);
    if (U_FAILURE(status)) return call.fail("cannot change the case of the text: ", u_errorName(status));
    return Value::ofString({room, static_cast<std::size_t>(size)});
}

Value quote(const Call& call) {
    constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\\\"", kLetters = "abfnrtv\\\"";
    if (!call.run.spend(call.text(0).size())) return {};
    Buffer<char> out(call.run, call.text(0).size() + 2);
    out.push('"');
    for (const char c : call.text(0)) {
        const std::size_t found = kEscaped.find(c);
        if (found != kNowhere) out.push('\\');
        out.push(found != kNowhere ? kLetters[found] : c);
    }
    out.push('"');
    return out.finish();
}

constexpr auto kDefinitions = std::to_array<Definition>({
    {"size(string)", size},
    {"<string>.size()", size},
    {"<string>.contains(string)",
     [](const Call& call) { return Value::ofBool(find(call.run, call.text(0), call.text(1)) != kNowhere); }},
    {"<string>.startsWith(string)",
     [](const Call& call) { return Value::ofBool(call.text(0).starts_with(call.scanned(1))); }},
    {"<string>.endsWith(string)",
     [](const Call& call) { return Value::ofBool(call.text(0).ends_with(call.scanned(1))); }},
    {"<string>.charAt(int)", charAt},
    {"<string>.indexOf(string, int?)", indexOf},
    {"<string>.lastIndexOf(string, int?)", lastIndexOf},
    {"<string>.substring(int, int?)", substring},
    {"<string>.replace(string, string, int?)", replace},
    {"<string>.split(string, int?)", split},
    {"<list>.join(string?)", join},
    {"<string>.trim()", trim},
    {"<string>.reverse()", reverse},
    {"<string>.lowerAscii()", changeAsciiCase<false>},
    {"<string>.upperAscii()", changeAsciiCase<true>},
    {"<string>.lower()", changeCase<false>},
    {"<string>.upper()", changeCase<true>},
    {"strings.quote(string)", quote},
});

}  // namespace

std::span<const Definition> stringFunctions() { return kDefinitions; }

}  // namespace weir::cel
