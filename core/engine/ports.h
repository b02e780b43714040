#pragma once

#include "core/plan/event.h"
#include "core/ports/chooser.h"
#include "core/ports/clock.h"
#include "core/ports/cluster.h"
#include "core/ports/storage.h"

namespace weir {

/// All that a worker knows of the world. It is lent for each step, so that a worker holds no address and can be copied.
struct Ports {
    Clock& clock;
    Cluster& cluster;
    Storage& storage;
    Chooser& chooser;
    Journal* journal = nullptr;
    Observer* observer = nullptr;
    /// False keeps a step to its other duties, so that a scheduler can look at several workers before one takes a
    /// record.
    bool takesRecords = true;
};

}  // namespace weir
