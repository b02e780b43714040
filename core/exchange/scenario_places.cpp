#include "core/exchange/scenario_places.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "core/base/text.h"

namespace weir {

std::vector<std::string> sourceTopics(const Plan& plan) {
    std::vector<std::string> names;
    for (const TopicPlan& topic : plan.topics) {
        if (topic.isInput()) names.push_back(topic.name);
    }
    return names;
}

Result<TopicId> topicNamed(const Plan& plan, const std::string& name, bool internalToo) {
    TopicId id = plan.findTopic(name);
    if (id == kNoTopic && internalToo) id = plan.findTopic(absl::StrCat(plan.config.applicationId, "-", name));
    if (id != kNoTopic && (internalToo || plan.topics[id].role == TopicPlan::Role::External)) return id;
    const std::vector<std::string> sources = sourceTopics(plan);
    return fail("topic: no node reads '", abbreviate(name), "'. The pipeline reads ",
                abbreviate(absl::StrJoin(sources, ", "), 200), ".", suggestion(name, sources));
}

Status readPartition(const Plan& plan, const std::string& text, ScenarioLine& line) {
    std::int32_t partition = 0;
    if (!absl::SimpleAtoi(text, &partition) || partition < 0) return fail("partition: must be a whole number from 0.");
    if (plan.profile == Profile::TestDriver) return {};
    if (line.topic != kNoTopic && partition >= plan.topics[line.topic].partitions) {
        return fail("partition: '", plan.topics[line.topic].name, "' has ",
                    counted(plan.topics[line.topic].partitions, "partition"),
                    ", from 0. Raise its 'partitions' under 'topics', or leave this field out.");
    }
    line.partition = partition;
    return {};
}

}  // namespace weir
