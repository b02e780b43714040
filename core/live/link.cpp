#include "core/live/link.h"

#include <chrono>

#include "core/analysis/compile.h"

namespace weir {
namespace {

/// From the weakest: the pipeline's file, the properties file, `--set`, and the bootstrap servers.
Result<kafka::ClientSettings> clientSettings(const LiveJob& job, const Config& config) {
    Properties written = config.client;
    for (auto& [name, value] : written) {
        const bool isPath = name.ends_with(".location") || name.ends_with(".keytab");
        if (isPath && value != "probe") value = job.folder / value;
    }
    if (!job.connection.clientConfig.empty()) {
        WEIR_ASSIGN(const Properties file, kafka::loadClientConfig(job.connection.clientConfig));
        for (const auto& [name, value] : file) written[name] = value;
    }
    for (const auto& [name, value] : job.overrides) {
        if (config.client.contains(name)) written[name] = config.client.at(name);
    }
    if (!job.connection.bootstrapServers.empty()) written["bootstrap.servers"] = job.connection.bootstrapServers;
    return kafka::ClientSettings::of(written);
}

Status planAndWork(const LiveJob& job, kafka::Session& session, absl::FunctionRef<Status(Link&)> work) {
    WEIR_ASSIGN(kafka::Admin admin, kafka::Admin::open(session));
    auto existing = admin.listTopics();
    if (session.cancelled()) return {};
    WEIR_TRY(existing);
    WEIR_ASSIGN(auto plan, compilePlan(job.pipeline, {.overrides = job.overrides, .clusterTopics = *existing}));
    for (const TopicPlan& topic : plan->topics) session.topics().idOf(topic.name);
    Link link{session, admin, std::move(plan), *std::move(existing)};
    return work(link);
}

}  // namespace

std::vector<TopicPlan> Link::missing(absl::FunctionRef<bool(const TopicPlan&)> wanted) const {
    std::vector<TopicPlan> topics;
    for (const TopicPlan& topic : plan->topics) {
        if (wanted(topic) && !existing.contains(topic.name)) topics.push_back(topic);
    }
    return topics;
}

Status checkClientSettings(const LiveJob& job) {
    WEIR_ASSIGN(const Config config, resolveConfig(job.pipeline, job.overrides));
    WEIR_TRY(clientSettings(job, config));
    return {};
}

Status withLink(const LiveJob& job, absl::FunctionRef<Status(Link&)> work) {
    WEIR_ASSIGN(const Config config, resolveConfig(job.pipeline, job.overrides));
    WEIR_ASSIGN(auto settings, clientSettings(job, config));
    kafka::Session session(std::move(settings), config.applicationId, job.stop, job.journal);
    Status status = planAndWork(job, session, work);
    session.flushNotes();
    return status;
}

Millis wallClockNow() {
    using std::chrono::milliseconds;
    return std::chrono::duration_cast<milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void appendPartitions(std::vector<TopicPartition>& out, TopicId topic, std::int32_t count) {
    for (std::int32_t partition = 0; partition < count; ++partition) out.push_back({topic, partition});
}

}  // namespace weir
