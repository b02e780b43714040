#include "core/exchange/graphviz.h"

#include <absl/strings/ascii.h>
#include <graphviz/gvc.h>

#include <cmath>
#include <memory>
#include <mutex>

namespace weir {
namespace {

constexpr double kPointsPerInch = 72;

/// The library keeps its state in globals, so one context serves the process, under one lock.
struct Library {
    std::mutex turn;
    GVC_t* context = gvContext();
    std::string messages;
};

Library& library() {
    static auto* const instance = new Library;  // Never freed: another thread may still be drawing at exit.
    return *instance;
}

int keepMessage(char* message) {
    library().messages += message;
    return 0;
}

std::unexpected<Error> failure(std::string_view what) {
    return fail("Graphviz cannot ", what, ": ", absl::StripAsciiWhitespace(library().messages));
}

/// Lays out `dot` and lends the graph to `use`.
Status withLayout(const std::string& dot, const std::function<Status(Agraph_t*)>& use) {
    const std::scoped_lock turn(library().turn);
    library().messages.clear();
    agseterrf(keepMessage);
    const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(agmemread(dot.c_str()), agclose);
    if (!graph) return failure("read the graph");
    if (gvLayout(library().context, graph.get(), "dot") != 0) return failure("lay out the graph");
    Status status = use(graph.get());
    gvFreeLayout(library().context, graph.get());
    return status;
}

/// Nodes are named by position, so that no text of the user's reaches Graphviz.
std::string layoutDot(const Pipeline& pipeline, const std::vector<NodeSize>& sizes, NodeSize gap) {
    std::string dot =
        absl::StrCat("digraph { graph [rankdir=LR, splines=none, nslimit=20, ranksep=", gap.width / kPointsPerInch,
                     ", nodesep=", gap.height / kPointsPerInch, R"(]; node [shape=box, fixedsize=true, label=""];)");
    std::map<std::string_view, std::size_t> positions;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        positions.emplace(pipeline.nodes[index].id, index);
        absl::StrAppend(&dot, index, " [width=", sizes[index].width / kPointsPerInch,
                        ", height=", sizes[index].height / kPointsPerInch, "];\n");
    }
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        for (const std::string& input : inputsOf(pipeline.nodes[index])) {
            const auto parent = positions.find(nodeOfOutput(input));
            if (parent != positions.end()) absl::StrAppend(&dot, parent->second, " -> ", index, ";\n");
        }
    }
    return dot + "}";
}

}  // namespace

Result<std::string> renderDot(const std::string& dot, const std::string& format) {
    std::string picture;
    WEIR_TRY(withLayout(dot, [&](Agraph_t* graph) -> Status {
        char* data = nullptr;
        std::size_t size = 0;
        const int code = gvRenderData(library().context, graph, format.c_str(), &data, &size);
        const std::unique_ptr<char, decltype(&gvFreeRenderData)> owner(data, gvFreeRenderData);
        if (code != 0 || size == 0) return failure("draw " + format);
        picture.assign(data, size);
        return {};
    }));
    return picture;
}

Result<std::map<std::string, Point>> layOut(const Pipeline& pipeline,
                                            const std::function<NodeSize(const Node&)>& sizeOf, NodeSize gap) {
    std::vector<NodeSize> sizes;
    sizes.reserve(pipeline.nodes.size());
    for (const Node& node : pipeline.nodes) sizes.push_back(sizeOf(node));
    std::map<std::string, Point> corners;
    WEIR_TRY(withLayout(layoutDot(pipeline, sizes, gap), [&](Agraph_t* graph) -> Status {
        std::size_t index = 0;  // Graphviz lists nodes in the order that they were declared.
        for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node), ++index) {
            corners[pipeline.nodes[index].id] = {
                std::round(ND_coord(node).x - sizes[index].width / 2),
                std::round(GD_bb(graph).UR.y - ND_coord(node).y - sizes[index].height / 2)};
        }
        return {};
    }));
    return corners;
}

}  // namespace weir
