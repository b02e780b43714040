#include "core/operators/operator.h"
#include "core/pipeline/settings.h"

namespace weir {
namespace {

class ExternalSink final : public Processor {
public:
    ExternalSink(TopicId topic, const Formats& edge, std::optional<Formula> topicFrom, std::optional<Formula> partition)
        : topic_(topic), edge_(edge), topicFrom_(std::move(topicFrom)), partition_(std::move(partition)) {}

    void process(Context& context, const Record& record) const override {
        const Destination to = topicFrom_ ? computedDestination(context, record) : context.destination(topic_);
        const std::vector<TopicPlan>& topics = context.plan().topics;
        const Formats formats = to.topic < std::ssize(topics) ? topics[to.topic].writtenFrom(edge_) : edge_;
        const Bytes key = record.key.bytesAs(formats.key, context.arena());
        const Bytes value = record.value.bytesAs(formats.value, context.arena());
        if (!partition_) {
            context.send(context.place(to, key ? Bytes(formats.key.innerBytes(*key)) : key), key, value, record);
            return;
        }
        const std::span<const std::int32_t> partitions = chosenPartitions(context, record, to);
        if (partitions.empty()) context.stop(Cause::NoPartition, record);
        for (const std::int32_t partition : partitions)
            context.send({to.topic, partition % to.partitions}, key, value, record);
    }

private:
    Destination computedDestination(Context& context, const Record& record) const {
        const std::string_view name = topicFrom_->evaluateAs(Kind::String, context, {record}).asText();
        if (const Status valid = checkTopicName(name); !valid) topicFrom_->refuse(valid.error().message);
        return context.findDestination(name);
    }

    std::span<const std::int32_t> chosenPartitions(Context& context, const Record& record,
                                                   const Destination& to) const {
        const Value chosen = partition_->evaluate(context, {record});
        const std::span<const Value> items = chosen.is(Kind::List) ? chosen.asList() : std::span(&chosen, 1);
        const auto partitions = context.arena().allocate<std::int32_t>(items.size());
        // The test driver takes any number, and has one partition for them all.
        const std::int64_t count = context.plan().profile == Profile::TestDriver ? kMaxPartitions : to.partitions;
        std::ranges::transform(items, partitions.begin(), [&](Value item) {
            if (!item.is(Kind::Int) || item.asInt() < 0 || item.asInt() >= count) {
                partition_->refuse(absl::StrCat(Datum::ofValue(item, kJsonFormat).display(context.arena()),
                                                " is not a partition of '", context.topicName(to.topic),
                                                "'. Give an int from 0 to ", count - 1, ", or a list of them."));
            }
            return static_cast<std::int32_t>(item.asInt());
        });
        std::ranges::sort(partitions);
        return {partitions.begin(), std::ranges::unique(partitions).begin()};
    }

    TopicId topic_;
    Formats edge_;
    std::optional<Formula> topicFrom_;
    std::optional<Formula> partition_;
};

void planTo(NodePlanner& node) {
    const Edge& input = node.stream();
    if (node.has("topic")) node.forbid("topicFrom", "a sink writes either to 'topic' or to 'topicFrom'.");
    if (!node.has("topicFrom")) node.require("topic", "Name the topic to write.");
    PlanBuilder& builder = node.builder();
    const TopicId topic = node.has("topic") ? builder.externalTopic(node["topic"].text()) : kNoTopic;
    if (topic == kNoTopic) {
        builder.writeToAny(input.formats);
    } else {
        builder.writeTo(topic, input.formats);
        builder.plan().topics[topic].written = true;
        if (builder.plan().topics[topic].output->key.windowed() && !input.formats.key.windowed()) {
            NodePlanner::refuse(
                "topic",
                "its key format is windowed, and these keys have no window. State a plain key format under 'topics'.");
        }
    }
    const Sees visible = sees::record(input.formats);
    const auto sink = std::make_shared<ExternalSink>(topic, input.formats, node.optionalFormula("topicFrom", visible),
                                                     node.optionalFormula("partition", visible));
    const NodeId id = node.addSink(node.id(), {input}, topic, sink);
    builder.plan().nodes[id].topicRule = node["topicFrom"].text();
}

}  // namespace

Operator toOperator() {
    return {
        {.op = "to",
         .category = Category::Sink,
         .summary = "Writes a stream to a topic.",
         .details =
             "It writes the formats that the topic states, or else the stream's. A windowed key has Kafka's windowed bytes and is partitioned by its inner key. A null key follows its task's partition. Give either `topic` or `topicFrom`.",
         .hasOutput = false,
         .settings =
             {{.name = "topic", .type = SettingType::Topic, .help = "The topic to write.", .example = "revenue"},
              optionalExpression("topicFrom", "Computes each record's topic, which must exist.",
                                 "'orders-' + value.country"),
              optionalExpression("partition", "Computes the partition; a list sends a copy to each.",
                                 "value.shard % 4")}},
        planTo};
}

}  // namespace weir
