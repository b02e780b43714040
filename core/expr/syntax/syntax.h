#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "core/expr/expression.h"
#include "core/value/value.h"

namespace weir::cel {

inline constexpr std::size_t kMaxSourceBytes = 100'000;
/// No tree is deeper, so a walk may recurse.
inline constexpr int kMaxSyntaxDepth = 250;

struct Position {
    int line = 1;
    int column = 1;  ///< In characters.
};

/// What a node is, and what its `text` and `children` hold.
enum class Form : std::uint8_t {
    Literal,      ///< See Syntax::literal().
    Name,         ///< text
    Select,       ///< children[0].text
    Index,        ///< children[0][children[1]]
    Call,         ///< text(children...)
    Method,       ///< children[0].text(children[1]...); also macros, `math.abs(x)` and store calls.
    List,         ///< The items.
    Map,          ///< Keys and values, in turn.
    Maybe,        ///< ?children[0], as a list's item or a map's key.
    Unary,        ///< text is `!` or `-`.
    Binary,       ///< text is an arithmetic operator, a comparison or `in`.
    And,          ///< Two or more terms.
    Or,           ///< Two or more terms.
    Conditional,  ///< children[0] ? children[1] : children[2]
    // The rest occur only in scripts.
    Block,   ///< The statements. One that is a Call or a Method is made for its effect.
    Let,     ///< let text = children[0];
    Assign,  ///< text = children[0];
    If,      ///< A condition and a Block for `if` and each `else if`, then a last Block if there is an `else`.
    For,     ///< for (text in children[0]) children[1]
};

/// An expression or statement as it was written: names are not resolved, and macros are not expanded.
struct Syntax {
    Form form = Form::Literal;
    bool optional = false;  ///< `.?` or `[?`.
    int depth = 1;          ///< Of the tree below, with this node.
    Position at;            ///< Of the name or operator: where a message points.
    std::size_t begin = 0;  ///< The node's bytes in the source.
    std::size_t end = 0;
    std::string text;
    Value scalar;  ///< Of a literal. A string's or bytes' content is in `text`.
    std::vector<Syntax> children;

    /// A literal's value, which may point into this node.
    [[nodiscard]] Value literal() const {
        if (scalar.is(Kind::String)) return Value::ofString(text);
        return scalar.is(Kind::Bytes) ? Value::ofBytes(text) : scalar;
    }
};

std::expected<Syntax, CompileError> parseExpression(std::string_view source);
/// Gives a Block.
std::expected<Syntax, CompileError> parseScript(std::string_view source);

}  // namespace weir::cel
