// `format`, of the strings extension.
#include <absl/strings/ascii.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "core/expr/functions/function.h"
#include "core/expr/utf8.h"
#include "core/value/json.h"

namespace weir::cel {
namespace {

using namespace std::string_view_literals;

constexpr int kDefaultPrecision = 6;
constexpr int kMostPrecision = 100;

class Formatter {
public:
    explicit Formatter(Evaluation& run) : run_(run), out_(run, 64) {}

    void write(std::string_view text) { out_.append(text); }
    [[nodiscard]] Value finish() const { return out_.finish(); }

    /// False if the verb does not take such a value.
    bool write(char verb, int precision, Value value) {
        const bool isInteger = value.is(Kind::Int) || value.is(Kind::Uint);
        const bool hex = verb == 'x' || verb == 'X';
        const std::size_t start = out_.items().size();
        if (verb == 's' || (verb == 'd' && value.isNumber())) {
            writeValue(value, 0);
        } else if ((verb == 'f' || verb == 'e') && value.isNumber()) {
            writeDouble(value.toDouble(), verb == 'f' ? std::chars_format::fixed : std::chars_format::scientific,
                        precision);
        } else if (verb == 'b' && value.is(Kind::Bool)) {
            write(value.asBool() ? "1" : "0");
        } else if ((verb == 'b' || verb == 'o' || hex) && isInteger) {
            const int base = hex ? 16 : verb == 'o' ? 8 : 2;
            value.is(Kind::Int) ? writeNumber(value.asInt(), base) : writeNumber(value.asUint(), base);
        } else if (hex && (value.is(Kind::String) || value.is(Kind::Bytes))) {
            writeHex(value.asText());
        } else {
            return false;
        }
        if (verb == 'X') {
            for (char& c : out_.items().subspan(start)) c = absl::ascii_toupper(c);
        }
        return true;
    }

private:
    template <class... Arguments>
    void writeNumber(Arguments... arguments) {
        std::array<char, 400 + kMostPrecision> digits;
        const std::string_view text(digits.data(), std::to_chars(digits.begin(), digits.end(), arguments...).ptr);
        run_.spend(10 + text.size());
        write(text);
    }

    template <class... Style>
    void writeDouble(double number, Style... style) {
        if (std::isfinite(number)) return writeNumber(number, style...);
        write(scalarText(run_, Value::ofDouble(number)));
    }

    void writeHex(std::string_view bytes) {
        constexpr std::string_view kDigits = "0123456789abcdef";
        if (!run_.spend(bytes.size())) return;
        for (const char byte : bytes) {
            out_.push(kDigits[static_cast<unsigned char>(byte) >> 4]);
            out_.push(kDigits[byte & 15]);
        }
    }

    void writeValue(Value value, int depth) {
        if (depth > kMaxValueDepth) run_.refuse(Evaluation::Limit::Depth);
        if (!run_.spend(4)) return;
        switch (value.kind()) {
            case Kind::Null: return write("null");
            case Kind::Double: return writeDouble(value.asDouble(), std::chars_format::fixed);
            case Kind::String: return write(value.asText());
            case Kind::Bytes: return writeBytes(value.asText());
            case Kind::List: return writeList(value.asList(), depth);
            case Kind::Map: return writeMap(value.asMap(), depth);
            case Kind::Optional: return writeValue(value.asOptional() ? *value.asOptional() : Value(), depth + 1);
            default: return write(scalarText(run_, value));
        }
    }

    /// A string must be UTF-8, so in other bytes each past ASCII becomes the replacement character.
    void writeBytes(std::string_view bytes) {
        if (isUtf8(bytes)) return write(bytes);
        if (!run_.spend(bytes.size())) return;
        for (const char& byte : bytes) write(absl::ascii_isascii(byte) ? std::string_view(&byte, 1) : "\uFFFD"sv);
    }

    void writeList(std::span<const Value> items, int depth) {
        write("[");
        for (const Value& item : items) {
            if (run_.exhausted()) return;
            if (&item != items.data()) write(", ");
            writeValue(item, depth + 1);
        }
        write("]");
    }

    /// In order of the keys' text, as the extension specifies.
    void writeMap(std::span<const MapEntry> entries, int depth) {
        Buffer<Value> names(run_, entries.size()), places(run_, entries.size());
        for (const MapEntry& entry : entries) {
            names.push(entry.key.is(Kind::String) ? entry.key : copyText(run_, scalarText(run_, entry.key)));
            places.push(ofSize(places.items().size()));
        }
        if (run_.exhausted()) return;
        const Value sorted = sortedBy(run_, {0, 0}, places.items(), names.items());
        write("{");
        for (std::size_t rank = 0; rank < entries.size() && !run_.exhausted(); ++rank) {
            const std::size_t place = sorted.asList()[rank].asUint();
            write(rank == 0 ? "" : ", ");
            write(names.items()[place].asText());
            write(": ");
            writeValue(entries[place].value, depth + 1);
        }
        write("}");
    }

    Evaluation& run_;
    Buffer<char> out_;
};

/// Reads `.digits`, if that is next. Negative if it is malformed or too large.
int takePrecision(std::string_view& rest) {
    if (!rest.starts_with('.')) return kDefaultPrecision;
    int precision = -1;
    const char* const end = std::from_chars(rest.data() + 1, rest.data() + rest.size(), precision).ptr;
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    return precision <= kMostPrecision ? precision : -1;
}

Value format(const Call& call) {
    std::string_view rest = call.text(0);
    std::span<const Value> values = call[1].asList();
    if (!call.run.spend(rest.size())) return {};
    Formatter formatter(call.run);
    for (std::size_t mark = rest.find('%'); mark != std::string_view::npos; mark = rest.find('%')) {
        formatter.write(rest.substr(0, mark));
        rest.remove_prefix(mark + 1);
        if (rest.starts_with('%')) {
            formatter.write("%");
        } else {
            const int precision = takePrecision(rest);
            if (precision < 0) return call.fail("a precision must be from 0 to ", kMostPrecision, ", as in %.2f");
            if (rest.empty() || !"sdfeboxX"sv.contains(rest.front()))
                return call.fail("unknown clause '%", firstCharacter(rest),
                                 "'; use %s, %d, %f, %e, %b, %o, %x, %X or %%");
            if (values.empty()) return call.fail("format() has more clauses than values; write %% for a percent sign");
            if (!formatter.write(rest.front(), precision, values.front()))
                return call.fail("%", rest.substr(0, 1), " cannot format ", describeKind(values.front()), "; use %s");
            values = values.subspan(1);
        }
        rest.remove_prefix(1);
        if (call.run.exhausted()) return {};
    }
    formatter.write(rest);
    return formatter.finish();
}

constexpr auto kDefinitions = std::to_array<Definition>({{"<string>.format(list)", format}});

}  // namespace

std::span<const Definition> formatFunctions() { return kDefinitions; }

}  // namespace weir::cel
