#pragma once

#include "core/pipeline/operator_spec.h"
#include "ui/document/document.h"

// The changes that the canvas and the forms make, for use in Document::edit(). An unknown id changes nothing.

namespace weir::ui {

/// An input of a node, and so also the one wire that can end there.
struct InputPort {
    std::string node;
    std::size_t index = 0;
    auto operator<=>(const InputPort&) const = default;
};

/// Null for an operator that the catalog lacks.
const OperatorSpec* specOf(const Node& node);
/// What feeds each input of the node; empty where no wire ends. An operator that takes any number has one to spare.
std::vector<std::string> inputPorts(const Node& node);
std::vector<std::string> outputPorts(const Node& node);
/// What feeds the port, or nothing.
std::string wireInto(const Pipeline& pipeline, const InputPort& port);

/// A node with the starter settings of its operator and no id.
Node newNode(const OperatorSpec& spec);
/// Gives the node an id of its own, and returns it.
std::string addNode(Pipeline& pipeline, Node node, Point position);
/// With `rejoin`, what a removed node fed is fed by that node's first input.
void removeNodes(Pipeline& pipeline, const Selection& ids, bool rejoin);

/// Why `output` cannot feed the node `id`, if it cannot.
Status checkWire(const Pipeline& pipeline, const std::string& output, const std::string& id);
/// An empty `output` removes the wire.
void setWire(Pipeline& pipeline, const InputPort& port, const std::string& output);

Status checkNewId(const Pipeline& pipeline, const std::string& id);
/// Wires, the position and settings that name the node follow.
void renameNode(Pipeline& pipeline, const std::string& id, const std::string& newId);
/// Wires follow an output that is renamed, and go with one that is removed.
void setSettings(Pipeline& pipeline, const std::string& id, Json settings);

/// The nodes with their positions and the wires between them.
Pipeline extractNodes(const Document& document, const Selection& ids);
/// Adds what extractNodes() gave, under ids that are free, moved by `offset`.
void insertNodes(Pipeline& pipeline, Pipeline part, Point offset);

}  // namespace weir::ui
