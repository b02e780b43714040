#include "ui/document/settings.h"

#include <algorithm>

#include "core/operators/catalog.h"

namespace weir::ui {
namespace {

using Replace = std::function<Json(const SettingSpec&, const Json&)>;

Json mapSetting(Json value, const SettingSpec& spec, const Replace& replace) {
    switch (spec.type) {
        case SettingSpec::Type::Object: return mapSettings(std::move(value), spec.fields, replace);
        case SettingSpec::Type::List: {
            Json::Array items = value.items();
            for (Json& item : items) item = mapSettings(std::move(item), spec.fields, replace);
            return value.isArray() ? Json(std::move(items)) : value;
        }
        case SettingSpec::Type::Named: {
            Json::Object entries = value.fields();
            for (auto& entry : entries) entry.second = mapSetting(std::move(entry.second), spec.fields[0], replace);
            return value.isObject() ? Json(std::move(entries)) : value;
        }
        default: return replace(spec, value);
    }
}

}  // namespace

bool holdsWiring(const SettingSpec& spec) {
    return spec.type == SettingSpec::Type::List && std::ranges::contains(spec.fields, "from", &SettingSpec::name);
}

bool namesTopics(const SettingSpec& spec) {
    return spec.type == SettingSpec::Type::Topic || spec.type == SettingSpec::Type::Topics;
}

bool appliesTo(const SettingSpec& field, const Json& object) {
    return field.forTypes.empty() || std::ranges::contains(field.forTypes, object["type"].string());
}

bool isOwnSetting(const SettingSpec& spec) {
    return !std::ranges::all_of(operators(), [&](const Operator& each) {
        return std::ranges::contains(each.spec.settings, spec.name, &SettingSpec::name);
    });
}

Json starterValue(const SettingSpec& spec) {
    switch (spec.type) {
        case SettingSpec::Type::Choice: return spec.choices.front();
        case SettingSpec::Type::Duration: return spec.example.empty() ? Json() : Json(spec.example);
        case SettingSpec::Type::Object: return withStarters(Json::Object{}, spec.fields);
        case SettingSpec::Type::List: return holdsWiring(spec) ? Json() : Json::Array{starterItem(spec, {})};
        default: return {};
    }
}

Json withStarters(Json object, const std::vector<SettingSpec>& fields) {
    for (const SettingSpec& field : fields) {
        if (field.required && appliesTo(field, object) && !object.has(field.name)) {
            object.set(field.name, starterValue(field));
        }
    }
    return object;
}

Json starterItem(const SettingSpec& list, const Json::Array& items) {
    Json item = Json::Object{};
    for (const SettingSpec& field : list.fields) {
        if (field.type != SettingSpec::Type::Name || !field.required) continue;
        for (std::size_t number = items.size() + 1; !item.has(field.name); ++number) {
            const Json name = absl::StrCat(field.name, number);
            if (std::ranges::none_of(items, [&](const Json& other) { return other[field.name] == name; })) {
                item.set(field.name, name);
            }
        }
    }
    return withStarters(std::move(item), list.fields);
}

Json mapSettings(Json object, const std::vector<SettingSpec>& fields, const Replace& replace) {
    for (const SettingSpec& field : fields) {
        if (object.has(field.name)) object.set(field.name, mapSetting(object[field.name], field, replace));
    }
    return object;
}

std::set<std::string> topicsOf(const Pipeline& pipeline) {
    std::set<std::string> topics;
    for (const auto& entry : pipeline.topics.fields()) topics.insert(entry.first);
    for (const Node& node : pipeline.nodes) {
        const Operator* known = findOperator(node.op);
        if (known == nullptr) continue;
        mapSettings(node.settings, known->spec.settings, [&](const SettingSpec& spec, const Json& value) {
            if (namesTopics(spec)) topics.insert_range(value.texts());
            if (spec.type == SettingSpec::Type::ErrorPolicy) topics.insert(value["deadLetter"].string());
            return value;
        });
    }
    topics.erase("");
    return topics;
}

}  // namespace weir::ui
