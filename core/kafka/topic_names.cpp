#include "core/kafka/topic_names.h"

#include <librdkafka/rdkafka.h>

#include <cstring>

namespace weir::kafka {

TopicId TopicNames::idOf(std::string_view name) {
    if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
    const auto id = static_cast<TopicId>(names_.size());
    ids_.emplace(names_.emplace_back(name), id);
    return id;
}

std::string TopicNames::describe(TopicPartition partition) const {
    return absl::StrCat("topic '", names_[partition.topic], "', partition ", partition.partition);
}

PartitionList TopicNames::listOf(std::span<const Position> positions) const {
    PartitionList list(rd_kafka_topic_partition_list_new(static_cast<int>(positions.size())));
    for (const auto& [partition, offset, metadata] : positions) {
        auto* entry =
            rd_kafka_topic_partition_list_add(list.get(), names_[partition.topic].c_str(), partition.partition);
        entry->offset = offset;
        if (metadata.empty()) continue;
        entry->metadata = std::memcpy(rd_kafka_mem_malloc(nullptr, metadata.size()), metadata.data(), metadata.size());
        entry->metadata_size = metadata.size();
    }
    return list;
}

PartitionList TopicNames::listOf(std::span<const TopicPartition> partitions, std::int64_t offset) const {
    std::vector<Position> positions;
    positions.reserve(partitions.size());
    for (const TopicPartition partition : partitions) positions.push_back({partition, offset});
    return listOf(positions);
}

}  // namespace weir::kafka
