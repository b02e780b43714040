#include "core/pipeline/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/text.h"
#include "core/value/json.h"

namespace weir {
namespace {

constexpr std::size_t kMaxDepth = 64;

template <class T, class Variant>
const T& contentOrEmpty(const Variant& content) {
    static const T empty{};
    const T* held = std::get_if<T>(&content);
    return held != nullptr ? *held : empty;
}

/// Counts what the parser has read, so that our own refusals have a position too.
struct CountingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    std::size_t* count;
    reference operator*() const { return *at; }
    CountingIterator& operator++() {
        ++at;
        ++*count;
        return *this;
    }
    bool operator==(const CountingIterator& other) const { return at == other.at; }
};

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
public:
    Json root;
    std::string refusal;

    bool null() override { return add({}); }
    bool boolean(bool truth) override { return add(truth); }
    bool number_integer(std::int64_t number) override { return add(number); }
    bool number_unsigned(std::uint64_t number) override {
        return std::in_range<std::int64_t>(number) ? add(static_cast<std::int64_t>(number))
                                                   : add(static_cast<double>(number));
    }
    bool number_float(double number, const std::string& /*text*/) override { return add(number); }
    bool string(std::string& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(std::move(open_.back().fields)); }
    bool end_array() override { return close(std::move(open_.back().items)); }
    bool key(std::string& name) override {
        if (!open_.back().names.insert(name).second)
            return refuse(absl::StrCat("the field '", abbreviate(name), "' is given twice. Remove one."));
        open_.back().fields.emplace_back(std::move(name), Json());
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        // The parser's own text ends with what it last read, which may be a secret or not text at all.
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
        return refuse(absl::StrCat("not JSON: ", abbreviate(cause.substr(0, cause.find("; last read")), 120),
                                   ". Check the quotes, commas and brackets there, and that the file is UTF-8."));
    }

private:
    struct Container {
        Json::Array items;
        Json::Object fields;
        std::set<std::string> names;
    };

    bool refuse(std::string cause) {
        refusal = std::move(cause);
        return false;
    }
    bool open() {
        open_.emplace_back();
        return open_.size() <= kMaxDepth || refuse(absl::StrCat("nested deeper than the limit of ", kMaxDepth, "."));
    }
    bool close(Json container) {
        open_.pop_back();
        return add(std::move(container));
    }
    bool add(Json value) {
        if (open_.empty()) {
            root = std::move(value);
        } else if (open_.back().fields.empty()) {
            open_.back().items.push_back(std::move(value));
        } else {
            open_.back().fields.back().second = std::move(value);
        }
        return true;
    }

    std::vector<Container> open_;
};

void write(std::string& out, const Json& json) {
    const char* separator = "";
    if (json.isArray()) {
        out += '[';
        for (const Json& item : json.items()) write(out += std::exchange(separator, ", "), item);
        out += ']';
    } else if (json.isObject()) {
        out += '{';
        for (const auto& [name, value] : json.fields()) {
            appendJsonString(out += std::exchange(separator, ", "), name);
            write(out += ": ", value);
        }
        out += '}';
    } else if (json.isString()) {
        appendJsonString(out, json.string());
    } else {
        const Value scalar = json.isInteger()  ? Value::ofInt(json.integer())
                             : json.isNumber() ? Value::ofDouble(json.number())
                             : json.isBool()   ? Value::ofBool(json.boolean())
                                               : Value();
        if (!appendJson(out, scalar)) out += "null";
    }
}

}  // namespace

Result<Json> Json::parse(std::string_view text) {
    TreeBuilder builder;
    std::size_t read = 0;
    if (nlohmann::json::sax_parse(CountingIterator{text.data(), &read},
                                  CountingIterator{text.data() + text.size(), &read}, &builder)) {
        return std::move(builder.root);
    }
    const std::string_view before = text.substr(0, read == 0 ? 0 : read - 1);
    return fail("line ", std::ranges::count(before, '\n') + 1, ", column ",
                before.size() - (before.rfind('\n') + 1) + 1, ": ", builder.refusal);
}

std::string Json::dump() const {
    std::string out;
    write(out, *this);
    return out;
}

bool Json::boolean() const { return contentOrEmpty<bool>(content_); }
std::int64_t Json::integer() const { return contentOrEmpty<std::int64_t>(content_); }
double Json::number() const { return isInteger() ? static_cast<double>(integer()) : contentOrEmpty<double>(content_); }
const std::string& Json::string() const { return contentOrEmpty<std::string>(content_); }
const Json::Array& Json::items() const { return contentOrEmpty<Array>(content_); }
const Json::Object& Json::fields() const { return contentOrEmpty<Object>(content_); }
std::string Json::text() const { return isString() || isNull() ? string() : dump(); }

std::vector<std::string> Json::texts() const {
    if (!isArray()) return isNull() ? std::vector<std::string>() : std::vector{text()};
    std::vector<std::string> all;
    for (const Json& item : items()) all.push_back(item.text());
    return all;
}

const Json& Json::operator[](std::string_view name) const {
    static const Json absent;
    const auto found = std::ranges::find(fields(), name, &Object::value_type::first);
    return found == fields().end() ? absent : found->second;
}

void Json::set(std::string_view name, Json value) {
    if (!isObject()) content_ = Object();
    auto& all = std::get<Object>(content_);
    const auto found = std::ranges::find(all, name, &Object::value_type::first);
    if (found == all.end()) {
        if (!value.isNull()) all.emplace_back(name, std::move(value));
    } else if (value.isNull()) {
        all.erase(found);
    } else {
        found->second = std::move(value);
    }
}

bool Json::operator==(const Json& other) const { return content_ == other.content_; }

}  // namespace weir
