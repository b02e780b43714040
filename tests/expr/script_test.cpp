#include <stdexcept>

#include "tests/expr/fake_host.h"

namespace weir {

class ScriptTest : public QObject {
    Q_OBJECT

    /// A store of equal rows, to which each write adds one.
    struct GrowingHost : test::FakeHost {
        std::size_t rowCount = 1;

        Value all(std::size_t /*store*/) override {
            const std::span<Value> rows = arena.allocate<Value>(rowCount);
            std::ranges::fill(rows, parseJson(R"({"key":"a","value":2})", arena).value());
            return Value::ofList(rows);
        }
        void put(std::size_t /*store*/, Value /*key*/, Value /*value*/) override { ++rowCount; }
    };

private slots:
    void forwards_data() {
        test::addRows({
            {"// Nothing yet.", ""},
            {"forward(key, 1); forward(null, 2, 5); forward(key, 3, timestamp(1), {'h': 'v'});",
             R"(k=1 null=2@5 k=3@1000{"h":"v"})"},
            {"for (n in [1, 2, 3]) { if (n == 1) { forward('a', n); } else if (n == 2) { forward('b', n); } "
             "else { forward('c', n); } }",
             "a=1 b=2 c=3"},
            {"for (name in {'z': 1, 'a': 2}) { forward(name, 0); }", "z=0 a=0"},
            {"let x = 1; if (true) { let x = x + 1; x = x * 5; forward(key, x); } forward(key, x);", "k=10 k=1"},
            {"forward(key, value.amount); value = value.with({'amount': 1}); forward(key, value.amount);", "k=30 k=1"},
            {"for (i in [1, 2]) { let n = counts.get(key); counts.put(key, n == null ? 1 : n + 1); } "
             "forward(key, counts.get(key));",
             "k=2"},
            {"for (k in ['b', 'ab', 'a']) { counts.put(k, 1); } "
             "forward('r', counts.range('ab', 'b').map(e, e.key)); forward('p', counts.prefix('a').map(e, e.key));",
             R"(r=["ab","b"] p=["a","ab"])"},
            {"counts.put('a', 1); for (e in counts.all()) { counts.delete(e.key); counts.put('b', 2); } "
             "forward(key, counts.all());",
             R"(k=[{"key":"b","value":2}])"},
            {"recent.put(key, 'x', 5); recent.put(key, 'y', 9); forward(key, recent.fetch(key, 0, 5));",
             R"(k=[{"ts":5,"value":"x"}])"},
            {"let counts = [1]; counts.put(key, counts.all(n, n > 0)); forward(key, counts.get(key));", "k=true"},
            {"let a = [1]; a = a + [2]; let b = a; a = a + [3]; b = b + [4]; a = a + [0] + a; forward(key, [a, b]);",
             "k=[[1,2,3,0,1,2,3],[1,2,4]]"},
            {"let last = ''; for (n in [1, 2, 3]) { let s = key + string(n); if (n == 1) { last = s; } } "
             "forward(key, last);",
             R"(k="k1")"},
            {"for (s in ['a', 'b']) { s = s + '!'; let t = ''; t = t + s; forward(s, t); }", R"(a!="a!" b!="b!")"},
        });
    }
    void forwards() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, expected);
        QCOMPARE(test::FakeHost().run(source.toStdString()), expected.toStdString());
    }

    void explains_data() {
        test::addRows({
            {"let x = 1\nlet y = 2;", "at 1:10: missing ';'"},
            {"forward(key, 1)", "at 1:16: missing ';'"},
            {"if (key = 'a') {}", "write == to compare"},
            {"if (true) forward(key, 1);", "goes in braces"},
            {"if (true) {\n", "at 1:11: this '{' is not closed"},
            {"for (let i = 0; i < 3; i = i + 1) {}", "for (x in list)"},
            {"var x = 1;", "with let"},
            {"total = 1;", "declare it with let total"},
            {"if (true) { let x = 1; }\nforward(key, x);", "at 2:14: unknown variable 'x'"},
            {"value.amount = 1;", "x.with("},
            {"value.amount + 1;", "this value is not used"},
            {"forward(key);", "write forward(key, value[, ts[, headers]])"},
            {"froward(key, 1);", "Did you mean 'forward'?"},
            {"count.put(key, 1);", "counts, recent, rates. Did you mean 'counts'?"},
            {"counts.delet(key);", "at 1:8: the keyValue store 'counts' has no method 'delet'"},
            {"let x = recent.get(key);", "It has fetch(key, from, to), put(key, value, ts)."},
            {"recent.put(key, 1);", "write put(key, value, ts)"},
            {"rates.delete(key);", "'rates' is read-only"},
            {"let x = counts.put(key, 1);", "put() gives no value"},
            {"let x = counts;", "is a store, not a value"},
            {"forward(key, 1);\nforward(key, value.no);", "k=1 failed: line 2, column 20: value has no field 'no'"},
            {"forward(key, 1, 1.5);", "a time must be whole milliseconds"},
            {"forward(key, 1, 1, 'h');", "headers must be a map"},
            {"for (x in value.note) {}", "a loop needs a list or a map, but this is null"},
            {"let x = []; for (i in lists.range(100000)) { x = [x]; } forward(key, x);",
             "nested deeper than the limit"},
            {"let x = 1; for (i in lists.range(100000)) { x = optional.of(x); } if (x == x) {}", "nested deeper"},
            {"let x = 'ab'; for (i in lists.range(99)) { x = x + x; }", "size budget"},
            {"let x = []; for (i in lists.range(99)) { x = [x, x]; } counts.put(key, x);", "million steps"},
        });
    }
    void explains() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, expected);
        WEIR_VERIFY_CONTAINS(test::FakeHost().run(source.toStdString()), expected.toStdString());
    }

    void limitsNestingButNotElseChains() {
        WEIR_VERIFY_CONTAINS(test::FakeHost().run(test::repeated("if (true) {", 5000)), "deeper than the limit");
        QCOMPARE(test::FakeHost().run(test::repeated("if (key == 'x') {} else ", 2000) + "{ forward(key, 1); }"),
                 "k=1");
    }

    void knowsWhatItReadsAndScans() {
        const Script script = test::FakeHost::compile("counts.put(key, rates.prefix('a'));").value();
        QVERIFY(script.reads(0) && !script.reads(1));
        QVERIFY(!script.scans(0) && script.scans(2));
    }

    void appendsInLinearTime() {
        QCOMPARE(test::FakeHost().run("let all = []; let text = ''; for (n in lists.range(500000)) { all = all + [n]; "
                                      "text = text + key + ','; } forward(key, [size(all), size(text)]);"),
                 "k=[500000,1000000]");
    }

    void walksAStoreOfMillions() {
        GrowingHost host;
        host.rowCount = 4'999'999;
        QCOMPARE(host.run("counts.delete(key); let total = 0; for (e in counts.all()) { total = total + e.value; "
                          "counts.put(e.key + '!', {'n': e.value, 'total': total}); } forward(key, total);"),
                 "k=10000000");
        QCOMPARE(host.rowCount, 10'000'000U);
    }

    void earnsNothingForRowsThatItWrote() {
        GrowingHost host;
        WEIR_VERIFY_CONTAINS(host.run("for (n in lists.range(99)) { for (e in counts.all()) { counts.put(key, 1); } }"),
                             "budget");
    }

    void mayBeEnteredAgainFromItsHost() {
        test::FakeHost host;
        const Script script =
            test::FakeHost::compile("let name = key + '!'; for (n in [1, 2]) { forward(name, n); }").value();
        host.downstream = [&, entered = false]() mutable {
            if (!std::exchange(entered, true))
                WEIR_VERIFY_OK(script.run(std::array{Value::ofString("b"), Value()}, host, host.arena));
        };
        WEIR_VERIFY_OK(script.run(std::array{Value::ofString("a"), Value()}, host, host.arena));
        QCOMPARE(host.run(""), "a!=1 b!=1 b!=2 a!=2");
    }

    void letsItsHostsExceptionsPass() {
        test::FakeHost host;
        host.downstream = [] { throw std::range_error("downstream"); };
        QVERIFY_THROWS_EXCEPTION(std::range_error, host.run("for (n in [1]) { forward(key, n); }"));
    }
};

WEIR_SUITE(ScriptTest);

}  // namespace weir

#include "script_test.moc"
