#include <absl/strings/str_replace.h>

#include <random>
#include <set>

#include "core/expr/functions/function.h"
#include "tests/expr/fake_host.h"

namespace weir {

class PropertyTest : public QObject {
    Q_OBJECT

    std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a failure must repeat.

    std::size_t below(std::size_t bound) { return random_() % bound; }
    std::string oneOf(std::initializer_list<std::string_view> choices) {
        return std::string(choices.begin()[below(choices.size())]);
    }

    /// `#` marks each operand, so that it can be written as a constant or as something computed.
    std::string operand(Kind kind) {
        switch (kind) {
            case Kind::Bool: return oneOf({"#(true)", "#(false)"});
            case Kind::Int:
                return oneOf(
                    {"#(0)", "#(1)", "#(2)", "#(-1)", "#(64)", "#(9223372036854775807)", "#(-9223372036854775808)"});
            case Kind::Uint: return oneOf({"#(0u)", "#(18446744073709551615u)"});
            case Kind::Double: return oneOf({"#(0.0)", "#(-1.5)", "#(1e308)", "#(0.0 / 0.0)"});
            case Kind::String:
                return oneOf({"#('')", "#('a')", "#('é😀 a')", "#('%s%.3e%X%')", "#('(a*)')", R"(#('\\1'))",
                              "#('-inf')", "#('1h')"});
            case Kind::Bytes: return oneOf({"#(b'')", R"(#(b'\xff'))"});
            case Kind::List: return oneOf({"#([])", "#([2, 1.5, 2])", "#(['a', 'é'])", "#([[1], null, {'a': b'x'}])"});
            case Kind::Map: return oneOf({"#({})", "#({'a': 1, 2: [3]})"});
            case Kind::Timestamp: return oneOf({"#(timestamp(-62135596800))", "#(timestamp(253402300799))"});
            case Kind::Duration: return oneOf({"#(duration('-1.5s'))", "#(duration('2562047h'))"});
            case Kind::Optional: return oneOf({"#(optional.none())", "#(optional.of({'a': 1}))"});
            default: return "#(null)";
        }
    }

    Kind anyKind() { return static_cast<Kind>(below(std::to_underlying(Kind::Error))); }

    std::string call(int depth) {
        const cel::Function& function = cel::functions()[below(cel::functions().size())];
        std::vector<std::string> arguments;
        for (const std::uint16_t kinds : function.kinds) {
            if (arguments.size() >= function.fewestArguments && below(2) == 0) break;
            Kind kind = anyKind();
            while ((kinds >> std::to_underlying(kind) & 1) == 0) kind = anyKind();
            arguments.push_back(below(5) == 0 ? expression(depth - 1) : operand(kind));
        }
        const std::string receiver = function.isMethod ? arguments.front() + "." : "";
        return absl::StrCat(receiver, function.name, "(",
                            absl::StrJoin(std::span(arguments).subspan(function.isMethod ? 1 : 0), ", "), ")");
    }

    std::string expression(int depth) {
        if (depth <= 0) return operand(anyKind());
        if (below(2) == 0) return call(depth);
        const std::string form = oneOf({"A + B",
                                        "A - B",
                                        "A * B",
                                        "A / B",
                                        "A % B",
                                        "A < B",
                                        "A == B",
                                        "A != B",
                                        "A in B",
                                        "A || B",
                                        "A ? B : A",
                                        "-A",
                                        "A[B]",
                                        "A[?B]",
                                        "A.a",
                                        "A.?a.orValue(B)",
                                        "[A, ?B]",
                                        "{A: B}",
                                        "A.map(x, [x, B])",
                                        "A.exists(x, x == B)",
                                        "A.sortBy(x, x)"});
        const std::string a = expression(static_cast<int>(below(depth))),
                          b = expression(static_cast<int>(below(depth)));
        return "(" + absl::StrReplaceAll(form, {{"A", a}, {"B", b}}) + ")";
    }

    static bool isFailure(std::string_view outcome) {
        return outcome.starts_with("failed: ") || outcome.starts_with("rejected at ");
    }

private slots:
    /// Folding, prepared patterns and the nodes for constant operands are only ever faster.
    void constantsGiveWhatComputedValuesGive() {
        int succeeded = 0;
        for (int round = 0; round < 20'000; ++round) {
            const std::string source = expression(3);
            const std::string folded = test::outcome(absl::StrReplaceAll(source, {{"#", ""}}));
            const std::string computed = test::outcome(absl::StrReplaceAll(source, {{"#(", "(key == '' ? key : "}}));
            QVERIFY2(isUtf8(folded) && isUtf8(computed), source.c_str());
            // A constant pattern or zone is checked even on a path that never runs.
            const bool agree = folded == computed || (isFailure(folded) && isFailure(computed)) ||
                               folded.contains("unknown time zone") || folded.contains("bad pattern");
            QVERIFY2(agree, absl::StrCat(source, " gives ", folded, " and ", computed).c_str());
            succeeded += isFailure(folded) ? 0 : 1;
        }
        QVERIFY(succeeded > 5000);
    }

    void damagedScriptsGiveAResultOrAMessage() {
        const std::string script =
            "let n = counts.all().map(e, e.?value.orValue(0x1F)); // é\n"
            "for (t in value.tags) { if (t in ['a', r\"b\"] && !has(value.`x`)) { n = n + [-1.5e3]; } "
            "else { forward(t, {'k': b'\\x00', ?'u': value[?'\\u00e9']}, 1u > 2 ? 3 : 4); } }";
        QVERIFY(!isFailure(test::FakeHost().run(script)));
        for (int round = 0; round < 20'000; ++round) {
            std::string damaged = script;
            for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
                const std::size_t at = below(damaged.size() + 1), length = below(4), from = below(script.size());
                damaged.replace(at, length, script.substr(from, below(4)));
            }
            if (below(8) == 0) damaged.resize(below(damaged.size()));
            const std::string outcome = test::FakeHost().run(damaged);
            QVERIFY2(isUtf8(outcome) && !outcome.contains(" at 0:") && !outcome.ends_with(": "), damaged.c_str());
        }
    }

    void listFunctionsMatchAModel() {
        for (int round = 0; round < 300; ++round) {
            std::vector<std::size_t> numbers(below(80)), firsts;
            for (std::size_t& number : numbers) number = below(60);
            for (const std::size_t number : numbers) {
                if (!std::ranges::contains(firsts, number)) firsts.push_back(number);
            }
            const auto json = [](const auto& list) { return "[" + absl::StrJoin(list, ",") + "]"; };
            const std::string list = json(numbers);
            QCOMPARE(test::outcome("value.distinct()", list), json(firsts));
            QCOMPARE(test::outcome("value.sort()", list), json(std::multiset(numbers.begin(), numbers.end())));
            std::ranges::stable_sort(numbers, {}, [](std::size_t number) { return number % 5; });
            QCOMPARE(test::outcome("value.sortBy(n, n % 5)", list), json(numbers));
            std::erase_if(firsts, [](std::size_t number) { return number < 30; });
            QCOMPARE(test::outcome(
                         "value.distinct().transformMapEntry(i, n, {n: i}).without(lists.range(30)).map(n, n)", list),
                     json(firsts));
        }
    }
};

WEIR_SUITE(PropertyTest);

}  // namespace weir

#include "property_test.moc"
