#include "simulator/run_hazards.h"

#include <algorithm>
#include <bit>

#include "core/engine/commit_metadata.h"

namespace weir {
namespace {

constexpr std::int64_t kFewestRecordsForSkew = 100;
constexpr std::uint64_t kFewestRecordsForGrowth = 1'000;
constexpr double kNotableBytes = 1 << 30;

/// As seconds these are the years 2001 to 2286, and as milliseconds early 1970.
bool looksLikeSeconds(Millis time) { return time >= 1'000'000'000 && time < 10'000'000'000; }

std::string oddness(Millis time, Millis wallClock) {
    if (looksLikeSeconds(time))
        return absl::StrCat("the timestamp ", time, " is in ", formatTime(time).substr(0, 4),
                            " and looks like seconds, so every window is 1,000 times too long");
    if (time > wallClock + kDay)
        return absl::StrCat("the timestamp ", formatTime(time),
                            " is over a day in the future, and closes every window before it");
    return {};
}

void addSkew(Simulation& simulation, std::vector<Hazard>& found) {
    const Plan& plan = simulation.plan();
    for (const TopicPlan& topic : plan.topics) {
        const TopicId id = simulation.broker().find(topic.name);
        if (topic.group < 0 || plan.groups[topic.group].global || id == kNoTopic) continue;
        const auto& partitions = simulation.broker().topics()[id].partitions;
        const auto size = [](const Broker::Partition& partition) { return partition.log.bounds().end; };
        std::int64_t total = 0;
        for (const Broker::Partition& partition : partitions) total += size(partition);
        const auto busiest = std::ranges::max_element(partitions, {}, size);
        // With two partitions, twice the share is everything.
        if (total < kFewestRecordsForSkew || partitions.size() < 2 ||
            (size(*busiest) * std::ssize(partitions) <= 2 * total && size(*busiest) * 10 < 9 * total))
            continue;
        found.push_back({"skew", plan.nodes[topic.source].owner,
                         absl::StrCat("partition ", busiest - partitions.begin(), " of '", topic.shortName, "' has ",
                                      size(*busiest) * 100 / total, "% of its ", total, " records, of ",
                                      partitions.size(), " partitions, so one task does most of the work."),
                         "Choose a key with more values, or aggregate by a finer key first."});
    }
}

}  // namespace

RunWatch::Sample RunWatch::sample(Simulation& simulation) {
    Sample taken{simulation.now()};
    for (const int id : simulation.fleet().running()) {
        const Fleet::Instance& instance = simulation.fleet().instances.at(id);
        for (const TaskSummary& task : instance.worker->summarize(nullptr)) {
            for (const TaskSummary::OfStore& store : task.stores)
                taken.storeBytes[instance.plan->stores[store.store].spec.name] += store.memoryBytes;
        }
    }
    return taken;
}

void RunWatch::see(const ScenarioLine& record, Simulation& simulation) {
    if (std::has_single_bit(++records_)) earlier_ = std::exchange(recent_, sample(simulation));
    if (!record.timestamp) return;
    const Millis time = *record.timestamp;
    std::string cause = oddness(time, simulation.now());
    std::int64_t line = record.number;
    // Without `at`, a wild timestamp takes the wall clock with it, and shows only by those that follow.
    if (cause.empty() && latestTime_ - time > 365 * kDay && time > 0) {
        cause = oddness(latestTime_, time);
        line = latestLine_;
    }
    if (time > latestTime_) std::tie(latestTime_, latestLine_) = std::pair(time, record.number);
    if (cause.empty()) [[likely]]
        return;
    const Plan& plan = simulation.plan();
    const std::string& node = plan.nodes[plan.topics[record.topic].source].owner;
    if (!oddTimes_.contains(node) && !plan.pipeline.find(node)->settings.has("timestamp"))
        oddTimes_[node] = absl::StrCat("at line ", line, ", ", cause);
}

void RunWatch::addOddTimestamps(Simulation& simulation, std::vector<Hazard>& found) const {
    const Plan& plan = simulation.plan();
    std::map<std::string, std::string> causes = oddTimes_;
    // Times that are taken from a field show in what is committed.
    for (const auto& [partition, position] : simulation.fleet().kafka.group(plan.config.applicationId).offsets) {
        const TopicId topic = plan.findTopic(simulation.broker().topics()[partition.topic].name);
        const std::string cause = oddness(CommitMetadata::decode(position.metadata).partitionTime,
                                          simulation.now() == simulation.startTime() ? kLatestTime : simulation.now());
        if (topic != kNoTopic && plan.topics[topic].isInput() && !cause.empty())
            causes.emplace(plan.nodes[plan.topics[topic].source].owner, cause);
    }
    for (const auto& [node, cause] : causes)
        found.push_back({"odd-timestamps", node, cause + ".",
                         "Mend the producer, or compute milliseconds, within bounds, in the source's 'timestamp'."});
}

void RunWatch::addGrowth(Simulation& simulation, std::vector<Hazard>& found) const {
    Sample last = sample(simulation);
    if (records_ < kFewestRecordsForGrowth || last.time <= earlier_.time) return;
    for (const StorePlan& store : simulation.plan().stores) {
        const auto before = earlier_.storeBytes.find(store.spec.name);
        const std::int64_t now = last.storeBytes[store.spec.name];
        if (before == earlier_.storeBytes.end() || now < before->second * 3 / 2) continue;
        const Millis span = store.spec.retention > 0 ? std::min(store.spec.retention, kDay) : kDay;
        const double projected = static_cast<double>(now - before->second) /
                                 static_cast<double>(last.time - earlier_.time) * static_cast<double>(span);
        if (projected < kNotableBytes) continue;
        found.push_back(
            {"state-size", store.owner,
             absl::StrCat("at this run's rate the store '", store.spec.name, "' grows to about ",
                          static_cast<std::int64_t>(projected / kNotableBytes), " GiB in ", formatDuration(span), "."),
             "Plan disk and restore time for that, or keep less: fewer keys, smaller values, or a window with a shorter retention."});
    }
}

std::vector<Hazard> RunWatch::hazards(Simulation& simulation) const {
    std::vector<Hazard> found;
    addSkew(simulation, found);
    addOddTimestamps(simulation, found);
    addGrowth(simulation, found);
    std::erase_if(found, [&](const Hazard& hazard) {
        const Node* node = simulation.plan().pipeline.find(hazard.node);
        return node != nullptr && accepts(*node, hazard.id);
    });
    return found;
}

}  // namespace weir
