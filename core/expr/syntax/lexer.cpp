#include "core/expr/syntax/lexer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>

#include <array>
#include <charconv>
#include <utility>

#include "core/expr/syntax/rejection.h"
#include "core/expr/utf8.h"
#include "core/value/json.h"

namespace weir::cel {
namespace {

bool isNamePart(unsigned char c) { return absl::ascii_isalnum(c) || c == '_'; }

template <class Number>
bool parseWhole(std::string_view digits, Number& number, int base) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    return error == std::errc() && end == digits.data() + digits.size();
}

/// Symbols of other languages, longest first, with what CEL has in their place.
constexpr auto kForeignSymbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"===", "write == to compare"},
    {"!==", "write != to compare"},
    {"<>", "write != to compare"},
    {"=>", "write >= to compare, or name a macro's variable as in list.map(x, x * 2)"},
    {"+=", "write x = x + …"},
    {"++", "write x = x + 1"},
    {"??", "write value.?x.orValue(…) for a default"},
    {"/*", "a comment starts with //"},
    {"#", "a comment starts with //"},
    {"“", "write straight quotes: ' or \""},
    {"”", "write straight quotes: ' or \""},
    {"‘", "write straight quotes: ' or \""},
    {"’", "write straight quotes: ' or \""},
});

}  // namespace

Lexer::Lexer(std::string_view source) : source_(source) {
    if (source.size() > kMaxSourceBytes)
        reject({}, "the text is longer than the limit of ", kMaxSourceBytes, " bytes; keep large data in a table");
    if (!isUtf8(source)) reject({}, "the text is not UTF-8; save it in that encoding");
    if (constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF"; source.starts_with(kByteOrderMark))
        offset_ = kByteOrderMark.size();
}

Token Lexer::next() {
    skipBlanks();
    Token token{.at = at_, .begin = offset_};
    if (rest().empty()) return token;
    token.type = Token::Type::Literal;
    if (absl::ascii_isdigit(peek()) || (peek() == '.' && absl::ascii_isdigit(peek(1)))) {
        readNumber(token);
    } else if (peek() == '`') {
        readQuotedName(token);
    } else if (!readString(token)) {
        token.type = isNamePart(peek()) ? Token::Type::Name : Token::Type::Symbol;
        token.type == Token::Type::Name ? advanceWhile(isNamePart) : readSymbol();
    }
    token.source = source_.substr(token.begin, offset_ - token.begin);
    return token;
}

char Lexer::peek(std::size_t ahead) const { return offset_ + ahead < source_.size() ? source_[offset_ + ahead] : '\0'; }

void Lexer::advance(std::size_t bytes) {
    for (const char c : rest().substr(0, bytes)) {
        ++offset_;
        if (c == '\n') {
            at_ = {at_.line + 1, 1};
        } else if (startsCharacter(c)) {
            ++at_.column;
        }
    }
}

void Lexer::advanceWhile(bool (*belongs)(unsigned char)) {
    while (!rest().empty() && belongs(peek())) advance(1);
}

void Lexer::skipBlanks() {
    for (advanceWhile(absl::ascii_isspace); rest().starts_with("//"); advanceWhile(absl::ascii_isspace))
        advanceWhile([](unsigned char c) { return c != '\n'; });
}

bool Lexer::skipFractionAndExponent() {
    const std::size_t start = offset_;
    if (peek() == '.' && absl::ascii_isdigit(peek(1))) {
        advance(1);
        advanceWhile(absl::ascii_isdigit);
    }
    const std::size_t lead = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if (absl::ascii_tolower(peek()) == 'e' && absl::ascii_isdigit(peek(lead))) {
        advance(lead);
        advanceWhile(absl::ascii_isdigit);
    }
    return offset_ != start;
}

void Lexer::readNumber(Token& token) {
    const bool hex = peek() == '0' && absl::ascii_tolower(peek(1)) == 'x' && absl::ascii_isxdigit(peek(2));
    advance(hex ? 2 : 0);
    const char* const digits = rest().data();
    advanceWhile(hex ? absl::ascii_isxdigit : absl::ascii_isdigit);
    if (!hex && skipFractionAndExponent()) {
        double number = 0;
        if (absl::from_chars(digits, rest().data(), number).ec != std::errc() && number > 1)
            reject(token.at, "the number is too large for a double");
        token.scalar = Value::ofDouble(number);
        return;
    }
    std::uint64_t number = 0;
    if (!parseWhole({digits, rest().data()}, number, hex ? 16 : 10))
        reject(token.at, "the number does not fit 64 bits; add .0 to make it a double");
    const bool isUnsigned = absl::ascii_tolower(peek()) == 'u';
    advance(isUnsigned ? 1 : 0);
    token.scalar = isUnsigned ? Value::ofUint(number) : Value::ofInt(static_cast<std::int64_t>(number));
}

bool Lexer::readString(Token& token) {
    const bool bytes = absl::ascii_tolower(peek()) == 'b';
    const bool raw = absl::ascii_tolower(peek(bytes ? 1 : 0)) == 'r';
    const std::size_t prefix = (bytes ? 1 : 0) + (raw ? 1 : 0);
    const char mark = peek(prefix);
    if (mark != '\'' && mark != '"') return false;
    advance(prefix);
    const std::string_view quote = rest().substr(0, peek(1) == mark && peek(2) == mark ? 3 : 1);
    for (advance(quote.size()); !rest().starts_with(quote);) {
        if (rest().empty() || (quote.size() == 1 && (peek() == '\n' || peek() == '\r')))
            reject(token.at, "the string is not closed; end it with ", quote);
        if (peek() == '\\' && !raw) {
            readEscape(token.content, bytes);
        } else {
            token.content += peek();
            advance(1);
        }
    }
    advance(quote.size());
    token.scalar = bytes ? Value::ofBytes({}) : Value::ofString({});
    return true;
}

void Lexer::readEscape(std::string& out, bool bytes) {
    constexpr std::string_view kLetters = "abfnrtv\\?\"'`", kMeanings = "\a\b\f\n\r\t\v\\?\"'`";
    const char letter = peek(1);
    if (const std::size_t found = kLetters.find(letter); found != std::string_view::npos) {
        out += kMeanings[found];
        advance(2);
        return;
    }
    const bool octal = letter >= '0' && letter <= '3';
    const bool unicode = !bytes && absl::ascii_tolower(letter) == 'u';
    const std::size_t length = !unicode ? 4 : letter == 'u' ? 6 : 10;
    const std::size_t lead = octal ? 1 : 2;
    std::uint32_t code = 0;
    const bool known = octal || unicode || absl::ascii_tolower(letter) == 'x';
    if (!known || rest().size() < length || !parseWhole(rest().substr(lead, length - lead), code, octal ? 8 : 16))
        reject(at_, "unknown escape; write \\\\ for a backslash, or use a raw string such as r'\\d+'");
    if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        reject(at_, "the escape is not a Unicode character; write one past \\uFFFF as \\U and eight digits");
    bytes ? out.push_back(static_cast<char>(code)) : appendUtf8(out, code);
    advance(length);
}

void Lexer::readQuotedName(Token& token) {
    const std::size_t close = rest().find_first_of("`\n", 1);
    if (close == std::string_view::npos || peek(close) != '`') reject(at_, "the name is not closed; end it with `");
    token.type = Token::Type::QuotedName;
    token.content = rest().substr(1, close - 1);
    advance(close + 1);
}

void Lexer::readSymbol() {
    for (const auto& [symbol, remedy] : kForeignSymbols) {
        if (rest().starts_with(symbol)) reject(at_, "unexpected ", symbol, "; ", remedy);
    }
    for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||"}) {
        if (rest().starts_with(pair)) return advance(2);
    }
    const std::string_view character = firstCharacter(rest());
    if (character == "&" || character == "|") reject(at_, "unexpected ", character, "; write ", character, character);
    if (!std::string_view("()[]{}.,;:?+-*/%!<>=").contains(character)) {
        const bool visible = absl::ascii_isgraph(peek());
        const std::string code = absl::StrCat("U+", absl::Hex(codePoint(character), absl::kZeroPad4));
        reject(at_, "unexpected character ", visible ? std::string(character) : absl::AsciiStrToUpper(code),
               "; text goes in quotes, and a field with such a name is read as value['name']");
    }
    advance(1);
}

}  // namespace weir::cel
