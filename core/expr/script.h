#pragma once

#include <cstdint>
#include <optional>

#include "core/expr/expression.h"

namespace weir {

struct ScriptStore {
    enum class Type : std::uint8_t { KeyValue, Window };
    std::string name;
    Type type = Type::KeyValue;
    bool readOnly = false;
};

/// What a script acts on. `store` is a position in the list given to Script::compile. Results live in the run's arena.
/// Any call may throw, or run other scripts in the same arena; an exception passes through the script untouched.
/// What a call allocates in the arena may be freed when the turn of a loop around it ends, so a host keeps none of it.
class ScriptHost {
public:
    virtual ~ScriptHost() = default;
    /// Null if absent.
    virtual Value get(std::size_t store, Value key) = 0;
    /// These three give lists of `{key, value}`.
    virtual Value all(std::size_t store) = 0;
    virtual Value range(std::size_t store, Value from, Value to) = 0;
    virtual Value prefix(std::size_t store, Value start) = 0;
    /// `delete(k)` puts null.
    virtual void put(std::size_t store, Value key, Value value) = 0;
    /// A list of `{ts, value}`.
    virtual Value fetch(std::size_t store, Value key, std::int64_t fromMs, std::int64_t toMs) = 0;
    virtual void putAt(std::size_t store, Value key, Value value, std::int64_t timeMs) = 0;
    /// `headers`, if given, is a map or null.
    virtual void forward(Value key, Value value, std::optional<std::int64_t> timeMs, std::optional<Value> headers) = 0;
};

/// CEL plus statements, compiled once. Immutable, like Expression.
class Script {
public:
    static std::expected<Script, CompileError> compile(std::string_view source,
                                                       std::span<const std::string_view> variables,
                                                       std::span<const ScriptStore> stores);

    [[nodiscard]] bool reads(std::size_t slot) const;
    /// True if it calls `all`, `range` or `prefix` on the store, which then has to keep its keys in order.
    [[nodiscard]] bool scans(std::size_t store) const;

    /// An error names its cause, line and column. What the script did before it stands.
    [[nodiscard]] Status run(std::span<const Value> variables, ScriptHost& host, Arena& arena) const;

private:
    struct Program;
    explicit Script(std::shared_ptr<const Program> program) : program_(std::move(program)) {}
    std::shared_ptr<const Program> program_;
};

}  // namespace weir
