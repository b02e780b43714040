#pragma once

#include <functional>
#include <set>

#include "core/pipeline/operator_spec.h"
#include "core/pipeline/pipeline.h"

// What the desktop works out from SettingSpec, so that it needs no knowledge of single operators.

namespace weir::ui {

/// A list whose items each have a `from`, which the canvas sets.
bool holdsWiring(const SettingSpec& spec);
bool namesTopics(const SettingSpec& spec);
/// False for a field that objects of this `type` do not have.
bool appliesTo(const SettingSpec& field, const Json& object);
/// False for the settings, such as `note`, that every operator has.
bool isOwnSetting(const SettingSpec& spec);

/// What a setting starts as. Null where only the user can know, as for an expression or a topic.
Json starterValue(const SettingSpec& spec);
/// `object` with a starter for each required field that it lacks.
Json withStarters(Json object, const std::vector<SettingSpec>& fields);
/// A new item for a list, with names that its other `items` do not have.
Json starterItem(const SettingSpec& list, const Json::Array& items);

/// Replaces each plain value that `fields` describe, at any depth. All else stays.
Json mapSettings(Json object, const std::vector<SettingSpec>& fields,
                 const std::function<Json(const SettingSpec&, const Json&)>& replace);

/// The topics that a pipeline lists, or that its nodes name.
std::set<std::string> topicsOf(const Pipeline& pipeline);

}  // namespace weir::ui
