#pragma once

#include <optional>

#include "core/pipeline/pipeline.h"

namespace weir::ui {

/// The difference between two pipelines, so that the undo history grows with the edits and not with the document.
class Patch {
public:
    Patch(const Pipeline& before, Pipeline after);

    /// Turns `before` into `after`, and on the next call back again.
    void exchange(Pipeline& pipeline);
    /// False if it only moves nodes.
    [[nodiscard]] bool changesLogic() const { return replaced_ > 0 || !nodes_.empty() || rest_; }

private:
    std::ptrdiff_t first_ = 0;
    std::ptrdiff_t replaced_ = 0;
    std::vector<Node> nodes_;
    std::map<std::string, std::optional<Point>> positions_;
    std::optional<Pipeline> rest_;  ///< All but nodes and layout.
};

}  // namespace weir::ui
