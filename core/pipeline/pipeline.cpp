#include "core/pipeline/pipeline.h"

#include <algorithm>

namespace weir {

const Node* Pipeline::find(std::string_view id) const {
    const auto found = std::ranges::find(nodes, id, &Node::id);
    return found == nodes.end() ? nullptr : &*found;
}

std::vector<std::string> inputsOf(const Node& node) {
    if (node.op != "cogroup") return node.from;
    std::vector<std::string> inputs;
    for (const Json& input : node.settings["inputs"].items()) inputs.push_back(input["from"].text());
    return inputs;
}

void setInputs(Node& node, std::vector<std::string> inputs) {
    if (node.op != "cogroup") {
        node.from = std::move(inputs);
        return;
    }
    // An input's other settings stay with its `from` where that survives, and otherwise with its position.
    Json::Array old = node.settings["inputs"].items(), entries(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const auto same = std::ranges::find_if(
            old, [&](const Json& entry) { return entry.isObject() && entry["from"].text() == inputs[i]; });
        if (same != old.end()) entries[i] = std::exchange(*same, Json());
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (entries[i].isNull() && i < old.size()) entries[i] = old[i];
        entries[i].set("from", inputs[i]);
    }
    node.settings.set("inputs", std::move(entries));
}

std::vector<std::string> outputsOf(const Node& node) {
    if (node.op != "split") return {node.id};
    std::vector<std::string> outputs;
    for (const Json& branch : node.settings["branches"].items())
        outputs.push_back(absl::StrCat(node.id, ".", branch["name"].text()));
    return outputs;
}

std::string_view nodeOfOutput(std::string_view output) { return output.substr(0, output.find('.')); }

}  // namespace weir
