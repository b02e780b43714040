#pragma once

#include <memory>
#include <string>

#include "core/plan/plan.h"
#include "core/ports/cluster.h"
#include "core/ports/storage.h"

namespace weir::test {

/// A cluster, real or simulated, that has a plan's topics.
class World {
public:
    virtual ~World() = default;
    /// The port of a new process. One that has an earlier one's number is that instance come back, and fences it.
    virtual Cluster& start(int instance) = 0;
    /// Ends that instance's latest process cleanly.
    virtual void stop(int instance) = 0;
};

std::unique_ptr<World> makeWorld(bool real, const std::shared_ptr<const Plan>& plan);
std::unique_ptr<Storage> makeStorage(bool real, const std::string& folder);

}  // namespace weir::test
