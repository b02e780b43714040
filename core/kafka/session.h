#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "core/kafka/client_settings.h"
#include "core/kafka/handles.h"
#include "core/kafka/topic_names.h"
#include "core/kafka/wakeup.h"
#include "core/plan/event.h"

namespace weir::kafka {

/// How long a cluster that once answered may stay away before a request fails: Kafka Streams' `task.timeout.ms`.
inline constexpr Millis kPatience = 300'000;

/// For measuring waits.
Millis steadyNow();

/// What the Kafka clients of one job share. It belongs to one thread, except where noted, and must outlive them.
class Session {
public:
    Session(ClientSettings settings, std::string applicationId, const std::stop_token& stop, Journal* journal);

    /// The user's settings overrule `defaults`, and `required` overrules those. `adjust` sets callbacks.
    Result<Client> connect(Role role, const Properties& defaults, const Properties& required,
                           void (*adjust)(rd_kafka_conf_s*) = nullptr);

    /// After a stop, waits end at once, or this much later if work is to be committed first.
    void setStopGrace(Millis grace) { stopGrace_ = grace; }
    /// Whether waits should end. Any thread may ask.
    [[nodiscard]] bool cancelled() const;
    /// An error if waits should end, or if one that began at `since` has lasted too long. Any thread may ask.
    [[nodiscard]] Status mayWait(Millis since, std::string_view what, Millis patience = kPatience) const;

    /// Any thread may signal. A stop does.
    Wakeup& wakeup() { return wakeup_; }
    TopicNames& topics() { return topics_; }
    [[nodiscard]] const ClientSettings& settings() const { return settings_; }
    [[nodiscard]] const std::string& applicationId() const { return applicationId_; }

    /// Keeps a line for the journal, unless one of its kind was kept lately. Any thread may call.
    void note(std::string_view kind, std::string line);
    void flushNotes();
    /// The latest complaint about a connection, or nothing.
    std::string connectionProblem();
    /// Until this is called, such complaints stay out of the journal: one error will sum them up.
    void markConnected() { connected_ = true; }

private:
    static void onLog(const rd_kafka_s* client, int level, const char* facility, const char* text);

    ClientSettings settings_;
    std::string applicationId_;
    Journal* journal_;
    TopicNames topics_;
    Wakeup wakeup_;
    std::atomic<Millis> stoppedAt_ = kNever;
    std::atomic<Millis> stopGrace_ = 0;
    std::atomic<bool> connected_ = false;
    std::mutex notesMutex_;
    std::vector<std::string> notes_;
    std::map<std::string, Millis, std::less<>> quietUntil_;
    std::string connectionProblem_;
    std::stop_callback<std::function<void()>> onStop_;
};

/// Makes any error one that ends the run.
template <class T>
Outcome<T> toOutcome(Result<T> result) {
    return std::move(result).transform_error([](Error error) { return Fault{std::move(error.message)}; });
}

template <class T>
Result<T> toResult(Outcome<T> outcome) {
    return std::move(outcome).transform_error([](Fault fault) { return Error{std::move(fault.message)}; });
}

template <class... Parts>
[[nodiscard, gnu::cold]] std::unexpected<Fault> fault(bool recoverable, const Parts&... parts) {
    return std::unexpected(Fault{absl::StrCat(parts...), recoverable});
}

}  // namespace weir::kafka
