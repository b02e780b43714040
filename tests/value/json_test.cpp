#include "core/value/json.h"

#include "tests/support/suite.h"

namespace weir {

class JsonTest : public QObject {
    Q_OBJECT

    static std::string rewritten(std::string_view text) {
        Arena arena;
        std::string out;
        const Status status = parseJson(text, arena).and_then([&](Value value) { return appendJson(out, value); });
        return status ? out : status.error().message;
    }

private slots:
    void keepsOrderAndKinds() {
        QCOMPARE(rewritten(R"({ "b": 1.0, "a": [1, null, "é\n\u0001"] })"), R"({"b":1.0,"a":[1,null,"é\n\u0001"]})");
    }
    void writesDoublesAsJavaDoes() {
        QCOMPARE(rewritten("[1e7, 9999999.5, 0.001, 0.00012, -0.0]"), "[1.0E7,9999999.5,0.001,1.2E-4,-0.0]");
    }
    void acceptsIntegersPast64Bits() {
        QCOMPARE(rewritten("[18446744073709551615,100000000000000000000]"), "[18446744073709551615,1.0E20]");
    }
    void takesTheLastOfRepeatedFields() { QCOMPARE(rewritten(R"({"a":1,"b":2,"a":3})"), R"({"a":3,"b":2})"); }

    void refusesBadText() {
        for (const char* text : {"", "{", "{'a':1}", "1 2", "\"\xff\""})
            WEIR_VERIFY_CONTAINS(rewritten(text), "not JSON");
        WEIR_VERIFY_CONTAINS(rewritten(std::string(600, '[') + std::string(600, ']')), "deeper than the limit");
    }

    void findsKeysInMapsOfEverySize() {
        Arena arena;
        for (int size = 0; size < 70; ++size) {
            MapBuilder builder(arena, 2 * size);
            for (int i = 0; i < 2 * size; ++i) QCOMPARE(builder.put(Value::ofInt(i % size), Value::ofInt(i)), i < size);
            const Value map = builder.finish();
            for (int i = 0; i < size; ++i) QCOMPARE(map.find(Value::ofDouble(i))->asInt(), i + size);
            QCOMPARE(map.find(Value::ofInt(size)), nullptr);
        }
    }
};

WEIR_SUITE(JsonTest);

}  // namespace weir

#include "json_test.moc"
