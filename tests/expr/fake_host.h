#pragma once

#include <absl/strings/str_join.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/expr/script.h"
#include "tests/expr/evaluate.h"

namespace weir::test {

/// Runs scripts over the stores `counts`, `recent` (a window store) and `rates` (read-only). Keys are strings.
class FakeHost : public ScriptHost {
public:
    static std::expected<Script, CompileError> compile(std::string_view source) {
        const std::array<ScriptStore, 3> stores{{{.name = "counts"},
                                                 {.name = "recent", .type = ScriptStore::Type::Window},
                                                 {.name = "rates", .readOnly = true}}};
        return Script::compile(source, kRecordNames, stores);
    }

    /// What was forwarded, then "failed: …" if the script failed; or "rejected at line:column: …".
    std::string run(std::string_view source) {
        const auto script = compile(source);
        if (!script) return describe(script.error());
        const std::array variables{Value::ofString("k"), parseJson(kOrder, arena).value()};
        if (const Status status = script->run(variables, *this, arena); !status)
            forwarded_.push_back("failed: " + status.error().message);
        return absl::StrJoin(std::exchange(forwarded_, {}), " ");
    }

    Value get(std::size_t store, Value key) override {
        const auto found = rows_[store].find(std::string(key.asText()));
        return found == rows_[store].end() ? Value() : parseJson(found->second, arena).value();
    }
    Value all(std::size_t store) override { return prefix(store, Value::ofString("")); }
    Value range(std::size_t store, Value from, Value to) override {
        return scan(store, [&](std::string_view key) { return key >= from.asText() && key <= to.asText(); });
    }
    Value prefix(std::size_t store, Value start) override {
        return scan(store, [&](std::string_view key) { return key.starts_with(start.asText()); });
    }
    void put(std::size_t store, Value key, Value value) override {
        rows_[store][std::string(key.asText())] = jsonOf(value);
        if (value.isNull()) rows_[store].erase(std::string(key.asText()));
    }
    Value fetch(std::size_t /*store*/, Value key, std::int64_t fromMs, std::int64_t toMs) override {
        std::vector<std::string> found;
        for (const auto& [time, value] : windows_[jsonOf(key)]) {
            if (time >= fromMs && time <= toMs)
                found.push_back(absl::StrCat(R"({"ts":)", time, R"(,"value":)", value, "}"));
        }
        return listOf(found);
    }
    void putAt(std::size_t /*store*/, Value key, Value value, std::int64_t timeMs) override {
        windows_[jsonOf(key)][timeMs] = jsonOf(value);
    }
    void forward(Value key, Value value, std::optional<std::int64_t> timeMs, std::optional<Value> headers) override {
        forwarded_.push_back(absl::StrCat(key.is(Kind::String) ? key.asText() : jsonOf(key), "=", jsonOf(value),
                                          timeMs ? absl::StrCat("@", *timeMs) : "", headers ? jsonOf(*headers) : ""));
        if (downstream) downstream();
    }

    Arena arena;
    std::function<void()> downstream;

private:
    Value listOf(const std::vector<std::string>& items) {
        return parseJson("[" + absl::StrJoin(items, ",") + "]", arena).value();
    }
    Value scan(std::size_t store, const std::function<bool(std::string_view)>& wanted) {
        std::vector<std::string> found;
        for (const auto& [key, value] : rows_[store]) {
            if (wanted(key)) found.push_back(absl::StrCat(R"({"key":")", key, R"(","value":)", value, "}"));
        }
        return listOf(found);
    }

    std::array<std::map<std::string, std::string>, 3> rows_;
    std::map<std::string, std::map<std::int64_t, std::string>> windows_;
    std::vector<std::string> forwarded_;
};

}  // namespace weir::test
