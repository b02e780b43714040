#pragma once

#include <string_view>
#include <vector>

#include "core/pipeline/operator_spec.h"

namespace weir {

class NodePlanner;

struct Operator {
    OperatorSpec spec;
    /// Adds the processors, stores and topics of one node, whose settings have been validated against `spec`.
    void (*plan)(NodePlanner& node) = nullptr;
};

/// In the order of the palette and the reference page.
const std::vector<Operator>& operators();
const Operator* findOperator(std::string_view op);
/// The settings that every node has. They end each operator's list.
const std::vector<SettingSpec>& commonSettings();

}  // namespace weir
