#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <stop_token>

namespace weir::ui {

/// A job's link to the UI thread.
class Job {
public:
    Job(QObject& receiver, std::stop_token stop) : receiver_(&receiver), stop_(std::move(stop)) {}

    [[nodiscard]] bool cancelled() const { return stop_.stop_requested(); }
    [[nodiscard]] const std::stop_token& stopToken() const { return stop_; }
    /// Runs `deliver` on the UI thread, unless the job has been cancelled by then.
    void post(std::function<void()> deliver) const;

private:
    QObject* receiver_;
    std::stop_token stop_;
};

/// Runs one job at a time off the UI thread. A new job cancels the one before, so no stale answer is ever delivered.
/// Destruction waits for the running job: declare a runner after the members that its jobs use.
class JobRunner : public QObject {
public:
    JobRunner();
    ~JobRunner() override;

    void start(std::function<void(const Job&)> work);
    void cancel();
    /// True until all that the latest job posted has been delivered.
    [[nodiscard]] bool busy() const { return busy_; }

private:
    QThreadPool pool_;
    std::stop_source stop_;
    bool busy_ = false;
};

}  // namespace weir::ui
