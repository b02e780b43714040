#pragma once

#include "core/base/time.h"

namespace weir {

class Clock {
public:
    virtual ~Clock() = default;
    /// The wall clock. It never goes back.
    virtual Millis now() = 0;
};

}  // namespace weir
