#pragma once

#include "simulator/fleet.h"

// The checks of a scenario's `expect` lines. An error says what differs.
namespace weir {

/// Of the outputs from the one at `first` on.
Status checkOutputs(const Broker& broker, std::size_t first, const Json& records);

/// Of a store's present rows in all tasks, cached updates included. `rows` is a list, or an object from key to value.
Status checkStore(Fleet& fleet, const Plan& plan, const std::string& store, const Json& rows);

}  // namespace weir
