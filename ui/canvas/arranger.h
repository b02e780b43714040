#pragma once

#include "ui/base/job_runner.h"
#include "ui/canvas/canvas.h"

namespace weir::ui {

/// Lays out the canvas off the UI thread: on request, and whenever a node has no position.
class Arranger : public QObject {
public:
    explicit Arranger(Canvas& canvas);

    /// Moves every node, as one edit.
    void arrange();
    [[nodiscard]] bool busy() const { return runner_.busy(); }

private:
    void placeMissing();
    void start(std::function<void(Positions)> use);

    Canvas& canvas_;
    JobRunner runner_;
};

}  // namespace weir::ui
