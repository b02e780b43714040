#include "ui/document/patch.h"

#include <algorithm>
#include <tuple>

namespace weir::ui {
namespace {

auto restOf(auto& pipeline) {
    return std::tie(pipeline.name, pipeline.config, pipeline.topics, pipeline.tests, pipeline.otherFields);
}

}  // namespace

Patch::Patch(const Pipeline& before, Pipeline after) {
    const auto [oldFirst, newFirst] = std::ranges::mismatch(before.nodes, after.nodes);
    const auto [oldLast, newLast] = std::mismatch(before.nodes.rbegin(), std::reverse_iterator(oldFirst),
                                                  after.nodes.rbegin(), std::reverse_iterator(newFirst));
    first_ = oldFirst - before.nodes.begin();
    replaced_ = oldLast.base() - oldFirst;
    nodes_.assign(std::move_iterator(newFirst), std::move_iterator(newLast.base()));

    for (const auto& [id, position] : before.layout) {
        if (!after.layout.contains(id)) positions_[id] = std::nullopt;
    }
    for (const auto& [id, position] : after.layout) {
        const auto old = before.layout.find(id);
        if (old == before.layout.end() || old->second != position) positions_[id] = position;
    }
    if (restOf(before) != restOf(after)) restOf(rest_.emplace()) = restOf(after);
}

void Patch::exchange(Pipeline& pipeline) {
    const auto first = pipeline.nodes.begin() + first_;
    std::vector<Node> taken(std::move_iterator{first}, std::move_iterator{first + replaced_});
    pipeline.nodes.insert_range(pipeline.nodes.erase(first, first + replaced_), nodes_);
    replaced_ = std::ssize(nodes_);
    nodes_ = std::move(taken);

    for (auto& [id, position] : positions_) {
        const auto old = pipeline.layout.extract(id);
        if (position) pipeline.layout[id] = *position;
        position = old ? std::optional(old.mapped()) : std::nullopt;
    }
    if (rest_) restOf(pipeline).swap(restOf(*rest_));
}

}  // namespace weir::ui
