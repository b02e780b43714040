#include <re2/re2.h>

#include "core/operators/source.h"

namespace weir {
namespace {

std::vector<std::string> matchingTopics(NodePlanner& node) {
    const RE2 pattern(node["pattern"].text(), RE2::Quiet);
    if (!pattern.ok())
        NodePlanner::refuse("pattern",
                            absl::StrCat("is not a regular expression: ", pattern.error(), ". Use RE2 syntax."));
    std::vector<std::string> topics;
    for (const std::string& topic : node.builder().knownTopics()) {
        if (RE2::FullMatch(topic, pattern)) topics.push_back(topic);
    }
    if (!topics.empty()) return topics;
    if (node.builder().knowsCluster())
        NodePlanner::refuse("pattern", "matches no topic. Create one first; a pattern is resolved at the start.");
    // Away from a cluster there may be nothing to match yet, and the pipeline can still be checked and described.
    return {node.id() + "-no-match"};
}

void planStream(NodePlanner& node) {
    if (node.has("topic")) node.forbid("pattern", "a stream reads either 'topic' or 'pattern'.");
    if (!node.has("pattern")) node.require("topic", "Name the topic to read.");
    const Edge edge =
        addExternalSource(node, node.id(), node.has("topic") ? node["topic"].texts() : matchingTopics(node), true);
    if (node.has("pattern")) node.builder().plan().nodes[edge.node].topicRule = node["pattern"].text();
    node.output(edge);
}

}  // namespace

Operator streamOperator() {
    return {{.op = "stream",
             .category = Category::Source,
             .summary = "Reads topics as a stream of independent records.",
             .details = "Every record is validated against its topic's formats. Give either `topic` or `pattern`.",
             .inputs = 0,
             .settings = {{.name = "topic",
                           .type = SettingType::Topics,
                           .help = "The topic to read, or a list of them.",
                           .example = "orders"},
                          {.name = "pattern",
                           .help = "A regular expression for whole topic names, resolved at the start.",
                           .example = "orders-.*"},
                          timestampSetting()}},
            planStream};
}

}  // namespace weir
