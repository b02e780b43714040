#pragma once

#include <functional>
#include <memory>

#include "core/engine/worker.h"
#include "core/live/job.h"

namespace weir {

struct RunReport {
    /// As planned for the cluster's topics; the tally counts its nodes. Null if the run was stopped before that.
    std::shared_ptr<const Plan> plan;
    WorkerStatus status;
    Tally tally;
    bool drained = false;
};

struct RunOptions {
    /// Stops once the whole group has committed all input present at the start, and all that it caused.
    bool untilDrained = false;
    /// Called when the phase changes, a few times a second while there is work, and last of all, even after an error.
    std::function<void(const RunReport&)> onReport;
};

/// Creates the internal topics and runs the pipeline. A stop commits, saves the stores and leaves the group.
Result<RunReport> runLive(const LiveJob& job, const RunOptions& options = {});

}  // namespace weir
