#pragma once

#include <cstddef>

namespace weir {

/// Makes every scheduling choice that Kafka Streams leaves open.
class Chooser {
public:
    virtual ~Chooser() = default;
    /// A number below `options`, which is 2 or more. Option 0 is the plainest: the lowest task.
    virtual std::size_t choose(std::size_t options) = 0;
};

}  // namespace weir
