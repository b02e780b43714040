#include "core/live/run.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <random>

#include "core/base/text.h"
#include "core/live/drain.h"
#include "core/live/state_directory.h"
#include "core/rocks/rocks_storage.h"

namespace weir {
namespace {

constexpr std::size_t kRecordsPerStep = 1'000;
constexpr Millis kReportInterval = 200;
/// The group's client must be polled now and then.
constexpr Millis kLongestSleep = 1'000;
constexpr Millis kStalledRestore = 30'000;
/// How long a stop waits for its last commit.
constexpr Millis kStopGrace = 5'000;

class SystemClock final : public Clock {
public:
    Millis now() override { return latest_ = std::max(latest_, wallClockNow()); }

private:
    Millis latest_ = 0;
};

/// Taking turns would starve an option whenever choices of several kinds fall into step.
class FairChooser final : public Chooser {
public:
    std::size_t choose(std::size_t options) override { return random_() % options; }

private:
    std::minstd_rand random_{std::random_device()()};
};

/// For a plan without stores.
class NoStorage final : public Storage {
public:
    Result<bool> get(std::string_view, std::string&) override { return false; }
    Status scan(std::string_view, std::string_view, Visitor) override { return {}; }
    Status write(const WriteBatch&) override { return {}; }
};

Result<std::unique_ptr<Storage>> openStorage(const Plan& plan, const StateDirectory& directory) {
    if (plan.stores.empty()) return std::make_unique<NoStorage>();
    return openRocksStorage(directory.storesFolder());
}

Status prepareTopics(Link& link) {
    const auto internal = [](const TopicPlan& topic) { return topic.role != TopicPlan::Role::External; };
    const auto absent =
        link.missing([&](const TopicPlan& topic) { return !internal(topic) && (topic.isInput() || topic.written); });
    if (!absent.empty()) {
        const auto quote = [](std::string* out, const TopicPlan& topic) { absl::StrAppend(out, "'", topic.name, "'"); };
        return fail("The cluster lacks ", counted(absent.size(), "topic"),
                    " that the pipeline reads or writes: ", absl::StrJoin(absent, ", ", quote),
                    ". `weir produce` creates what is missing.");
    }
    for (const TopicPlan& topic : link.plan->topics) {
        const auto found = link.existing.find(topic.name);
        if (!internal(topic) || found == link.existing.end() || found->second == topic.partitions) continue;
        return fail("The internal topic '", topic.name, "' has ", counted(found->second, "partition"),
                    ", but the pipeline needs ", topic.partitions,
                    ". Its keys would reach the wrong tasks. Use a new "
                    "application.id, or delete the application's internal topics and offsets.");
    }
    return link.admin.create(link.missing(internal), link.plan->config.replicationFactor);
}

/// Steps one worker, sleeping while it has nothing to do.
class RunLoop {
public:
    RunLoop(const LiveJob& job, const RunOptions& options, Link& link, RunReport& report)
        : job_(job), options_(options), link_(link), report_(report) {}

    Status run(kafka::KafkaCluster& cluster, Storage& storage) {
        if (options_.untilDrained) {
            WEIR_ASSIGN(drain_, Drain::start(link_, cluster));
        }
        const Ports ports{clock_, cluster, storage, chooser_, job_.journal};
        Worker worker(link_.plan, clock_.now(), kRecordsPerStep);
        Status status;
        while (status && !worker.stopped()) status = turn(worker, ports);
        report_.tally = worker.tally();
        return status;
    }

    /// Whether the last step began with work that no commit covered.
    [[nodiscard]] bool wasDirty() const { return dirty_; }

private:
    Status turn(Worker& worker, const Ports& ports) {
        if (!stopping_ && (report_.drained || job_.stop.stop_requested())) {
            stopping_ = true;
            worker.requestStop();
        }
        dirty_ = worker.hasUncommittedWork();
        WEIR_ASSIGN(const Millis due, worker.step(ports));
        if (worker.stopped()) return {};
        Millis pause = std::min({due - clock_.now(), kLongestSleep, publish(worker)});
        if (pause > 0) watchRestore(worker.status().restoreRemaining);
        if (drain_ && !stopping_) {
            WEIR_ASSIGN(report_.drained, drain_->advance(worker));
            pause = report_.drained ? 0 : std::min(pause, drain_->pause());
        }
        if (pause > 0) link_.session.wakeup().sleep(pause);
        return {};
    }

    void watchRestore(std::int64_t remaining) {
        const Millis now = kafka::steadyNow();
        if (std::exchange(restoreRemaining_, remaining) != remaining) restoreMovedAt_ = now;
        if (remaining == 0 || now - restoreMovedAt_ < kStalledRestore) return;
        link_.session.note(
            "restore",
            "The restore is making no progress. If the brokers are up, it waits for an open "
            "transaction in a changelog; `kafka-transactions.sh find-hanging` shows one that will never end.");
    }

    /// Returns how soon it wants to be called again.
    Millis publish(const Worker& worker) {
        if (!options_.onReport) return kNever;
        const WorkerStatus status = worker.status();
        const Millis now = kafka::steadyNow();
        if (now < nextReport_ && status.phase == report_.status.phase) return nextReport_ - now;
        nextReport_ = now + kReportInterval;
        report_.status = status;
        report_.tally = worker.tally();
        options_.onReport(report_);
        return kNever;
    }

    const LiveJob& job_;
    const RunOptions& options_;
    Link& link_;
    RunReport& report_;
    SystemClock clock_;
    FairChooser chooser_;
    std::optional<Drain> drain_;
    Millis nextReport_ = 0;
    std::int64_t restoreRemaining_ = 0;
    Millis restoreMovedAt_ = 0;
    bool stopping_ = false;
    bool dirty_ = false;
};

Status runLinked(const LiveJob& job, Link& link, RunLoop& loop) {
    const Plan& plan = *link.plan;
    if (plan.config.threads > 1) {
        link.session.note("", absl::StrCat("num.stream.threads is ", plan.config.threads,
                                           ", but Weir uses one thread. Start more instances to use more cores."));
    }
    WEIR_ASSIGN(const StateDirectory directory, StateDirectory::open(plan.config, job.folder));
    WEIR_TRY(prepareTopics(link));
    WEIR_ASSIGN(const auto storage, openStorage(plan, directory));
    WEIR_ASSIGN(const auto cluster,
                kafka::KafkaCluster::open(link.session, link.admin, link.plan, directory.instanceId()));
    link.session.setStopGrace(kStopGrace);
    return loop.run(*cluster, *storage);
}

}  // namespace

Result<RunReport> runLive(const LiveJob& job, const RunOptions& options) {
    RunReport report;
    const Status status = withLink(job, [&](Link& link) -> Status {
        report.plan = link.plan;
        report.tally.nodes.resize(link.plan->nodes.size());
        RunLoop loop(job, options, link, report);
        Status ran = runLinked(job, link, loop);
        if (ran || !link.session.cancelled()) return ran;
        if (loop.wasDirty())
            link.session.note("", ran.error().message + " The next run repeats what was not committed.");
        return {};
    });
    report.status = {.phase = WorkerStatus::Phase::Stopped};
    if (options.onReport) options.onReport(report);
    WEIR_TRY(status);
    return report;
}

}  // namespace weir
