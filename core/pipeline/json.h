#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/base/result.h"

namespace weir {

/// An editable JSON tree that keeps the order of fields. For files and reports; records never use it.
/// Reading the wrong kind gives an empty value, so that an invalid document can still be shown.
class Json {
public:
    using Array = std::vector<Json>;
    using Object = std::vector<std::pair<std::string, Json>>;

    Json() = default;
    Json(bool truth) : content_(truth) {}
    Json(int number) : content_(std::int64_t{number}) {}
    Json(std::int64_t number) : content_(number) {}
    Json(double number) : content_(number) {}
    Json(const char* text) : content_(std::string(text)) {}
    Json(std::string text) : content_(std::move(text)) {}
    Json(Array items) : content_(std::move(items)) {}
    Json(Object fields) : content_(std::move(fields)) {}

    /// Errors start with "line L, column C". A repeated field is an error.
    static Result<Json> parse(std::string_view text);
    /// On one line, with a space after each colon and comma.
    [[nodiscard]] std::string dump() const;

    [[nodiscard]] bool isNull() const { return std::holds_alternative<std::monostate>(content_); }
    [[nodiscard]] bool isBool() const { return std::holds_alternative<bool>(content_); }
    [[nodiscard]] bool isInteger() const { return std::holds_alternative<std::int64_t>(content_); }
    [[nodiscard]] bool isNumber() const { return isInteger() || std::holds_alternative<double>(content_); }
    [[nodiscard]] bool isString() const { return std::holds_alternative<std::string>(content_); }
    [[nodiscard]] bool isArray() const { return std::holds_alternative<Array>(content_); }
    [[nodiscard]] bool isObject() const { return std::holds_alternative<Object>(content_); }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::int64_t integer() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] const std::string& string() const;
    [[nodiscard]] const Array& items() const;
    [[nodiscard]] const Object& fields() const;
    /// A string as it is, null as nothing, and anything else as JSON.
    [[nodiscard]] std::string text() const;
    /// A setting that is one text or a list of them.
    [[nodiscard]] std::vector<std::string> texts() const;

    /// Null if absent.
    const Json& operator[](std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return !(*this)[name].isNull(); }
    /// Replaces a field in its place or appends it; null removes it. Makes this an object if it is not one.
    void set(std::string_view name, Json value);

    bool operator==(const Json& other) const;

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> content_;
};

}  // namespace weir
