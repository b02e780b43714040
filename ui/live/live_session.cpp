#include "ui/live/live_session.h"

#include <absl/strings/str_join.h>

#include <deque>
#include <mutex>

#include "core/base/text.h"
#include "core/live/capture.h"
#include "core/live/produce.h"

namespace weir::ui {

using namespace std::chrono_literals;

/// Where the threads leave their news. It keeps only the latest, so a fast run cannot swamp the UI thread.
class LiveSession::Inbox final : public Journal {
public:
    void write(std::string_view line) override { keep(journal_, std::string(line)); }
    void add(RecordText record) { keep(outputs_, std::move(record)); }
    void report(const RunReport& latest) {
        const std::scoped_lock lock(mutex_);
        report_ = latest;
        fresh_ = true;
    }

    /// False if there is nothing new.
    bool deliver(News& news) {
        const std::scoped_lock lock(mutex_);
        if (!std::exchange(fresh_, false)) return false;
        news.report = report_;
        news.outputs.assign_range(outputs_.latest);
        news.outputCount = outputs_.count;
        news.journal.assign_range(journal_.latest);
        return true;
    }

private:
    template <class Item>
    struct Tail {
        std::deque<Item> latest;
        std::size_t count = 0;
    };

    template <class Item>
    void keep(Tail<Item>& tail, Item item) {
        const std::scoped_lock lock(mutex_);
        tail.latest.push_back(std::move(item));
        if (++tail.count > kKeptRows) tail.latest.pop_front();
        fresh_ = true;
    }

    std::mutex mutex_;
    bool fresh_ = false;
    std::optional<RunReport> report_;
    Tail<RecordText> outputs_;
    Tail<std::string> journal_;
};

namespace {

std::string produceSummary(const ProduceReport& report) {
    std::string line = "Sent " + counted(report.records, "record") + ".";
    if (!report.createdTopics.empty())
        line = absl::StrCat("Created ", absl::StrJoin(report.createdTopics, ", "), ". ", line);
    if (report.skippedActions > 0) {
        absl::StrAppend(&line, " Left out ", counted(report.skippedActions, "line"),
                        " that only a simulation can obey.");
    }
    return line;
}

}  // namespace

LiveSession::LiveSession() : inbox_(std::make_shared<Inbox>()) {
    collector_.setInterval(200ms);
    connect(&collector_, &QTimer::timeout, this, &LiveSession::collect);
    // A stop commits, so the last output arrives after the run has ended.
    lastOutput_.setInterval(15s);
    lastOutput_.setSingleShot(true);
    connect(&lastOutput_, &QTimer::timeout, this, [this] { follower_.cancel(); });
}

LiveSession::~LiveSession() {
    stopRun_.request_stop();
    stopSending();
}

void LiveSession::start(LiveJob job, std::vector<std::string> outputTopics) {
    if (phase_ != Phase::Idle) return;
    auto inbox = std::make_shared<Inbox>();
    for (const std::string& line : news_.journal) inbox->write(line);
    inbox_ = inbox;
    news_ = {.journal = news_.journal};
    phase_ = Phase::Running;
    stopRun_ = std::stop_source();
    lastOutput_.stop();
    collector_.start();
    emit changed();
    follower_.cancel();
    if (outputTopics.empty()) return runPipeline(job);

    follower_.start([this, inbox, job = std::move(job), topics = std::move(outputTopics)](const Job& link) mutable {
        job.stop = link.stopToken();
        job.journal = inbox.get();
        const Result<std::uint64_t> followed =
            capture(job, {.topics = topics,
                          .range = CaptureOptions::Range::FollowFromEnd,
                          .onStarted = [&] { link.post([this, job] { runPipeline(job); }); },
                          .onRecord = [&](const TopicRecord& record) { inbox->add(toText(record)); }});
        if (followed) return;
        link.post([this, failure = followed.error().message] {
            if (!runner_.busy()) return finishRun(failure);
            inbox_->write("The output is no longer followed: " + failure);
        });
    });
}

void LiveSession::runPipeline(const LiveJob& job) {
    runner_.start([this, inbox = inbox_, own = job, stop = stopRun_.get_token()](const Job& link) mutable {
        own.stop = stop;
        own.journal = inbox.get();
        const Result<RunReport> result =
            runLive(own, {.onReport = [&](const RunReport& report) { inbox->report(report); }});
        link.post([this, failure = result ? "" : result.error().message] { finishRun(failure); });
    });
}

void LiveSession::stop() {
    if (phase_ != Phase::Running) return;
    stopRun_.request_stop();
    phase_ = Phase::Stopping;
    emit changed();
    if (runner_.busy()) return;
    follower_.cancel();
    finishRun({});
}

void LiveSession::finishRun(const std::string& failure) {
    if (!failure.empty()) inbox_->write(failure);
    inbox_->deliver(news_);
    news_.failure = failure;
    phase_ = Phase::Idle;
    lastOutput_.start();
    emit changed();
}

void LiveSession::send(LiveJob job, std::shared_ptr<const std::string> scenario, std::string scenarioName) {
    if (sent_) return;
    stopSending_ = std::stop_source();
    job.stop = stopSending_.get_token();
    job.journal = inbox_.get();
    sent_ = 0;
    news_.failure.clear();
    collector_.start();
    emit changed();
    sender_.start([this, inbox = inbox_, job = std::move(job), scenario = std::move(scenario),
                   name = std::move(scenarioName)](const Job& link) {
        const auto showProgress = [&](std::uint64_t count) { link.post([this, count] { sent_ = count; }); };
        link.post([this, report = produce(job, {.input = name, .text = *scenario, .onProgress = showProgress})] {
            sent_.reset();
            if (!report) news_.failure = report.error().message;
            inbox_->write(report ? produceSummary(*report) : news_.failure);
            collect();
        });
    });
}

void LiveSession::reset() {
    stopRun_.request_stop();
    stopSending();
    for (JobRunner* each : {&runner_, &follower_, &sender_}) each->cancel();
    inbox_ = std::make_shared<Inbox>();
    news_ = {};
    sent_.reset();
    phase_ = Phase::Idle;
    emit changed();
}

void LiveSession::collect() {
    const std::size_t known = news_.outputCount;
    const bool active = phase_ != Phase::Idle || sent_;
    if (inbox_->deliver(news_) || active) emit changed();
    if (news_.outputCount > known && lastOutput_.isActive()) lastOutput_.start();
    if (!active && !follower_.busy()) collector_.stop();
}

}  // namespace weir::ui
