#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/pipeline/json.h"

namespace weir {

/// One setting, as validation, the property form, the JSON Schema and the reference page all see it.
struct SettingSpec {
    enum class Type : std::uint8_t {
        Text,
        Texts,  ///< One text or a list of them.
        Name,   ///< Letters, digits, `-` and `_`.
        Topic,
        Topics,  ///< One topic or a list of them.
        Node,    ///< The id of another node.
        Expression,
        Script,    ///< One text or a list of lines.
        Duration,  ///< Milliseconds, text such as `30s`, or one of `choices`.
        Count,     ///< A whole number from 1.
        Flag,
        Choice,
        Format,       ///< One of `choices`; for a topic's key also a windowed format, which is an object.
        ErrorPolicy,  ///< `stop`, `skip` or `{"deadLetter": TOPIC}`.
        Object,       ///< With `fields`.
        List,         ///< Of objects with `fields`.
        Named,        ///< An object whose field names are the user's; `fields[0]` describes each value.
    };

    std::string name;
    Type type = Type::Text;
    std::string help;
    bool required = false;
    std::string example;  ///< A typical value, as it would be typed into a form.
    std::vector<std::string> choices;
    std::vector<SettingSpec> fields;
    /// Inside an object with a `type`: the types that have this field. Empty means all.
    std::vector<std::string> forTypes;
};

/// An operator's one description of itself.
struct OperatorSpec {
    enum class Category : std::uint8_t { Source, Transform, Route, Table, Aggregate, Join, Script, Sink };
    static constexpr int kAnyNumber = -1;

    std::string op;
    Category category = Category::Transform;
    std::string summary;  ///< One sentence.
    std::string details;  ///< Nulls, timestamps, state and repartitioning, in Markdown.
    int inputs = 1;       ///< How many nodes feed it, or kAnyNumber.
    bool hasOutput = true;
    std::vector<SettingSpec> settings;  ///< Its own, then those that every node has.
};

std::string_view categoryName(OperatorSpec::Category category);

struct SettingProblem {
    std::string setting;  ///< The top-level setting at fault.
    std::string message;
};

/// Checks names, presence and types. Expressions are left to the planner, which knows what each one sees.
std::vector<SettingProblem> validateSettings(const Json& settings, const std::vector<SettingSpec>& specs);

/// The fields of an entry in a pipeline's `topics`.
const std::vector<SettingSpec>& topicSettingSpecs();

}  // namespace weir
