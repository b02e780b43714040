#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/kafka/admin.h"
#include "core/live/job.h"

namespace weir {

/// A job's connection, and its pipeline as planned for the topics found there.
struct Link {
    kafka::Session& session;  ///< Has numbered the plan's topics.
    kafka::Admin& admin;
    std::shared_ptr<const Plan> plan;
    std::map<std::string, std::int32_t> existing;  ///< The partition count of each topic that the cluster had.

    /// The plan's topics that `wanted` picks and that the cluster lacked.
    [[nodiscard]] std::vector<TopicPlan> missing(absl::FunctionRef<bool(const TopicPlan&)> wanted) const;
};

/// Connects, plans and calls `work`. A stop before that is no error.
Status withLink(const LiveJob& job, absl::FunctionRef<Status(Link&)> work);

Millis wallClockNow();

/// Appends each of a topic's partitions.
void appendPartitions(std::vector<TopicPartition>& out, TopicId topic, std::int32_t count);

}  // namespace weir
