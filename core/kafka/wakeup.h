#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/base/time.h"

namespace weir::kafka {

/// Lets any thread end one thread's sleep. A signal that comes early is kept for the next sleep.
class Wakeup {
public:
    void signal() {
        {
            const std::scoped_lock lock(mutex_);
            if (std::exchange(signalled_, true)) return;
        }
        changed_.notify_one();
    }
    void sleep(Millis longest) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(longest), [this] { return signalled_; });
        signalled_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool signalled_ = false;
};

}  // namespace weir::kafka
