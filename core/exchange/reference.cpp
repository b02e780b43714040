#include "core/exchange/reference.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <array>

#include "core/operators/catalog.h"
#include "core/pipeline/test_spec.h"

namespace weir {
namespace {

using Type = SettingSpec::Type;
using Object = Json::Object;

std::string typeText(const SettingSpec& spec) {
    constexpr std::array kNames{"text",       "text or list", "name",     "topic",  "topic or list",  "node id",
                                "expression", "script",       "duration", "number", "true or false",  "",
                                "format",     "error policy", "object",   "list",   "object, by name"};
    std::vector<std::string> parts;
    if (spec.type != Type::Format) {
        for (const std::string& choice : spec.choices) parts.push_back("`" + choice + "`");
    }
    if (spec.type != Type::Choice) parts.emplace_back(kNames[std::to_underlying(spec.type)]);
    return absl::StrJoin(parts, ", ");
}

void appendRows(std::string& out, std::span<const SettingSpec> specs, const std::string& path) {
    for (const SettingSpec& spec : specs) {
        const std::string onlyFor = spec.forTypes.empty() ? "" : " For " + absl::StrJoin(spec.forTypes, ", ") + ".";
        absl::StrAppend(&out, "| `", path, spec.name, "`", spec.required ? "" : "?", " | ", typeText(spec), " | ",
                        spec.help, onlyFor, " | ",
                        spec.example.empty() ? "" : "`" + absl::StrReplaceAll(spec.example, {{"|", "\\|"}}) + "`",
                        " |\n");
        const bool named = spec.type == Type::Named;
        appendRows(out, named ? spec.fields[0].fields : spec.fields,
                   absl::StrCat(path, spec.name,
                                named                     ? ".NAME."
                                : spec.type == Type::List ? "[]."
                                                          : "."));
    }
}

void appendTable(std::string& out, std::span<const SettingSpec> specs) {
    if (specs.empty()) return;
    out += "\n| Setting | Takes | Meaning | Example |\n| --- | --- | --- | --- |\n";
    appendRows(out, specs, "");
}

Json typed(const std::vector<std::string>& types) {
    return Object{{"type", types.size() == 1 ? Json(types[0]) : Json::Array(types.begin(), types.end())}};
}
Json oneOf(const std::vector<std::string>& choices) {
    return Object{{"enum", Json::Array(choices.begin(), choices.end())}};
}
Json listOf(Json item) { return Object{{"type", "array"}, {"items", std::move(item)}}; }
Json namedOf(Json item) { return Object{{"type", "object"}, {"additionalProperties", std::move(item)}}; }
Json either(Json first, Json second) { return Object{{"anyOf", Json::Array{std::move(first), std::move(second)}}}; }

Json objectSchema(const std::vector<SettingSpec>& specs, Object properties = {});

Json valueSchema(const SettingSpec& spec) {
    switch (spec.type) {
        case Type::Texts:
        case Type::Topics:
        case Type::Script: return either(typed({"string"}), listOf(typed({"string"})));
        case Type::Text:
        case Type::Expression: return typed({"string", "number", "boolean"});
        case Type::Duration: return typed({"string", "integer"});
        case Type::Count: return Object{{"type", "integer"}, {"minimum", 1}};
        case Type::Flag: return typed({"boolean"});
        case Type::Choice: return oneOf(spec.choices);
        case Type::Format: return either(oneOf(spec.choices), typed({"object"}));
        case Type::ErrorPolicy:
            return either(oneOf({"stop", "skip"}),
                          objectSchema({{.name = "deadLetter", .type = Type::Topic, .required = true}}));
        case Type::Object: return objectSchema(spec.fields);
        case Type::List: return listOf(objectSchema(spec.fields));
        case Type::Named: return namedOf(valueSchema(spec.fields[0]));
        default: return typed({"string"});
    }
}

Json objectSchema(const std::vector<SettingSpec>& specs, Object properties) {
    Json::Array required;
    for (const SettingSpec& spec : specs) {
        Json& schema = properties.emplace_back(spec.name, valueSchema(spec)).second;
        if (!spec.help.empty()) schema.set("description", spec.help);
        if (spec.required && spec.forTypes.empty()) required.emplace_back(spec.name);
    }
    return Object{{"type", "object"},
                  {"properties", std::move(properties)},
                  {"required", std::move(required)},
                  {"additionalProperties", false}};
}

}  // namespace

std::string operatorReference() {
    std::string out =
        "# Operators\n\n`weir operators` prints this page. A setting marked ? is optional. [Expressions and scripts](expressions.md) says what each "
        "expression sees, and [the pipeline file](pipeline-file.md) explains formats, durations and error policies.\n\nEvery node also takes:\n";
    appendTable(out, commonSettings());
    std::string_view category;
    for (const auto& [spec, plan] : operators()) {
        if (std::exchange(category, categoryName(spec.category)) != categoryName(spec.category))
            absl::StrAppend(&out, "\n## ", category, "\n");
        absl::StrAppend(&out, "\n### `", spec.op, "`\n\n", spec.summary, " ", spec.details, "\n");
        appendTable(out, std::span(spec.settings).first(spec.settings.size() - commonSettings().size()));
    }
    return out;
}

std::string pipelineSchema() {
    std::vector<std::string> ops, cases;
    for (const auto& [spec, plan] : operators()) {
        Object fixed{{"id", typed({"string"})}, {"op", Object{{"description", spec.summary}}}};
        if (spec.inputs != 0) fixed.emplace_back("from", valueSchema({.type = Type::Texts}));
        ops.push_back(spec.op);
        cases.push_back(Json(Object{{"if", Object{{"properties", Object{{"op", Object{{"const", spec.op}}}}}}},
                                    {"then", objectSchema(spec.settings, std::move(fixed))}})
                            .dump());
    }
    const Json properties = Object{{"weir", Object{{"const", kPipelineFormatVersion}}},
                                   {"name", typed({"string"})},
                                   {"config", typed({"object"})},
                                   {"topics", namedOf(objectSchema(topicSettingSpecs()))},
                                   {"nodes", listOf(Object{{"$ref", "#/$defs/node"}})},
                                   {"tests", listOf(objectSchema(testSettingSpecs()))},
                                   {"layout", namedOf(listOf(typed({"number"})))}};
    return absl::StrCat(
        R"({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Weir pipeline", "type": "object", "required": ["weir", "nodes"],)",
        "\n \"properties\": ", properties.dump(), ",\n",
        R"( "$defs": {"node": {"type": "object", "required": ["id", "op"], "properties": {"op": )", oneOf(ops).dump(),
        "}, \"allOf\": [\n  ", absl::StrJoin(cases, ",\n  "), "\n ]}}}\n");
}

}  // namespace weir
