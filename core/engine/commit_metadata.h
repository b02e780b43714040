#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace weir {

/// What is committed with an offset, in Kafka Streams' encoding.
struct CommitMetadata {
    Millis partitionTime = kNoTime;
    std::map<std::string, Millis, std::less<>> clocks;

    [[nodiscard]] std::string encode() const;
    /// Anything else, such as what a tool that resets offsets leaves, reads as empty.
    static CommitMetadata decode(std::string_view text);
};

}  // namespace weir
