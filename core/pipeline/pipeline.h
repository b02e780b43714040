#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/pipeline/json.h"

namespace weir {

inline constexpr int kPipelineFormatVersion = 1;
inline constexpr std::size_t kMaxPipelineBytes = 16 << 20;
inline constexpr std::size_t kMaxNodes = 10'000;

struct Node {
    std::string id;
    std::string op;
    /// Node ids, or `<id>.<branch>` below a split. An empty entry is an input that is not wired yet.
    std::vector<std::string> from;
    Json settings = Json::Object{};  ///< Every other field, in file order.

    bool operator==(const Node&) const = default;
};

struct Point {
    double x = 0;
    double y = 0;
    bool operator==(const Point&) const = default;
};

/// The editable document. It may be unfinished or wrong, and keeps all that its file said; compile() judges it.
struct Pipeline {
    std::string name;
    Json config = Json::Object{};
    Json topics = Json::Object{};
    std::vector<Node> nodes;
    Json tests = Json::Array{};
    std::map<std::string, Point> layout;
    Json otherFields = Json::Object{};  ///< `note`, `$schema`, and any that are unknown.

    bool operator==(const Pipeline&) const = default;
    [[nodiscard]] const Node* find(std::string_view id) const;
};

/// Fails only if the text is not JSON of a pipeline's outline.
Result<Pipeline> parsePipeline(std::string_view text);
/// As parsePipeline; errors name the file.
Result<Pipeline> loadPipeline(const std::filesystem::path& path);
/// One line for each node, topic, test and position, so that an edit makes a small diff.
std::string formatPipeline(const Pipeline& pipeline);

/// The node's `from`, or for a cogroup the `from` of each of its `inputs`.
std::vector<std::string> inputsOf(const Node& node);
void setInputs(Node& node, std::vector<std::string> inputs);
/// The names by which children refer to this node: its id, or `<id>.<branch>` for each branch of a split.
std::vector<std::string> outputsOf(const Node& node);
/// The id in a name from inputsOf() or outputsOf().
std::string_view nodeOfOutput(std::string_view output);

}  // namespace weir
