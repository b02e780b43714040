#include <chrono>
#include <cstdio>

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/analysis/compile.h"
#include "core/base/text.h"
#include "core/live/capture.h"
#include "core/live/produce.h"
#include "core/live/run.h"

namespace weir::cli {
namespace {

/// Runs `command` on a job whose pipeline has no problems that could be found without a cluster.
template <class Command>
int withJob(const Arguments& arguments, Command command) {
    Result<Pipeline> pipeline = loadPipeline(arguments.pipeline);
    if (!pipeline) return complain(kUnusable, pipeline.error());
    if (const auto plan = compilePlan(*pipeline, {Profile::TestDriver, arguments.overrides}); !plan)
        return complain(kUnusable, plan.error(), arguments.pipeline);
    ConsoleJournal journal;
    LiveJob job{.pipeline = *std::move(pipeline),
                .folder = std::filesystem::path(arguments.pipeline).parent_path(),
                .overrides = arguments.overrides,
                .connection = {arguments.bootstrapServers, arguments.clientConfig},
                .journal = &journal};
    if (const Status settings = checkClientSettings(job); !settings) return complain(kUnusable, settings.error());
    // A read of standard input would not notice a stop, so there a signal ends the process as usual.
    if (arguments.input != "-") job.stop = stopOnSignal();
    return command(job);
}

/// Says where a run is when its phase changes, and now and then while it makes progress.
class Progress {
public:
    void operator()(const RunReport& report) {
        using Phase = WorkerStatus::Phase;
        const auto now = std::chrono::steady_clock::now();
        const Phase phase = report.status.phase;
        const std::uint64_t work = report.tally.processed + report.tally.restored;
        if (phase == phase_ &&
            (work == work_ || now - said_ < std::chrono::seconds(phase == Phase::Restoring ? 2 : 30)))
            return;
        if (phase == Phase::Restoring && report.status.restoreRemaining > 0)
            say(absl::StrCat("restoring: ", report.status.restoreRemaining, " offsets to go"));
        if (phase == Phase::Running)
            say(absl::StrCat("running ", counted(report.status.tasks, "task"), ": ",
                             counted(report.tally.processed, "record"), " processed"));
        phase_ = phase;
        work_ = work;
        said_ = now;
    }

private:
    WorkerStatus::Phase phase_ = WorkerStatus::Phase::Joining;
    std::uint64_t work_ = 0;
    std::chrono::steady_clock::time_point said_;
};

}  // namespace

int runCommand(const Arguments& arguments) {
    return withJob(arguments, [&](const LiveJob& job) {
        const Result<RunReport> report = runLive(job, {arguments.untilDrained, Progress()});
        if (!report) return complain(kFailed, report.error());
        const Tally& tally = report->tally;
        say(absl::StrCat(report->drained ? "drained: " : "stopped: ", counted(tally.processed, "record"),
                         " processed, ", tally.written, " written, ", tally.restored, " restored, ",
                         counted(tally.commits, "commit")));
        if (report->plan) sayStops(*report->plan, tally);
        return kSuccess;
    });
}

int produceCommand(const Arguments& arguments) {
    return withJob(arguments, [&](const LiveJob& job) {
        int failure = kFailed;
        const auto sayProgress = [](std::uint64_t sent) {
            if (sent % 1'000'000 == 0) say(absl::StrCat("sending: ", sent, " records so far"));
        };
        const Result<ProduceReport> report = produce(
            job, {.input = arguments.input, .onProgress = sayProgress, .onFaultyInput = [&] { failure = kUnusable; }});
        if (!report) return complain(failure, report.error());
        for (const std::string& topic : report->createdTopics) say("created topic " + topic);
        say(absl::StrCat("sent ", counted(report->records, "record"),
                         report->skippedActions == 0
                             ? ""
                             : absl::StrCat(", and left out ", counted(report->skippedActions, "action"))));
        return job.stop.stop_requested() ? complain(kFailed, {"stopped before the end of the input."}) : kSuccess;
    });
}

int captureCommand(const Arguments& arguments) {
    return withJob(arguments, [&](const LiveJob& job) {
        using Range = CaptureOptions::Range;
        const auto count = capture(job, {.topics = arguments.topics,
                                         .range = arguments.follow ? Range::FollowFromStart : Range::UpToPresentEnd,
                                         .onRecord = RecordPrinter(),
                                         .onIdle = [] { std::fflush(stdout); }});
        if (!count) return complain(kFailed, count.error());
        say("captured " + counted(*count, "record"));
        return job.stop.stop_requested() && !arguments.follow
                   ? complain(kFailed, {"stopped before the end of the topics."})
                   : kSuccess;
    });
}

}  // namespace weir::cli
