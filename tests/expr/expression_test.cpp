#include <QFile>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "core/expr/compile/compiler.h"
#include "core/expr/functions/function.h"
#include "tests/expr/evaluate.h"

namespace {
thread_local std::size_t heapAllocations = 0;
}

void* operator new(std::size_t size) {
    ++heapAllocations;
    if (void* memory = std::malloc(size)) return memory;
    throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace weir {

class ExpressionTest : public QObject {
    Q_OBJECT

private slots:
    void gives_data() {
        test::addRows({
            {"value != null && value.status == 'PAID'", "true"},
            {"[value.amount * value.price, value.amount + 0.5, 1.0 * 2, 1u + 0.5]", "[75.0,30.5,2.0,1.5]"},
            {"[-7 / 2, -7 % 2, 7 / -1, -9223372036854775808 % -1, 7 / 2.0]", "[-3,-1,-7,0,3.5]"},
            {"[1 == 1.0, 1 < 1.5, -1 < 1u, null == 0, 0.0 / 0.0 >= 1]", "[true,true,true,false,false]"},
            {"[value.nope || true, value.nope && false, true || 1 / 0 == 1]", "[true,false,true]"},
            {"[value.status in ['NEW', 'PAID'], 1 in ['a'], 1.0 in [1], 'note' in value]", "[true,false,true,true]"},
            {"{'z': 1, 'a': value.amount, key: 2, ?'no': value.?no}", R"({"z":1,"a":30,"k":2})"},
            {"[value.note.?x.orValue(1), value.?no.x.orValue(2), value.?note.orValue(3)]", "[1,2,null]"},
            {"[value.amount.?x.hasValue(), value.note[?0].hasValue(), has(value.note)]", "[false,false,true]"},
            {"value.?amount.orValue(1 / 0)", "30"},
            {"{'a': 1, 'b': 2}.with({'c': 3, 'a': 4})", R"({"a":4,"b":2,"c":3})"},
            {"{'a': 1, 'b': 2, 'c': 3}.without(['b', 'z', null]).without('c')", R"({"a":1})"},
            {"[[].sum(), [1, 2].sum(), [1, 0.5].sum(), [duration('1s'), duration('1m')].sum()]", R"([0,3,1.5,"61s"])"},
            {"['straße'.upper(), 'ΟΔΟΣ'.lower(), 'ΐ'.upper().size(), 'Éa'.upperAscii()]",
             R"(["STRASSE","οδος",3,"ÉA"])"},
            {"json.parse(json.encode(value)) == value", "true"},
            {R"(json.encode({'b': 1.0, 'a': [null]}) == '{"b":1.0,"a":[null]}')", "true"},
            {"[millis(timestamp('1969-12-31T23:59:59.9995Z')), millis(duration('-1.5s'))]", "[-1,-1500]"},
            {"[string(1.0), string(1e7), string(duration('1.5s'))]", R"(["1.0","1.0E7","1.500s"])"},
            {"string(timestamp('2020-01-01T00:00:00.1+01:00'))", R"("2019-12-31T23:00:00.100Z")"},
            {"['Z', '+5:30', '-0800', '+1'].map(z, timestamp('2024-07-01T12:00Z').getHours(z))", "[12,17,4,13]"},
            {"[1, 7].map(m, timestamp('2024-0%d-01T12:00:00Z'.format([m])).getHours('Europe/Paris'))", "[13,14]"},
            {"type(timestamp(0)) == google.protobuf.Timestamp", "true"},
            {"['a,b,,'.split(','), ''.split(','), 'é😀x'.split('', 2)]", R"([["a","b","",""],[""],["é","😀x"]])"},
            {"['ab'.replace('', '-'), 'aaa'.replace('a', 'b', 2), 'é😀'.reverse()]", R"(["-a-b-","bba","😀é"])"},
            {"['😀a😀a'.lastIndexOf('a'), ''.indexOf('a'), size('😀')]", "[3,-1,1]"},
            {"['a', 1, 2.0, true].join('/')", R"("a/1/2.0/true")"},
            {"'%s %.2f %x %s'.format([1.0, 2.675, -255, {'b': 1, 'a': [2]}])", R"("1 2.67 -ff {a: [2], b: 1}")"},
            {R"(regex.replace('ab ac', 'a(.)', r'\1\0\\', 1))", R"("bab\\ ac")"},
            {"regex.replace('éab', 'a*', '-')", R"("-é--b-")"},
            {R"([regex.extractAll('a1b22', r'\d+'), regex.extract('x=1', '=(.)').value()])", R"([["1","22"],"1"])"},
            {"[key.matches('^' + key), regex.extract(key, '(x)?k').hasValue()]", "[true,false]"},
            {"[3, 1.5, 2u].sort()", "[1.5,2,3]"},
            {"[[2, 'a'], [1, 'b'], [2, 'c'], [1, 'd']].sortBy(x, -x[0]).map(x, x[1])", R"(["a","c","b","d"])"},
            {"[1, 1.0, 1u, {'a': 1, 'b': 2}, {'b': 2, 'a': 1.0}, null, null].distinct()", R"([1,{"a":1,"b":2},null])"},
            {"[[1, [2, [3]]].flatten(), [1, 2, 3].slice(1, 3).reverse(), lists.range(2)]", "[[1,2,[3]],[3,2],[0,1]]"},
            {"[value.tags.first(), [].last(), optional.of(1)].unwrapOpt()", R"(["b",1])"},
            {"[math.least(2, 1.5, 3, 4, 5), math.greatest([1, 2]), math.round(2.5), math.sqrt(4)]", "[1.5,2,3.0,2.0]"},
            {"{'b': 1, 'a': 2}.transformMapEntry(k, v, {v: k + key})", R"({"1":"bk","2":"ak"})"},
            {"value.tags.map(key, value.tags.map(x, key + x))", R"([["bb","ba"],["ab","aa"]])"},
            {"cel.bind(x, 1 / 0, cel.bind(math, 2, math.abs(-math)))", "2"},
            {"\xEF\xBB\xBF 1 + // one\r\n 2", "3"},
        });
    }
    void gives() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, expected);
        QCOMPARE(test::outcome(source.toStdString()), expected.toStdString());
    }

    void explains_data() {
        test::addRows({
            {"1 +\n 'é' + vlaue", "at 2:8: unknown variable 'vlaue'. Visible here: key, value. Did you mean 'value'?"},
            {"amount > 3", "a field value.amount"},
            {"value.status = 'PAID'", "at 1:14: unexpected '='; write == to compare"},
            {"true and false", "write && for 'and'"},
            {"true OR false", "write || for 'or'"},
            {"value?.x", "is written value.?x"},
            {"key == “a”", "write straight quotes"},
            {"key.lowr()", "at 1:5: unknown function 'lowr'. Did you mean 'lower'?"},
            {"math.leest(1, 2)", "Did you mean 'math.least'?"},
            {"round(1.5)", "Did you mean 'math.round'?"},
            {"key.toLowerCase()", "Did you mean 'lower'?"},
            {"lower(key)", "is called as <string>.lower()"},
            {"key.substring()", "wrong number of arguments; write <string>.substring(int, int?)"},
            {"value.tags.map(x)", "write map(x, result) or map(x, condition, result)"},
            {"value.tags.map(x, x) + [x]", "unknown variable 'x'"},
            {"key.matches('(')", "at 1:13: bad pattern"},
            {R"(key.matches('\d'))", "use a raw string"},
            {"timestamp(0).getHours('../UTC')", "at 1:23: unknown time zone"},
            {"timestamp(0).getHours('localtime')", "unknown time zone"},
            {"(1 + 2", "at 1:7: expected ')', but the text ends here"},
            {"'abc", "at 1:1: the string is not closed"},
            {" ", "the expression is empty"},
            {"9223372036854775808", "too large for an int"},
            {"forward(key, value)", "a statement of its own"},
            {"value.amout",
             "failed: column 7: value has no field 'amout'. Did you mean 'amount'? If it may be missing, "
             "write value.?amout.orValue(…)"},
            {"true &&\nvalue.note.x",
             "line 2, column 12: cannot read field 'x' of value.note, which is null, as a "
             "tombstone, an unmatched join side or an absent row is. Guard with value.note != null"},
            {"value.tags[2]", "value.tags has no item 2: it holds 2 items"},
            {"key + 1", "column 5: cannot apply + to a string and an int; convert with"},
            {"value.?amount > 1", "with .orValue(…)"},
            {"value.amount ? 1 : 2", "a condition must be true or false, but this is an int"},
            {"value.amount / 0", "column 14: division by zero"},
            {"9223372036854775807 + value.amount", "integer overflow"},
            {"{key: 1, 'k': 2}", "the key 'k' is given twice"},
            {"value.note.lower()", "lower() cannot take null"},
            {"timestamp(1700000000000)", "takes seconds"},
            {R"(regex.extract('é', r'\C'))", "splits a character"},
        });
    }
    void explains() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, expected);
        WEIR_VERIFY_CONTAINS(test::outcome(source.toStdString()), expected.toStdString());
    }

    void knowsWhichSlotsItReads() {
        const std::array<std::string_view, 4> names{"key", "", "value", "ts"};
        const Expression expression = Expression::compile("value.tags.map(key, key + ts)", names).value();
        QCOMPARE((std::array{expression.reads(0), expression.reads(1), expression.reads(2), expression.reads(3)}),
                 (std::array{false, false, true, true}));
    }

    void returnsABareVariableIdentical() {
        Arena arena;
        const std::array variables{Value(), parseJson(test::kOrder, arena).value()};
        const Expression expression = Expression::compile("key == null ? value : {}", test::kRecordNames).value();
        QVERIFY(expression.evaluate(variables, arena)->identical(variables[1]));
    }

    void foldsConstants() {
        const Expression expression = Expression::compile("{'a': [1 + 2, 'x'.upper()]}", {}).value();
        Arena arena;
        QCOMPARE(test::jsonOf(expression.evaluate({}, arena).value()), R"({"a":[3,"X"]})");
        QCOMPARE(arena.bytesUsed(), 0U);
    }

    void leavesTheHeapAlone() {
        const Expression expression =
            Expression::compile(
                "[value.no > 1 || value.amount * 2 < value.price + 90, {'a': key + string(value.price)}, "
                "value.with({key: 1}).without(['note']), value.tags.filter(t, t != 'c').map(t, t.upper()).sort().join(), "
                "value.customer.name.lower().split('o').distinct(), '%d'.format([value.?no.orValue(1)])]",
                test::kRecordNames)
                .value();
        Arena arena;
        const std::array variables{Value::ofString("k"), parseJson(test::kOrder, arena).value()};
        WEIR_VERIFY_OK(expression.evaluate(variables, arena));
        const std::size_t before = heapAllocations;
        const bool succeeded = expression.evaluate(variables, arena).has_value();
        QCOMPARE(heapAllocations, before);
        QVERIFY(succeeded);
    }

    void servesManyThreads() {
        const Expression expression =
            Expression::compile(
                "lists.range(9).map(x, string(x + value)).filter(s, s.matches('^[0-9]+$')).map(s, int(s)).sum()",
                test::kRecordNames)
                .value();
        std::atomic<int> wrong = 0;
        const auto work = [&](std::int64_t base) {
            Arena arena;
            for (std::int64_t n = base; n < base + 2000; ++n) {
                const Arena::Scope scope(arena);
                const Result<Value> sum = expression.evaluate(std::array{Value(), Value::ofInt(n)}, arena);
                if (!sum || sum->asInt() != 9 * n + 36) ++wrong;
            }
        };
        std::array threads{std::thread(work, 0), std::thread(work, 10'000), std::thread(work, 20'000)};
        for (std::thread& thread : threads) thread.join();
        QCOMPARE(wrong.load(), 0);
    }

    void keepsSourcePositionsInTheSyntax() {
        constexpr std::string_view kSource = "(a.?b) +\n f('é', -1)";
        const cel::Syntax sum = cel::parseExpression(kSource).value();
        const auto source = [&](const cel::Syntax& node) { return kSource.substr(node.begin, node.end - node.begin); };
        QCOMPARE(source(sum), kSource);
        QVERIFY(sum.children[0].form == cel::Form::Select && sum.children[0].optional);
        const cel::Syntax& number = sum.children[1].children[1];
        QCOMPARE(source(number), "-1");
        QCOMPARE(std::pair(number.at.line, number.at.column), std::pair(2, 9));
    }

    void hasEveryFunctionInTheManual() {
        QFile manual(WEIR_SOURCE_DIR "/docs/expressions.md");
        QVERIFY(manual.open(QIODevice::ReadOnly));
        const std::string page = manual.readAll().toStdString();
        std::vector<std::string> names = cel::macroNames();
        for (const cel::Function& function : cel::functions()) names.emplace_back(function.name);
        for (const std::string& name : names) QVERIFY2(page.contains(name + "("), name.c_str());
    }
};

WEIR_SUITE(ExpressionTest);

}  // namespace weir

#include "expression_test.moc"
