#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/kafka/handles.h"
#include "core/ports/cluster.h"

namespace weir::kafka {

/// Numbers topics in the order that they are first named.
class TopicNames {
public:
    TopicId idOf(std::string_view name);
    [[nodiscard]] const std::string& operator[](TopicId topic) const { return names_[topic]; }
    /// "topic 'orders', partition 2".
    [[nodiscard]] std::string describe(TopicPartition partition) const;

    [[nodiscard]] PartitionList listOf(std::span<const Position> positions) const;
    /// Each with the same offset, which may be one of librdkafka's symbolic ones.
    [[nodiscard]] PartitionList listOf(std::span<const TopicPartition> partitions, std::int64_t offset = -1) const;

private:
    std::deque<std::string> names_;
    std::map<std::string_view, TopicId> ids_;
};

}  // namespace weir::kafka
