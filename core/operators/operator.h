#pragma once

#include <string>
#include <utility>

#include "core/operators/catalog.h"
#include "core/plan/node_planner.h"

// What an operator's file needs.
namespace weir {

using Category = OperatorSpec::Category;
using SettingType = SettingSpec::Type;

inline SettingSpec optionalExpression(std::string name, std::string help, std::string example) {
    return {.name = std::move(name),
            .type = SettingType::Expression,
            .help = std::move(help),
            .example = std::move(example)};
}

inline SettingSpec required(SettingSpec setting) {
    setting.required = true;
    return setting;
}

inline SettingSpec expression(std::string name, std::string help, std::string example) {
    return required(optionalExpression(std::move(name), std::move(help), std::move(example)));
}

inline SettingSpec duration(std::string name, std::string help, std::string example) {
    return {
        .name = std::move(name), .type = SettingType::Duration, .help = std::move(help), .example = std::move(example)};
}

inline SettingSpec formatSetting(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = SettingType::Format,
            .help = std::move(help),
            .choices = {Format::kTypeNames.begin(), Format::kTypeNames.end()}};
}

inline SettingSpec keyFormatSetting(std::string_view otherwise = "string") {
    return formatSetting("keyFormat", absl::StrCat("The format of the computed key; ", otherwise, " if not stated."));
}

inline SettingSpec valueFormatSetting(std::string_view otherwise = "json") {
    return formatSetting("valueFormat",
                         absl::StrCat("The format of the computed value; ", otherwise, " if not stated."));
}

/// `edge` after a node has given its records new keys.
inline Edge rekeyed(Edge edge, const Format& key) {
    edge.formats.key = key;
    edge.rekeyed = true;
    edge.windowClosesAfter.reset();
    return edge;
}

inline Edge withValueFormat(Edge edge, const Format& value) {
    edge.formats.value = value;
    return edge;
}

/// Adds the processor that gives each record the key that `key` computes.
Edge addKeySelector(NodePlanner& node, const std::string& name, const Edge& from, Formula key);

}  // namespace weir
