#pragma once

#include <QTimer>

#include "core/exchange/record_text.h"
#include "core/live/run.h"
#include "ui/base/job_runner.h"

namespace weir::ui {

/// Runs a pipeline on a broker, follows its output topics and sends it records, each on a thread of its own.
class LiveSession : public QObject {
    Q_OBJECT

public:
    enum class Phase : std::uint8_t { Idle, Running, Stopping };
    /// Of the output and of the journal.
    static constexpr std::size_t kKeptRows = 1000;

    /// All that the threads have said since the run started.
    struct News {
        std::optional<RunReport> report;
        std::vector<RecordText> outputs;
        std::size_t outputCount = 0;
        std::vector<std::string> journal;
        std::string failure;
    };

    LiveSession();
    ~LiveSession() override;

    /// `job` needs no stop token or journal. Output that is committed from now on is followed.
    void start(LiveJob job, std::vector<std::string> outputTopics);
    /// Commits and leaves the group.
    void stop();
    [[nodiscard]] Phase phase() const { return phase_; }

    /// Creates the missing topics, and sends the records of a scenario.
    void send(LiveJob job, std::shared_ptr<const std::string> scenario, std::string scenarioName);
    void stopSending() { stopSending_.request_stop(); }
    /// How many records have been sent, while that goes on.
    [[nodiscard]] std::optional<std::uint64_t> sending() const { return sent_; }

    /// Stops everything, and forgets what it gave.
    void reset();
    [[nodiscard]] const News& news() const { return news_; }

signals:
    void changed();

private:
    class Inbox;

    void runPipeline(const LiveJob& job);
    void finishRun(const std::string& failure);
    void collect();

    Phase phase_ = Phase::Idle;
    News news_;
    std::optional<std::uint64_t> sent_;
    std::shared_ptr<Inbox> inbox_;
    std::stop_source stopRun_;
    std::stop_source stopSending_;
    QTimer collector_;
    QTimer lastOutput_;
    JobRunner runner_;
    JobRunner follower_;
    JobRunner sender_;
};

}  // namespace weir::ui
