#pragma once

#include "simulator/explore/trial.h"

namespace weir {

/// `base` with random commit points, cache size, backlogs and order of tasks, and with `faults` also instances that
/// come, go and crash. Under exactly-once none of it may lose or repeat a record.
Trial vary(const Trial& base, Judge& judge, Random& random, bool faults);

}  // namespace weir
