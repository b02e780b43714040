#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/live/job.h"

namespace weir {

struct ProduceOptions {
    std::filesystem::path input;      ///< A scenario file, or `-` for standard input.
    std::optional<std::string> text;  ///< The scenario itself; `input` then only names it in errors.
    /// Called after every thousand records, with the number sent so far.
    std::function<void(std::uint64_t)> onProgress;
    /// Called if the error to come is the scenario's fault, and not the cluster's.
    std::function<void()> onFaultyInput;
};

struct ProduceReport {
    std::vector<std::string> createdTopics;
    std::uint64_t records = 0;         ///< That the cluster has acknowledged.
    std::uint64_t skippedActions = 0;  ///< Lines such as `advance`, which only a simulation can obey.
};

/// Creates every missing topic that the pipeline reads or writes, and sends the scenario's records.
/// A faulty line in a regular file or in `text` is found before any record is sent.
Result<ProduceReport> produce(const LiveJob& job, const ProduceOptions& options);

}  // namespace weir
