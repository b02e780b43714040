#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/base/text.h"
#include "core/expr/syntax/lexer.h"
#include "core/expr/syntax/rejection.h"
#include "core/expr/syntax/syntax.h"

namespace weir::cel {
namespace {

using namespace std::string_view_literals;

constexpr std::array kReserved{"as"sv,       "break"sv,     "const"sv,  "continue"sv, "else"sv, "for"sv,
                               "function"sv, "if"sv,        "import"sv, "in"sv,       "let"sv,  "loop"sv,
                               "package"sv,  "namespace"sv, "return"sv, "var"sv,      "void"sv, "while"sv};

/// 0 for a token that is no binary operator.
int precedence(std::string_view symbol) {
    if (symbol == "||") return 1;
    if (symbol == "&&") return 2;
    if (std::ranges::contains(std::array{"=="sv, "!="sv, "<"sv, "<="sv, ">"sv, ">="sv, "in"sv}, symbol)) return 3;
    if (symbol == "+" || symbol == "-") return 4;
    return symbol == "*" || symbol == "/" || symbol == "%" ? 5 : 0;
}

/// The remedy for a word or symbol that other languages would accept here, or nothing.
std::string_view remedyFor(std::string_view source) {
    const std::string word = absl::AsciiStrToLower(source);
    if (word == "=" || word == "is") return "write == to compare";
    if (word == "and") return "write && for 'and'";
    if (word == "or") return "write || for 'or'";
    if (word == "not") return "write ! for 'not', as in !(x in list)";
    if (word == "var" || word == "const") return "a script declares a variable with let";
    if (word == "while") return "the only loop is for (x in list) {…}, in a script";
    if (word == "return" || word == "break" || word == "continue") return "nothing ends early, so use a condition";
    if (word == "if") return "inside an expression, write condition ? a : b";
    return {};
}

[[noreturn]] void rejectDepth(Position at) {
    reject(at, "nested or chained deeper than the limit of ", kMaxSyntaxDepth, "; split it into smaller parts");
}

class Parser {
public:
    explicit Parser(std::string_view source) : lexer_(source), token_(lexer_.next()) {}

    Syntax wholeExpression() {
        if (atEnd()) reject(token_.at, "the expression is empty; write one, such as value");
        Syntax tree = expression();
        if (sees(";")) reject(token_.at, "unexpected ';'; remove it, as only scripts have statements");
        if (!atEnd()) unexpected("an operator or the end");
        return tree;
    }

    Syntax wholeScript() {
        Syntax script = start(Form::Block);
        statements(script);
        if (!atEnd()) reject(token_.at, "this '}' closes nothing; remove it");
        return script;
    }

private:
    /// Bounds the parser's own recursion, which parentheses deepen without deepening the tree.
    class Nesting {
    public:
        explicit Nesting(Parser& parser) : depth_(parser.nesting_) {
            if (++depth_ > kMaxSyntaxDepth) rejectDepth(parser.token_.at);
        }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --depth_; }

    private:
        int& depth_;
    };

    [[nodiscard]] bool atEnd() const { return token_.type == Token::Type::End; }
    [[nodiscard]] bool sees(std::string_view source) const { return token_.source == source; }
    [[nodiscard]] bool seesNext(std::string_view source) const { return Lexer(lexer_).next().source == source; }

    void advance() {
        end_ = token_.end();
        endAt_ = lexer_.position();
        token_ = lexer_.next();
    }

    bool accept(std::string_view source) {
        if (!sees(source)) return false;
        advance();
        return true;
    }

    void expect(std::string_view source) {
        if (!accept(source)) unexpected(absl::StrCat("'", source, "'"));
    }

    [[noreturn]] void unexpected(std::string_view wanted) const {
        if (atEnd()) reject(endAt_, "expected ", wanted, ", but the text ends here");
        if (const std::string_view remedy = remedyFor(token_.source); !remedy.empty())
            reject(token_.at, "unexpected '", token_.source, "'; ", remedy);
        const std::string_view quote = token_.type == Token::Type::Literal ? "" : "'";
        reject(token_.at, "expected ", wanted, ", but found ", quote, abbreviate(token_.source, 40), quote);
    }

    [[nodiscard]] Syntax start(Form form) const {
        return {.form = form, .at = token_.at, .begin = token_.begin, .end = token_.end()};
    }

    void add(Syntax& parent, Syntax&& child) const {
        parent.depth = std::max(parent.depth, child.depth + 1);
        if (parent.depth > kMaxSyntaxDepth) rejectDepth(parent.at);
        parent.end = end_;
        parent.children.push_back(std::move(child));
    }

    /// Makes `node` the first child of a new node at the present token.
    void wrap(Syntax& node, Form form) const {
        Syntax parent = start(form);
        parent.begin = node.begin;
        add(parent, std::move(node));
        node = std::move(parent);
    }

    void close(Syntax& node, std::string_view bracket) {
        expect(bracket);
        node.end = end_;
    }

    Syntax expression() {
        const Nesting nesting(*this);
        Syntax node = binary(1);
        if (!sees("?")) return node;
        if (seesNext(".")) reject(token_.at, "unexpected '?.'; an optional field is written value.?x");
        wrap(node, Form::Conditional);
        advance();
        add(node, binary(1));
        expect(":");
        add(node, expression());
        return node;
    }

    Syntax binary(int weakest) {
        Syntax node = unary();
        for (int level = precedence(token_.source); level >= weakest; level = precedence(token_.source)) {
            const std::string_view symbol = token_.source;
            wrap(node, symbol == "||" ? Form::Or : symbol == "&&" ? Form::And : Form::Binary);
            node.text = symbol;
            do {
                advance();
                add(node, binary(level + 1));
            } while (node.form != Form::Binary && sees(symbol));
        }
        return node;
    }

    Syntax unary() {
        if (!sees("!") && !sees("-")) return postfix(primary());
        const Nesting nesting(*this);
        Syntax node = start(Form::Unary);
        node.text = token_.source;
        advance();
        if (node.text == "-" && token_.scalar.is(Kind::Int)) return postfix(literal(std::move(node), true));
        add(node, unary());
        return node;
    }

    Syntax postfix(Syntax node) {
        for (;;) {
            if (accept(".")) {
                member(node);
            } else if (sees("[")) {
                wrap(node, Form::Index);
                advance();
                node.optional = accept("?");
                add(node, expression());
                close(node, "]");
            } else {
                return node;
            }
        }
    }

    void member(Syntax& node) {
        const bool optional = accept("?");
        const bool quoted = token_.type == Token::Type::QuotedName;
        if (!quoted && token_.type != Token::Type::Name) unexpected("a field's name");
        wrap(node, Form::Select);
        node.optional = optional;
        node.text = quoted ? token_.content : token_.source;
        advance();
        node.end = end_;
        if (quoted || optional || !sees("(")) return;
        node.form = Form::Method;
        arguments(node);
    }

    void arguments(Syntax& call) {
        expect("(");
        if (!sees(")")) {
            do {
                add(call, expression());
            } while (accept(","));
        }
        close(call, ")");
    }

    Syntax primary() {
        if (token_.type == Token::Type::Literal) return literal(start(Form::Literal), false);
        if (sees("[")) return collection(Form::List, "]");
        if (sees("{")) return collection(Form::Map, "}");
        Syntax node = start(Form::Name);
        if (accept("(")) {
            const std::size_t begin = node.begin;
            node = expression();
            node.begin = begin;
            close(node, ")");
        } else if (sees("true") || sees("false") || sees("null")) {
            node.form = Form::Literal;
            if (!sees("null")) node.scalar = Value::ofBool(sees("true"));
            advance();
        } else {
            accept(".");
            if (sees("not") && !seesNext(".")) unexpected("a value");
            node.text = name("a value");
            node.end = end_;
            if (!sees("(")) return node;
            node.form = Form::Call;
            arguments(node);
        }
        return node;
    }

    std::string_view name(std::string_view wanted) {
        const std::string_view word = token_.source;
        const bool taken = std::ranges::contains(kReserved, word) || sees("true") || sees("false") || sees("null");
        if (token_.type != Token::Type::Name || taken) unexpected(wanted);
        advance();
        return word;
    }

    Syntax literal(Syntax node, bool negative) {
        constexpr std::uint64_t kLargestInt = std::numeric_limits<std::int64_t>::max();
        if (token_.scalar.is(Kind::Int) && token_.scalar.asUint() > kLargestInt + (negative ? 1 : 0))
            reject(token_.at, "the number is too large for an int; add .0 to make it a double");
        node.form = Form::Literal;
        node.scalar = negative ? Value::ofInt(static_cast<std::int64_t>(0 - token_.scalar.asUint())) : token_.scalar;
        node.text = std::move(token_.content);
        node.end = token_.end();
        advance();
        return node;
    }

    Syntax collection(Form form, std::string_view bracket) {
        Syntax node = start(form);
        for (advance(); !sees(bracket);) {
            add(node, sees("?") ? maybe() : expression());
            if (form == Form::Map) {
                expect(":");
                add(node, expression());
            }
            if (!accept(",") && !sees(bracket)) unexpected(absl::StrCat("',' or '", bracket, "'"));
        }
        close(node, bracket);
        return node;
    }

    Syntax maybe() {
        Syntax node = start(Form::Maybe);
        advance();
        add(node, expression());
        return node;
    }

    void statements(Syntax& block) {
        while (!atEnd() && !sees("}")) {
            if (!accept(";")) add(block, sees("if") ? branches() : sees("for") ? loop() : simpleStatement());
        }
    }

    Syntax block() {
        const Nesting nesting(*this);
        Syntax node = start(Form::Block);
        if (!accept("{")) reject(token_.at, "expected '{'; the body of if, else and for goes in braces");
        statements(node);
        if (atEnd()) reject(node.at, "this '{' is not closed; add '}'");
        close(node, "}");
        return node;
    }

    Syntax branches() {
        Syntax node = start(Form::If);
        while (accept("if")) {
            expect("(");
            add(node, expression());
            expect(")");
            add(node, block());
            if (!accept("else")) return node;
        }
        add(node, block());
        return node;
    }

    Syntax loop() {
        Syntax node = start(Form::For);
        advance();
        if (!accept("(") || !seesNext("in")) reject(token_.at, "a loop is written for (x in list) {…}");
        node.text = name("a variable's name");
        expect("in");
        add(node, expression());
        expect(")");
        add(node, block());
        return node;
    }

    Syntax simpleStatement() {
        Syntax node = sees("let") || (token_.type == Token::Type::Name && seesNext("=")) ? assignment() : expression();
        if (sees("=") && (node.form == Form::Select || node.form == Form::Index))
            reject(token_.at, "a map or list cannot be changed; make a new one, as in x = x.with({'field': …});");
        const bool slip = !remedyFor(token_.source).empty() && !sees("if");
        if (!sees(";") && !slip) reject(endAt_, "missing ';' at the end of the statement");
        expect(";");
        return node;
    }

    Syntax assignment() {
        const std::size_t begin = token_.begin;
        Syntax node = start(accept("let") ? Form::Let : Form::Assign);
        node.begin = begin;
        node.text = name("a variable's name");
        expect("=");
        add(node, expression());
        return node;
    }

    Lexer lexer_;
    Token token_;
    std::size_t end_ = 0;  ///< Of the token before.
    Position endAt_;
    int nesting_ = 0;
};

}  // namespace

std::expected<Syntax, CompileError> parseExpression(std::string_view source) {
    return catchRejection([&] { return Parser(source).wholeExpression(); });
}

std::expected<Syntax, CompileError> parseScript(std::string_view source) {
    return catchRejection([&] { return Parser(source).wholeScript(); });
}

}  // namespace weir::cel
