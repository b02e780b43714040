#include "core/exchange/diagram.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <set>

#include "core/base/text.h"
#include "core/exchange/graphviz.h"

namespace weir {
namespace {

constexpr std::size_t kMaxLabelBytes = 300;

/// A plan as boxes and lines. Ids are made here, so users' text only ever reaches a label.
struct Diagram {
    enum class Shape : std::uint8_t { Processor, Topic, InternalTopic, Store };
    struct Box {
        std::string id;
        Shape shape = Shape::Processor;
        std::string label;
    };
    struct Group {
        std::string label;
        std::vector<Box> boxes;
    };
    struct Line {
        std::string from;
        std::string to;
        bool toStore = false;
    };

    std::vector<Group> groups;
    std::vector<Box> topics;
    std::vector<Line> lines;
};

class DiagramBuilder {
public:
    explicit DiagramBuilder(const Plan& plan) : plan_(plan) {}

    Diagram build() && {
        for (const SubTopology& subTopology : plan_.subTopologies) {
            const char* suffix = subTopology.global ? " (global)" : "";
            diagram_.groups.push_back({.label = absl::StrCat("Sub-topology ", diagram_.groups.size(), suffix)});
            for (const NodeId node : subTopology.nodes) addNode(node);
        }
        return std::move(diagram_);
    }

private:
    void addNode(NodeId index) {
        const PlanNode& node = plan_.nodes[index];
        const std::string id = absl::StrCat("n", index);
        diagram_.groups.back().boxes.push_back({id, Diagram::Shape::Processor, node.name});
        for (const NodeId child : node.children) diagram_.lines.push_back({id, absl::StrCat("n", child)});
        for (const StoreId store : node.stores) diagram_.lines.push_back({id, storeBox(store), true});
        for (const std::string& topic : topicBoxesOf(node, id)) {
            const bool reads = node.kind == PlanNode::Kind::Source;
            diagram_.lines.push_back({reads ? topic : id, reads ? id : topic});
        }
        for (const TopicId letters : std::set{node.deadLetters, node.lateLetters}) {
            if (letters != kNoTopic) diagram_.lines.push_back({id, topicBox(letters)});
        }
    }

    std::vector<std::string> topicBoxesOf(const PlanNode& node, const std::string& id) {
        std::vector<std::string> boxes;
        if (!node.topicRule.empty()) {
            diagram_.topics.push_back({id + "rule", Diagram::Shape::Topic, node.topicRule});
            boxes.push_back(id + "rule");
        }
        for (const TopicId topic : node.topics) boxes.push_back(topicBox(topic));
        return boxes;
    }

    std::string storeBox(StoreId store) {
        std::string id = absl::StrCat("s", store);
        if (drawn_.insert(id).second) {
            diagram_.groups.back().boxes.push_back({id, Diagram::Shape::Store, plan_.stores[store].spec.name});
        }
        return id;
    }

    std::string topicBox(TopicId index) {
        std::string id = absl::StrCat("t", index);
        if (drawn_.insert(id).second) {
            const TopicPlan& topic = plan_.topics[index];
            const bool external = topic.role == TopicPlan::Role::External;
            diagram_.topics.push_back(
                {id, external ? Diagram::Shape::Topic : Diagram::Shape::InternalTopic, topic.shortName});
        }
        return id;
    }

    const Plan& plan_;
    Diagram diagram_;
    std::set<std::string> drawn_;
};

/// Graphviz reads backslash sequences and HTML entities even in a quoted label.
std::string dotLabel(std::string_view text) {
    std::string label = "\"";
    for (const char letter : abbreviate(text, kMaxLabelBytes)) {
        if (letter == '"' || letter == '\\') label += '\\';
        label += absl::ascii_iscntrl(letter) ? ' ' : letter;
        if (letter == '&') label += "amp;";
    }
    return label + '"';
}

/// Mermaid reads HTML and Markdown in a label, so punctuation goes as numbered entities.
std::string mermaidLabel(std::string_view text) {
    std::string label = "\"";
    for (const char letter : abbreviate(text, kMaxLabelBytes)) {
        if (absl::ascii_ispunct(letter) && letter != '-') {
            absl::StrAppend(&label, "#", static_cast<int>(letter), ";");
        } else {
            label += absl::ascii_iscntrl(letter) ? ' ' : letter;
        }
    }
    return label + '"';
}

std::string dotBox(const Diagram::Box& box) {
    constexpr std::array kStyles{
        R"(style="rounded,filled", fillcolor="#ffffff")",
        R"(shape=cds, fillcolor="#d9f2e6", height=0.55, margin="0.2,0.1")",
        R"(shape=cds, style="filled,dashed", fillcolor="#eef0f4", height=0.55, margin="0.2,0.1")",
        R"(shape=cylinder, fillcolor="#fdecc8")",
    };
    return absl::StrCat(box.id, " [label=", dotLabel(box.label), ", ", kStyles[std::to_underlying(box.shape)], "];\n");
}

std::string mermaidBox(const Diagram::Box& box) {
    constexpr std::array kOpen{"(", "[/", "[/", "[("};
    constexpr std::array kClose{")", "/]", "/]", ")]"};
    const auto shape = std::to_underlying(box.shape);
    return absl::StrCat(box.id, kOpen[shape], mermaidLabel(box.label), kClose[shape], "\n");
}

}  // namespace

std::string toDot(const Plan& plan) {
    const Diagram diagram = DiagramBuilder(plan).build();
    std::string dot = R"(digraph topology {
  graph [rankdir=LR, pad=0.2, fontname="Helvetica", fontsize=10, fontcolor="#5b6475"];
  node [shape=box, style=filled, color="#8a93a5", fontname="Helvetica", fontsize=11];
  edge [color="#5b6475", arrowsize=0.7];
)";
    for (std::size_t index = 0; index < diagram.groups.size(); ++index) {
        absl::StrAppend(&dot, "  subgraph cluster_", index,
                        " {\n    graph [label=", dotLabel(diagram.groups[index].label),
                        R"(, labeljust=l, style="rounded,filled", color="#d5dae3", fillcolor="#f6f7fa"];)", "\n");
        for (const auto& box : diagram.groups[index].boxes) absl::StrAppend(&dot, "    ", dotBox(box));
        dot += "  }\n";
    }
    for (const auto& box : diagram.topics) absl::StrAppend(&dot, "  ", dotBox(box));
    for (const auto& line : diagram.lines) {
        absl::StrAppend(&dot, "  ", line.from, " -> ", line.to, line.toStore ? " [style=dashed, dir=none]" : "", ";\n");
    }
    return dot + "}\n";
}

std::string toMermaid(const Plan& plan) {
    const Diagram diagram = DiagramBuilder(plan).build();
    std::string text = "flowchart LR\n";
    for (std::size_t index = 0; index < diagram.groups.size(); ++index) {
        absl::StrAppend(&text, "  subgraph g", index, "[", mermaidLabel(diagram.groups[index].label), "]\n");
        for (const auto& box : diagram.groups[index].boxes) absl::StrAppend(&text, "    ", mermaidBox(box));
        text += "  end\n";
    }
    for (const auto& box : diagram.topics) absl::StrAppend(&text, "  ", mermaidBox(box));
    for (const auto& line : diagram.lines) {
        absl::StrAppend(&text, "  ", line.from, line.toStore ? " -.- " : " --> ", line.to, "\n");
    }
    return text;
}

Result<std::string> renderPlan(const Plan& plan, std::string_view format) {
    if (format == "text") return describe(plan);
    if (format == "dot") return toDot(plan);
    if (format == "mermaid") return toMermaid(plan);
    if (format == "svg" || format == "png") return renderDot(toDot(plan), std::string(format));
    return fail("'", format, "' is not a diagram format; use one of ", absl::StrJoin(kDiagramFormats, ", "));
}

}  // namespace weir
