#include "core/pipeline/operator_spec.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <array>

#include "core/base/text.h"
#include "core/pipeline/settings.h"
#include "core/value/partitioner.h"

namespace weir {
namespace {

using Type = SettingSpec::Type;

Status checkValue(const Json& value, const SettingSpec& spec);

Status checkObject(const Json& value, const std::vector<SettingSpec>& fields) {
    if (!value.isObject()) return fail("must be an object, in { }.");
    const auto problems = validateSettings(value, fields);
    if (problems.empty()) return {};
    return fail(problems[0].setting, ": ", problems[0].message);
}

Status checkTexts(const Json& value, Status (*checkOne)(std::string_view)) {
    if (!value.isString() && !(value.isArray() && std::ranges::all_of(value.items(), &Json::isString))) {
        return fail("must be text or a list of texts, in quotes.");
    }
    for (const std::string& text : value.texts()) WEIR_TRY(checkOne(text));
    return {};
}

Status checkErrorPolicy(const Json& value) {
    if (value.string() == "stop" || value.string() == "skip") return {};
    if (value.fields().size() == 1 && value["deadLetter"].isString())
        return checkTopicName(value["deadLetter"].string());
    return fail(R"(must be "stop", "skip" or {"deadLetter": "TOPIC"}.)");
}

Status checkEach(const Json& value, const SettingSpec& spec) {
    if (spec.type == Type::List && !value.isArray()) return fail("must be a list, in [ ].");
    if (spec.type == Type::Named && !value.isObject()) return fail("must be an object, in { }.");
    for (std::size_t i = 0; i < value.items().size(); ++i) {
        if (const Status item = checkObject(value.items()[i], spec.fields); !item)
            return fail("item ", i + 1, ": ", item.error().message);
    }
    for (const auto& [name, item] : value.fields()) {
        if (const Status named = checkValue(item, spec.fields[0]); !named)
            return fail(abbreviate(name), ": ", named.error().message);
    }
    return {};
}

Status checkValue(const Json& value, const SettingSpec& spec) {
    const auto require = [](bool holds, std::string_view otherwise) -> Status {
        return holds ? Status() : fail(otherwise);
    };
    const auto discard = [](const auto& /*read*/) {};
    const bool chosen = std::ranges::contains(spec.choices, value.string());
    switch (spec.type) {
        case Type::Text:
        case Type::Node: return require(!value.isArray() && !value.isObject(), "must be text, in quotes.");
        case Type::Texts:
        case Type::Script: return checkTexts(value, [](std::string_view) { return Status(); });
        case Type::Name: return checkName(value.text());
        case Type::Topic: return checkTopicName(value.text());
        case Type::Topics:
            WEIR_TRY(require(!value.texts().empty(), "is an empty list. Name a topic."));
            return checkTexts(value, checkTopicName);
        case Type::Expression:
            return require(!absl::StripAsciiWhitespace(value.text()).empty(), "is empty. Write an expression.");
        case Type::Duration: return chosen ? Status() : toDuration(value).transform(discard);
        case Type::Count: return require(value.integer() >= 1, "must be a whole number from 1, without quotes.");
        case Type::Flag: return require(value.isBool(), "must be true or false, without quotes.");
        case Type::Choice:
            if (chosen) return {};
            return fail("'", abbreviate(value.text()), "' is not one of ", absl::StrJoin(spec.choices, ", "), ".",
                        suggestion(value.text(), spec.choices));
        case Type::Format: return toFormat(value).transform(discard);
        case Type::ErrorPolicy: return checkErrorPolicy(value);
        case Type::Object: return checkObject(value, spec.fields);
        case Type::List:
        case Type::Named: return checkEach(value, spec);
    }
    return {};
}

}  // namespace

std::string_view categoryName(OperatorSpec::Category category) {
    constexpr std::array kNames{"Sources",    "Transforms", "Routing", "Tables",
                                "Aggregates", "Joins",      "Scripts", "Sinks"};
    return kNames[std::to_underlying(category)];
}

std::vector<SettingProblem> validateSettings(const Json& settings, const std::vector<SettingSpec>& specs) {
    std::vector<SettingProblem> problems;
    std::vector<std::string> known;
    for (const SettingSpec& spec : specs) {
        if (!spec.forTypes.empty() && !std::ranges::contains(spec.forTypes, settings["type"].text())) continue;
        known.push_back(spec.name);
        if (settings.has(spec.name)) {
            if (Status status = checkValue(settings[spec.name], spec); !status)
                problems.push_back({spec.name, status.error().message});
        } else if (spec.required) {
            problems.push_back({spec.name, absl::StrCat("is missing. ", spec.help,
                                                        spec.example.empty() ? "" : " For example: ", spec.example)});
        }
    }
    // A misspelt name comes first, as it explains why another is missing; a wrong `type` explains both.
    auto place = problems.begin() + (!problems.empty() && problems[0].setting == "type" ? 1 : 0);
    for (const auto& [name, value] : settings.fields()) {
        if (value.isNull() || std::ranges::contains(known, name)) continue;
        const std::string near = suggestion(name, known);
        problems.insert(
            place, {abbreviate(name),
                    "is not a setting here." + (near.empty() ? " Use " + absl::StrJoin(known, ", ") + "." : near)});
        break;
    }
    return problems;
}

const std::vector<SettingSpec>& topicSettingSpecs() {
    static const std::vector<std::string> formats(Format::kTypeNames.begin(), Format::kTypeNames.end());
    static const std::vector<SettingSpec> specs{
        {.name = "partitions",
         .type = Type::Count,
         .help = "How many partitions it has; 1 if not stated.",
         .example = "4"},
        {.name = "key",
         .type = Type::Format,
         .help = "The format of its keys; a source reads string if not stated.",
         .choices = formats},
        {.name = "value",
         .type = Type::Format,
         .help = "The format of its values; a source reads json if not stated.",
         .choices = formats},
        {.name = "partitioner",
         .type = Type::Choice,
         .help = "How its writers choose a key's partition; murmur2 if not stated.",
         .choices = {kPartitionerNames.begin(), kPartitionerNames.end()}},
        {.name = "config",
         .type = Type::Named,
         .help = "Kafka topic settings, used when Weir creates the topic.",
         .fields = {{.name = "value", .type = Type::Text}}},
        {.name = "note", .type = Type::Text, .help = "Free text."}};
    return specs;
}

}  // namespace weir
