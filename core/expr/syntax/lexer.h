#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/expr/syntax/syntax.h"

namespace weir::cel {

struct Token {
    enum class Type : std::uint8_t { Name, QuotedName, Literal, Symbol, End };
    Type type = Type::End;
    std::string_view source;
    Position at;
    std::size_t begin = 0;
    /// Of a literal. An int holds its magnitude as 64 unsigned bits, because only the parser knows its sign.
    Value scalar;
    std::string content;  ///< Of a string, bytes or a quoted name, with escapes resolved.

    [[nodiscard]] std::size_t end() const { return begin + source.size(); }
};

/// Splits UTF-8 source into tokens. Throws Rejection.
class Lexer {
public:
    explicit Lexer(std::string_view source);
    /// Gives End for ever once the source is used up.
    Token next();
    /// Just past the last token.
    [[nodiscard]] Position position() const { return at_; }

private:
    [[nodiscard]] std::string_view rest() const { return source_.substr(offset_); }
    [[nodiscard]] char peek(std::size_t ahead = 0) const;
    void advance(std::size_t bytes);
    void advanceWhile(bool (*belongs)(unsigned char));
    void skipBlanks();
    void readNumber(Token& token);
    bool skipFractionAndExponent();
    bool readString(Token& token);
    void readEscape(std::string& out, bool bytes);
    void readQuotedName(Token& token);
    void readSymbol();

    std::string_view source_;
    std::size_t offset_ = 0;
    Position at_;
};

}  // namespace weir::cel
