#include "core/kafka/kafka_cluster.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "core/base/text.h"

namespace weir::kafka {
namespace {

constexpr Millis kInputCheckInterval = 60'000;
constexpr Millis kInputCheckPatience = 1'000;

/// A static member that rejoins is handed its old partitions without a rebalance, so other leads need another id.
std::string memberName(const Plan& plan, std::string_view instanceId) {
    std::string leads;
    for (const TaskGroup& group : plan.groups) {
        if (!group.global) absl::StrAppend(&leads, plan.topics[group.inputs.front()].name, ":", group.partitions, ",");
    }
    return absl::StrCat("weir-", instanceId, "-", absl::Hex(static_cast<std::uint32_t>(murmur2(leads))));
}

std::vector<TopicId> topicsReadBy(Role role, const Plan& plan) {
    std::vector<TopicId> topics;
    for (const TaskGroup& group : plan.groups) {
        if (group.global == (role == Role::Follower)) topics.append_range(group.inputs);
    }
    for (const StorePlan& store : plan.stores) {
        if (role == Role::Follower && store.spec.changelog != kNoTopic) topics.push_back(store.spec.changelog);
    }
    return topics;
}

}  // namespace

KafkaCluster::KafkaCluster(Session& session, Admin& admin, std::shared_ptr<const Plan> plan)
    : session_(session), admin_(admin), plan_(std::move(plan)), nextInputCheck_(steadyNow() + kInputCheckInterval) {}

Result<std::unique_ptr<KafkaCluster>> KafkaCluster::open(Session& session, Admin& admin,
                                                         std::shared_ptr<const Plan> plan,
                                                         std::string_view instanceId) {
    std::unique_ptr<KafkaCluster> cluster(new KafkaCluster(session, admin, std::move(plan)));
    WEIR_TRY(cluster->describeTopics());
    WEIR_TRY(cluster->connect(instanceId));
    return cluster;
}

KafkaCluster::~KafkaCluster() {
    std::ignore = commitFinished(true);
    // Left open, it would hold up every read_committed consumer until it times out.
    if (uncommitted_ && plan_->config.guarantee == Guarantee::ExactlyOnce) std::ignore = producer_->abort();
}

Status KafkaCluster::describeTopics() {
    std::vector<std::string> names;
    for (const TopicPlan& topic : plan_->topics) names.push_back(topic.name);
    WEIR_ASSIGN(auto infos, admin_.describe(names));
    for (std::size_t id = 0; id < names.size(); ++id) {
        infos[id].id = static_cast<TopicId>(id);
        if (infos[id].partitions > 0) topics_[names[id]] = infos[id];
    }
    names.clear();
    for (const TopicId topic : topicsReadBy(Role::Follower, *plan_)) names.push_back(plan_->topics[topic].name);
    WEIR_ASSIGN(auto configs, admin_.configs(names));
    for (std::size_t i = 0; i < names.size(); ++i) {
        Millis retention = 0;
        if (absl::SimpleAtoi(configs[i]["delete.retention.ms"], &retention)) {
            topics_[names[i]].tombstoneRetention = std::min(retention, kLongestDuration);
        }
    }
    return {};
}

Status KafkaCluster::connect(std::string_view instanceId) {
    WEIR_ASSIGN(member_, openConsumer(Role::Member, memberName(*plan_, instanceId)));
    const bool transactional = plan_->config.guarantee == Guarantee::ExactlyOnce;
    WEIR_ASSIGN(producer_,
                Producer::open(session_, transactional ? absl::StrCat(session_.applicationId(), "-", instanceId) : ""));
    for (const TopicPlan& topic : plan_->topics) {
        if (topic.written || topic.role != TopicPlan::Role::External) producer_->prepare(plan_->findTopic(topic.name));
    }
    return {};
}

Result<std::unique_ptr<Consumer>> KafkaCluster::openConsumer(Role role, std::string instanceId) {
    Consumer::Options options{
        .role = role,
        .topics = topicsReadBy(role, *plan_),
        .partitions = 0,
        .readCommitted = role == Role::Follower || plan_->config.guarantee == Guarantee::ExactlyOnce,
        .instanceId = std::move(instanceId),
    };
    for (const TopicId topic : options.topics) options.partitions += plan_->topics[topic].partitions;
    return Consumer::open(session_, options);
}

Outcome<TopicInfo> KafkaCluster::topic(std::string_view name) {
    if (const auto known = topics_.find(name); known != topics_.end()) return known->second;
    const std::string wanted(name);
    WEIR_ASSIGN(auto infos, toOutcome(admin_.describe(std::span(&wanted, 1))));
    if (infos[0].partitions == 0)
        return fault(false, "Topic '", abbreviate(name, 250), "' does not exist. Create it first.");
    infos[0].id = session_.topics().idOf(name);
    return topics_[wanted] = infos[0];
}

Outcome<std::vector<LogBounds>> KafkaCluster::bounds(std::span<const TopicPartition> partitions) {
    return toOutcome(admin_.bounds(partitions));
}

Outcome<void> KafkaCluster::subscribe(std::span<const TopicId> leads) { return member_->subscribe(leads); }

Outcome<void> KafkaCluster::poll(ClusterEvents& events) {
    events.rebalance.reset();
    events.readable.clear();
    session_.flushNotes();
    // First, because news that was taken would be lost with a fault.
    if (!committer_.joinable()) WEIR_TRY(producer_->poll());
    if (follower_) WEIR_TRY(follower_->poll(events));
    WEIR_TRY(member_->poll(events));
    return steadyNow() < nextInputCheck_ ? Outcome<void>() : checkInputsUnchanged();
}

Outcome<void> KafkaCluster::checkInputsUnchanged() {
    nextInputCheck_ = steadyNow() + kInputCheckInterval;
    std::vector<std::string> names;
    for (const TopicPlan& topic : plan_->topics) {
        if (topic.source != kNoNode) names.push_back(topic.name);
    }
    const auto infos = admin_.describe(names, kInputCheckPatience);
    for (std::size_t i = 0; infos && i < names.size(); ++i) {
        const TopicInfo& now = (*infos)[i];
        const TopicInfo& planned = topics_[names[i]];
        // A broker that has just started may know no topic yet.
        if (now.partitions == 0 || (now.partitions == planned.partitions && now.uuid == planned.uuid)) continue;
        return fault(false, "Topic '", names[i],
                     "' was given more partitions or made anew during this run. Start it again.");
    }
    return {};
}

Outcome<void> KafkaCluster::assign(std::span<const Position> starts) { return member_->add(starts); }
Outcome<void> KafkaCluster::unassign(std::span<const TopicPartition> inputs) { return member_->remove(inputs); }
Outcome<void> KafkaCluster::seek(std::span<const Position> starts) { return member_->seek(starts); }

Outcome<std::vector<Position>> KafkaCluster::committed(std::span<const TopicPartition> inputs) {
    return toOutcome(admin_.committed(inputs, true));
}

Outcome<void> KafkaCluster::follow(TopicPartition partition, std::int64_t offset) {
    if (!follower_) {
        WEIR_ASSIGN(follower_, toOutcome(openConsumer(Role::Follower, {})));
    }
    const Position start{partition, offset};
    return follower_->reader(partition) != nullptr ? follower_->seek({&start, 1}) : follower_->add({&start, 1});
}

Outcome<void> KafkaCluster::unfollow(TopicPartition partition) {
    return follower_ ? follower_->remove({&partition, 1}) : Outcome<void>();
}

Outcome<Fetched> KafkaCluster::fetch(TopicPartition partition) {
    PartitionReader* reader = follower_ ? follower_->reader(partition) : nullptr;
    if (reader == nullptr) reader = member_->reader(partition);
    if (reader == nullptr)
        return fault(false, "Cannot read ", session_.topics().describe(partition), ": it is not assigned.");
    return reader->fetch();
}

Outcome<void> KafkaCluster::send(const Outbox& records) {
    assert(!committer_.joinable());
    uncommitted_ = uncommitted_ || !records.empty();
    for (std::size_t i = 0; i < records.size(); ++i) {
        const Outbox::Item item = records[i];
        WEIR_TRY(producer_->send(item.to, item.record));
    }
    return {};
}

Outcome<void> KafkaCluster::beginCommit(std::span<const Position> offsets) {
    assert(!committer_.joinable());
    uncommitted_ = true;
    commitOver_ = false;
    committer_ = std::jthread([this, list = session_.topics().listOf(offsets)] {
        commitOutcome_ = producer_->commit(member_->client(), list.get());
        commitOver_ = true;
        session_.wakeup().signal();
    });
    return {};
}

Outcome<bool> KafkaCluster::commitFinished(bool wait) {
    if (committer_.joinable()) {
        if (!wait && !commitOver_) return false;
        committer_.join();
        uncommitted_ = !commitOutcome_;
        if (commitOutcome_) producer_->markCommitted();
    }
    return commitOutcome_.transform([] { return true; });
}

Outcome<void> KafkaCluster::abort() {
    std::ignore = commitFinished(true);
    commitOutcome_ = {};
    uncommitted_ = false;
    return producer_->abort();
}

std::optional<std::int64_t> KafkaCluster::writtenEnd(TopicPartition partition) {
    return producer_->writtenEnd(partition);
}

void KafkaCluster::purge(std::span<const Position> before) { admin_.deleteRecords(before); }

void KafkaCluster::flush() {
    if (!committer_.joinable()) std::ignore = producer_->flush();
}

}  // namespace weir::kafka
