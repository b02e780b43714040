#pragma once

#include <string>
#include <vector>

#include "simulator/file_run.h"

namespace weir::test {

/// A pipeline's topics and nodes, as the JSON of one item each.
struct PipelineParts {
    std::vector<std::string> topics;
    std::vector<std::string> nodes;

    /// The pipeline is named `app`.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Result<std::shared_ptr<const Plan>> plan(const Overrides& overrides = {}) const;
};

struct Simulated {
    std::string failure;
    std::string lines;  ///< The output, as `weir simulate` prints it.
    std::vector<RecordText> records;
    std::vector<std::string> stops;
};

Result<Simulated> simulate(const std::shared_ptr<const Plan>& plan, const std::string& scenario,
                           std::uint64_t seed = 0);

/// Every record that the run leaves in partition 0 of a topic, internal or not, as "KEY VALUE TIMESTAMP" with the bytes
/// in hexadecimal.
Result<std::vector<std::string>> simulatedBytes(const std::shared_ptr<const Plan>& plan, const std::string& scenario,
                                                std::string_view topic);

}  // namespace weir::test
