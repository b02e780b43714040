#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/expr/expression.h"
#include "core/value/json.h"
#include "tests/support/suite.h"

namespace weir::test {

inline constexpr std::array<std::string_view, 2> kRecordNames{"key", "value"};
inline constexpr std::string_view kOrder =
    R"({"status":"PAID","amount":30,"price":2.5,"note":null,"tags":["b","a"],"customer":{"name":"Zoë"}})";

inline std::string jsonOf(Value value) {
    std::string text;
    const Status status = appendJson(text, value);
    return status ? text : status.error().message;
}

inline std::string describe(const CompileError& error) {
    return absl::StrCat("rejected at ", error.line, ":", error.column, ": ", error.message);
}

/// The result as JSON, "rejected at line:column: …" or "failed: …", with the key 'k' and the given JSON value.
inline std::string outcome(std::string_view source, std::string_view value = kOrder) {
    const auto expression = Expression::compile(source, kRecordNames);
    if (!expression) return describe(expression.error());
    Arena arena;
    const std::array variables{Value::ofString("k"), parseJson(value, arena).value()};
    const Result<Value> result = expression->evaluate(variables, arena);
    return result ? jsonOf(*result) : "failed: " + result.error().message;
}

inline std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

/// Adds rows of a source and what is expected of it to a data-driven test.
inline void addRows(std::initializer_list<std::pair<const char*, const char*>> rows) {
    QTest::addColumn<QByteArray>("source");
    QTest::addColumn<QByteArray>("expected");
    for (const auto& [source, expected] : rows) QTest::newRow(source) << QByteArray(source) << QByteArray(expected);
}

}  // namespace weir::test
