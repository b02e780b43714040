#include "ui/base/job_runner.h"

namespace weir::ui {

void Job::post(std::function<void()> deliver) const {
    QMetaObject::invokeMethod(
        receiver_,
        [stop = stop_, deliver = std::move(deliver)] {
            if (!stop.stop_requested()) deliver();
        },
        Qt::QueuedConnection);
}

JobRunner::JobRunner() { pool_.setMaxThreadCount(1); }

JobRunner::~JobRunner() {
    cancel();
    pool_.waitForDone();
}

void JobRunner::start(std::function<void(const Job&)> work) {
    cancel();
    stop_ = std::stop_source();
    busy_ = true;
    pool_.start([this, job = Job(*this, stop_.get_token()), work = std::move(work)] {
        work(job);
        job.post([this] { busy_ = false; });
    });
}

void JobRunner::cancel() {
    stop_.request_stop();
    pool_.clear();
    busy_ = false;
}

}  // namespace weir::ui
