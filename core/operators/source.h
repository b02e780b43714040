#pragma once

#include "core/operators/operator.h"

// Reading users' topics, for stream, table and globalTable.
namespace weir {

SettingSpec timestampSetting();

/// Adds a source node that validates each record. Streams of the very same topics share one, if `shareable`.
Edge addExternalSource(NodePlanner& node, const std::string& name, const std::vector<std::string>& topics,
                       bool shareable);

}  // namespace weir
