#include "core/operators/source.h"

#include <algorithm>

namespace weir {
namespace {

class ExternalSource final : public Processor {
public:
    ExternalSource(std::optional<Formula> timestamp, std::optional<Json> sharedSettings)
        : timestamp_(std::move(timestamp)), sharedSettings_(std::move(sharedSettings)) {}

    [[nodiscard]] bool isSharedWith(const Json& settings) const { return sharedSettings_ == settings; }

    Millis eventTime(Context& context, const Record& record) const override {
        if (!timestamp_) return record.timestamp;
        validate(context, record);
        const Value time = timestamp_->evaluate(context, {record});
        if (time.is(Kind::Timestamp)) return time.asSeconds().seconds * 1000 + time.asSeconds().nanos / 1'000'000;
        if (!time.is(Kind::Int))
            timestamp_->refuse(absl::StrCat("the result is of type ", kindName(time.kind()),
                                            ". Give milliseconds as an int, or use timestamp(text)."));
        return time.asInt();
    }

    void process(Context& context, const Record& record) const override {
        validate(context, record);
        if (record.timestamp >= 0 && record.timestamp <= kLatestTime) [[likely]] {
            context.forward(record);
        } else if (timestamp_ && record.timestamp < 0) {
            context.stop(Cause::NegativeTimestamp, record);
        } else {
            throw RecordError(absl::StrCat("its timestamp, ", record.timestamp,
                                           ", is not a valid time. Take the time from a field with 'timestamp'."));
        }
    }

private:
    static void validate(Context& context, const Record& record) {
        const char* part = "key";
        try {
            std::ignore = record.key.value(context.arena());
            part = "value";
            std::ignore = record.value.value(context.arena());
        } catch (const RecordError& error) {
            throw RecordError(absl::StrCat("its ", part, " is ", error.what(), " That is '", part,
                                           "' in the topic's entry under 'topics'."));
        }
    }

    std::optional<Formula> timestamp_;
    std::optional<Json> sharedSettings_;
};

}  // namespace

SettingSpec timestampSetting() {
    return optionalExpression(
        "timestamp",
        "Takes event time from the record: milliseconds or a timestamp. A negative result drops the record.",
        "value.time");
}

Edge addExternalSource(NodePlanner& node, const std::string& name, const std::vector<std::string>& topics,
                       bool shareable) {
    const Plan& plan = node.builder().plan();
    const Json settings = Json::Array{node["timestamp"], node["onError"]};
    std::vector<TopicId> ids;
    for (const std::string& topic : topics) {
        if (const TopicId id = node.builder().externalTopic(topic); !std::ranges::contains(ids, id)) ids.push_back(id);
    }
    for (const TopicId id : ids) {
        const TopicPlan& topic = plan.topics[id];
        if (topic.formats.key.windowed() != plan.topics[ids[0]].formats.key.windowed())
            NodePlanner::refuse("topic",
                                "only some of these topics have windowed keys. Read them with separate nodes.");
        if (topic.formats.key.windowing == Format::Windowing::Time && topic.formats.key.windowSize == 0) {
            NodePlanner::refuse(
                "topic", absl::StrCat("the bytes of a windowed key hold no end. Give the key format of '", topic.name,
                                      "' a 'size'."));
        }
        if (topic.source == kNoNode) continue;
        const PlanNode& reader = plan.nodes[topic.source];
        if (shareable && std::ranges::is_permutation(reader.topics, ids) &&
            dynamic_cast<const ExternalSource&>(*reader.processor).isSharedWith(settings)) {
            return {.node = topic.source, .formats = reader.input, .topics = ids};
        }
        NodePlanner::refuse(
            "topic",
            absl::StrCat(
                "node '", reader.owner, "' already reads '", topic.name,
                "', and a topic can have only one source. Connect to that node; toTable and toStream convert."));
    }
    auto timestamp = node.optionalFormula("timestamp", sees::record(plan.topics[ids[0]].formats));
    return node.addSource(
        name, std::move(ids),
        std::make_shared<ExternalSource>(std::move(timestamp), shareable ? std::optional(settings) : std::nullopt));
}

}  // namespace weir
