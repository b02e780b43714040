#include "ui/document/edits.h"

#include <algorithm>
#include <ranges>

#include "core/operators/catalog.h"
#include "ui/document/settings.h"

namespace weir::ui {
namespace {

using Renaming = std::map<std::string, std::string>;

Node* findNode(Pipeline& pipeline, const std::string& id) {
    const auto found = std::ranges::find(pipeline.nodes, id, &Node::id);
    return found == pipeline.nodes.end() ? nullptr : &*found;
}

/// An input that has settings of its own keeps its place when its wire goes; others close ranks.
void storeInputs(Node& node, std::vector<std::string> inputs) {
    const OperatorSpec* spec = specOf(node);
    if (spec == nullptr || !std::ranges::any_of(spec->settings, holdsWiring)) {
        if (spec != nullptr && spec->inputs == OperatorSpec::kAnyNumber) std::erase(inputs, "");
        if (std::ranges::all_of(inputs, &std::string::empty)) inputs.clear();
    } else {
        while (inputs.size() > inputsOf(node).size() && inputs.back().empty()) inputs.pop_back();
    }
    if (inputs != inputsOf(node)) setInputs(node, std::move(inputs));
}

void rewire(Pipeline& pipeline, const std::function<std::string(const std::string&)>& newSource) {
    for (Node& node : pipeline.nodes) {
        const std::vector<std::string> before = inputsOf(node);
        std::vector<std::string> after = before;
        for (std::string& input : after) input = input.empty() ? input : newSource(input);
        if (after != before) storeInputs(node, std::move(after));
    }
}

/// Changes all that refers to the nodes, but not their own ids.
void renameReferences(Pipeline& pipeline, const Renaming& names) {
    rewire(pipeline, [&](const std::string& output) {
        const auto name = names.find(std::string(nodeOfOutput(output)));
        return name == names.end() ? output : name->second + output.substr(name->first.size());
    });
    for (Node& node : pipeline.nodes) {
        const OperatorSpec* spec = specOf(node);
        if (spec == nullptr) continue;
        node.settings = mapSettings(node.settings, spec->settings, [&](const SettingSpec& setting, const Json& value) {
            const auto name = names.find(value.string());
            return setting.type == SettingSpec::Type::Node && name != names.end() ? Json(name->second) : value;
        });
    }
}

std::string freeId(const std::string& wanted, const std::function<bool(const std::string&)>& taken) {
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    std::string id = wanted;
    for (int number = 2; taken(id); ++number) id = absl::StrCat(stem, number);
    return id;
}

bool feeds(const Pipeline& pipeline, const std::string& upstream, const std::string& id) {
    std::map<std::string, const Node*> unseen;
    for (const Node& node : pipeline.nodes) unseen.emplace(node.id, &node);
    for (std::vector<std::string> open{id}; !open.empty();) {
        const auto next = unseen.extract(open.back());
        open.pop_back();
        if (!next) continue;
        if (next.key() == upstream) return true;
        for (const std::string& input : inputsOf(*next.mapped())) open.emplace_back(nodeOfOutput(input));
    }
    return false;
}

}  // namespace

const OperatorSpec* specOf(const Node& node) {
    const Operator* found = findOperator(node.op);
    return found == nullptr ? nullptr : &found->spec;
}

std::vector<std::string> inputPorts(const Node& node) {
    std::vector<std::string> ports = inputsOf(node);
    const OperatorSpec* spec = specOf(node);
    if (spec == nullptr) return ports;
    if (spec->inputs != OperatorSpec::kAnyNumber) {
        ports.resize(std::max<std::size_t>(ports.size(), spec->inputs));
    } else if (!std::ranges::contains(ports, "")) {
        ports.emplace_back();
    }
    return ports;
}

std::vector<std::string> outputPorts(const Node& node) {
    const OperatorSpec* spec = specOf(node);
    return spec == nullptr || spec->hasOutput ? outputsOf(node) : std::vector<std::string>();
}

std::string wireInto(const Pipeline& pipeline, const InputPort& port) {
    const Node* node = pipeline.find(port.node);
    const std::vector<std::string> inputs = node == nullptr ? std::vector<std::string>() : inputsOf(*node);
    return port.index < inputs.size() ? inputs[port.index] : "";
}

Node newNode(const OperatorSpec& spec) {
    return {.op = spec.op, .settings = withStarters(Json::Object{}, spec.settings)};
}

std::string addNode(Pipeline& pipeline, Node node, Point position) {
    node.id = freeId(node.op, [&](const std::string& id) { return pipeline.find(id) != nullptr; });
    pipeline.layout[node.id] = position;
    return pipeline.nodes.emplace_back(std::move(node)).id;
}

void removeNodes(Pipeline& pipeline, const Selection& ids, bool rejoin) {
    Renaming parents;
    for (const Node& node : pipeline.nodes) {
        if (rejoin && ids.contains(node.id) && !inputsOf(node).empty()) parents[node.id] = inputsOf(node).front();
    }
    std::erase_if(pipeline.nodes, [&](const Node& node) { return ids.contains(node.id); });
    for (const std::string& id : ids) pipeline.layout.erase(id);
    rewire(pipeline, [&](std::string output) {
        for (std::size_t hops = 0; hops <= ids.size(); ++hops) {  // Bounded, because a file may hold a cycle.
            const std::string id(nodeOfOutput(output));
            if (!ids.contains(id)) return output;
            output = parents[id];
        }
        return std::string();
    });
}

Status checkWire(const Pipeline& pipeline, const std::string& output, const std::string& id) {
    if (!feeds(pipeline, id, std::string(nodeOfOutput(output)))) return {};
    return fail("That wire would make a cycle. Write to a topic and read it again instead.");
}

void setWire(Pipeline& pipeline, const InputPort& port, const std::string& output) {
    Node* node = findNode(pipeline, port.node);
    if (node == nullptr) return;
    std::vector<std::string> inputs = inputPorts(*node);
    if (port.index >= inputs.size()) return;
    inputs[port.index] = output;
    storeInputs(*node, std::move(inputs));
}

Status checkNewId(const Pipeline& pipeline, const std::string& id) {
    if (pipeline.find(id) != nullptr) return fail("Another node is called '", id, "'.");
    const auto problems = validateSettings(Json::Object{{"id", id}}, {{.name = "id", .type = SettingSpec::Type::Name}});
    if (!problems.empty()) return fail(problems.front().message);
    return {};
}

void renameNode(Pipeline& pipeline, const std::string& id, const std::string& newId) {
    Node* node = findNode(pipeline, id);
    if (node == nullptr) return;
    node->id = newId;
    if (const auto position = pipeline.layout.find(id); position != pipeline.layout.end()) {
        pipeline.layout[newId] = position->second;
    }
    if (pipeline.find(id) != nullptr) return;  // The file had the id twice, and the other node keeps the wires.
    pipeline.layout.erase(id);
    renameReferences(pipeline, {{id, newId}});
}

void setSettings(Pipeline& pipeline, const std::string& id, Json settings) {
    Node* node = findNode(pipeline, id);
    if (node == nullptr) return;
    const std::vector<std::string> before = outputsOf(*node);
    node->settings = std::move(settings);
    const std::vector<std::string> after = outputsOf(*node);
    if (before == after) return;
    rewire(pipeline, [&](const std::string& output) {
        const auto old = std::ranges::find(before, output);
        if (old == before.end() || std::ranges::contains(after, output)) return output;
        return before.size() == after.size() ? after[old - before.begin()] : "";
    });
}

Pipeline extractNodes(const Document& document, const Selection& ids) {
    Pipeline part{.name = document.pipeline().name};
    for (const Node& node : document.pipeline().nodes) {
        if (!ids.contains(node.id)) continue;
        part.nodes.push_back(node);
        part.layout[node.id] = document.positionOf(node.id).value_or(Point());
    }
    rewire(part,
           [&](const std::string& output) { return ids.contains(std::string(nodeOfOutput(output))) ? output : ""; });
    return part;
}

void insertNodes(Pipeline& pipeline, Pipeline part, Point offset) {
    Selection taken;
    for (const Node& node : pipeline.nodes) taken.insert(node.id);
    Renaming names;
    for (Node& node : part.nodes) {
        const std::string id = freeId(node.id, [&](const std::string& each) { return !taken.insert(each).second; });
        if (const auto position = part.layout.find(node.id); position != part.layout.end()) {
            pipeline.layout[id] = {position->second.x + offset.x, position->second.y + offset.y};
        }
        names.emplace(std::exchange(node.id, id), id);
    }
    renameReferences(part, names);
    pipeline.nodes.append_range(part.nodes);
}

}  // namespace weir::ui
