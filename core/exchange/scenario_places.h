#pragma once

#include "core/exchange/scenario.h"

// How a scenario's records and actions name topics and partitions.
namespace weir {

std::vector<std::string> sourceTopics(const Plan& plan);
/// An internal topic may go without the application id.
Result<TopicId> topicNamed(const Plan& plan, const std::string& name, bool internalToo);
/// Checks it against the line's topic, if that is set.
Status readPartition(const Plan& plan, const std::string& text, ScenarioLine& line);

}  // namespace weir
