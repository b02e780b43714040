#include "core/operators/operator.h"
#include "core/pipeline/settings.h"

namespace weir {
namespace {

void planRepartition(NodePlanner& node) {
    const Edge moved = node.repartition(node.id(), node.stream());
    if (node.has("partitions")) node.builder().fixPartitions(moved.topics[0], node["partitions"].integer());
    if (node.has("partitioner"))
        node.builder().fixPartitioner(moved.topics[0], toChoice<Partitioner>(node["partitioner"], kPartitionerNames));
    node.output(moved);
}

}  // namespace

Operator repartitionOperator() {
    return {
        {.op = "repartition",
         .category = Category::Route,
         .summary = "Moves each record to its key's partition, through an internal topic.",
         .details =
             "Null keys are dropped, unless a left or outer stream join lies below. What is not stated is taken from the other side of a join below, or else is the writer's partition count and `murmur2`.",
         .settings = {{.name = "partitions",
                       .type = SettingType::Count,
                       .help = "The topic's partition count.",
                       .example = "12"},
                      {.name = "partitioner",
                       .type = SettingType::Choice,
                       .help = "How a key's partition is chosen.",
                       .choices = {kPartitionerNames.begin(), kPartitionerNames.end()}}}},
        planRepartition};
}

}  // namespace weir
