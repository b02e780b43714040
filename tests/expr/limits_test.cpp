#include "tests/expr/evaluate.h"

namespace weir {

class LimitsTest : public QObject {
    Q_OBJECT

    /// Binds `x` to `seed`, then 60 times to `step`, and evaluates `result`.
    static std::string afterDoubling(std::string_view seed, std::string_view step, std::string_view result) {
        return test::outcome(absl::StrCat("cel.bind(x, ", seed, ", ",
                                          test::repeated(absl::StrCat("cel.bind(x, ", step, ", "), 60), result,
                                          test::repeated(")", 61)));
    }

private slots:
    void refusesDeepSyntax() {
        for (const char* opening : {"(", "[", "{1:", "!", "-", "size(", "1+", "true?1:", "key[", "[?"})
            WEIR_VERIFY_CONTAINS(test::outcome(test::repeated(opening, 10'000) + "1"), "deeper than the limit of 250");
        for (const char* link : {".a", "[0]", ".trim()"})
            WEIR_VERIFY_CONTAINS(test::outcome("key" + test::repeated(link, 10'000)), "deeper than the limit of 250");
    }

    void acceptsLongFlatSyntax() {
        QCOMPARE(test::outcome(test::repeated("key == 'x' || ", 5000) + "true"), "true");
        QCOMPARE(test::outcome("size([" + test::repeated("key,", 20'000) + "])"), "20000");
        QCOMPARE(test::outcome(test::repeated("value + ", 240) + "value", "1"), "241");
    }

    void refusesLongOrBrokenSource() {
        WEIR_VERIFY_CONTAINS(test::outcome(std::string(100'000, ' ') + "1"), "longer than the limit of 100000 bytes");
        WEIR_VERIFY_CONTAINS(test::outcome("'\xff'"), "not UTF-8");
        WEIR_VERIFY_CONTAINS(test::outcome(test::repeated(R"(key.matches(r'\pL{50}') || )", 3000) + "true"),
                             "the patterns are too large in all");
    }

    void refusesExponentialLoopsEvenWhereAFailureIsHidden() {
        const std::string loops = test::repeated("[0, 1, 2, 3].all(x, ", 40) + "true" + test::repeated(")", 40);
        WEIR_VERIFY_CONTAINS(test::outcome(loops + " || true"), "budget of 200 million steps");
    }

    void refusesExponentialSize() {
        WEIR_VERIFY_CONTAINS(afterDoubling("'ab'", "x + x", "size(x)"), "size budget");
        WEIR_VERIFY_CONTAINS(afterDoubling("'ab'", "x.replace('', x)", "size(x)"), "size budget");
        WEIR_VERIFY_CONTAINS(test::outcome("lists.range(9223372036854775807)"), "size budget");
    }

    void refusesToUnfoldSharedStructure() {
        for (const char* use :
             {"x", "x == x", "x in [x]", "x.flatten(99)", "json.encode(x)", "'%s'.format([x])", "x.distinct()"})
            WEIR_VERIFY_CONTAINS(afterDoubling("[value]", "[x, x]", use), "budget");
    }

    void worksOnARecordOfTenMegabytes() {
        std::string record = "[";
        int count = 0;
        for (; record.size() < 10 << 20; ++count) absl::StrAppend(&record, R"({"id":"item-)", count, R"(","n":2},)");
        record.back() = ']';
        QCOMPARE(test::outcome("[value.filter(x, x.n > 1).map(x, x.n).sum() / 2, size(value.distinct()), "
                               "size(value.sortBy(x, x.id)), size(json.encode(value).split('},')), "
                               "cel.bind(m, value.transformMapEntry(i, x, {x.id: i}), "
                               "size(m.with(m)) + size(m.without(value.map(x, x.id))))]",
                               record),
                 absl::StrCat("[", count, ",", count, ",", count, ",", count, ",", count, "]"));
    }

    void freesWhatEachTurnOfALoopNeeded() {
        QCOMPARE(
            test::outcome("lists.range(40000).all(n, size([n] + value) > 0)", "[" + test::repeated("0,", 1000) + "0]"),
            "true");
    }
};

WEIR_SUITE(LimitsTest);

}  // namespace weir

#include "limits_test.moc"
