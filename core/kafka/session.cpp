#include "core/kafka/session.h"

#include <librdkafka/rdkafka.h>
#include <syslog.h>

#include <array>
#include <chrono>

namespace weir::kafka {
namespace {

constexpr Millis kQuietTime = 30'000;

/// Drops the "[thrd:...]: " that librdkafka puts first.
std::string_view withoutThread(std::string_view text) {
    const std::size_t end = text.find("]: ");
    return text.starts_with("[thrd:") && end != std::string_view::npos ? text.substr(end + 3) : text;
}

}  // namespace

Millis steadyNow() {
    using std::chrono::milliseconds;
    return std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Session::Session(ClientSettings settings, std::string applicationId, const std::stop_token& stop, Journal* journal)
    : settings_(std::move(settings)),
      applicationId_(std::move(applicationId)),
      journal_(journal),
      onStop_(stop, [this] {
          stoppedAt_ = steadyNow();
          wakeup_.signal();
      }) {
    for (const std::string& name : settings_.ignored()) {
        note(name, absl::StrCat("The client setting ", name, " is ignored: Weir decides it."));
    }
}

Result<Client> Session::connect(Role role, const Properties& defaults, const Properties& required,
                                void (*adjust)(rd_kafka_conf_t*)) {
    Properties all = required;
    all.insert(settings_[role].begin(), settings_[role].end());
    all.insert(defaults.begin(), defaults.end());
    all.insert({{"client.id", applicationId_},
                {"allow.auto.create.topics", "false"},
                {"enable.metrics.push", "false"},
                {"enable.sparse.connections", "false"},  // Or half of all starts wait for a 500 ms timer.
                {"log.connection.close", "false"},
                {"reconnect.backoff.max.ms", "1000"}});
    WEIR_ASSIGN(auto conf, makeConf(all));
    rd_kafka_conf_set_opaque(conf.get(), this);
    rd_kafka_conf_set_log_cb(conf.get(), &Session::onLog);
    if (adjust != nullptr) adjust(conf.get());
    std::array<char, 512> reason{};
    const auto type = role == Role::Member || role == Role::Follower ? RD_KAFKA_CONSUMER : RD_KAFKA_PRODUCER;
    Client client(rd_kafka_new(type, conf.get(), reason.data(), reason.size()));
    if (!client) return fail("The Kafka client refuses its settings: ", reason.data());
    std::ignore = conf.release();  // The client has taken it.
    return client;
}

bool Session::cancelled() const { return stoppedAt_ != kNever && steadyNow() - stoppedAt_ >= stopGrace_; }

Status Session::mayWait(Millis since, std::string_view what, Millis patience) const {
    if (cancelled()) return fail("Stopped while waiting to ", what, ".");
    if (steadyNow() - since <= patience) return {};
    return fail("Could not ", what, " within ", formatDuration(patience), ". Check the cluster at ",
                settings_.bootstrapServers(), ".");
}

void Session::note(std::string_view kind, std::string line) {
    const std::scoped_lock lock(notesMutex_);
    if (!kind.empty()) {
        Millis& quietUntil = quietUntil_[std::string(kind)];
        if (steadyNow() < quietUntil) return;
        quietUntil = steadyNow() + kQuietTime;
    }
    notes_.push_back(std::move(line));
}

void Session::flushNotes() {
    std::vector<std::string> lines;
    {
        const std::scoped_lock lock(notesMutex_);
        lines.swap(notes_);
    }
    if (journal_ == nullptr) return;
    for (const std::string& line : lines) journal_->write(line);
}

std::string Session::connectionProblem() {
    const std::scoped_lock lock(notesMutex_);
    return connectionProblem_;
}

void Session::onLog(const rd_kafka_t* client, int level, const char* facility, const char* text) {
    auto& session = *static_cast<Session*>(rd_kafka_opaque(client));
    const std::string_view kind = facility;
    if (level == LOG_DEBUG) return session.note("", absl::StrCat("Kafka client: ", kind, " ", text));
    if (kind == "FAIL") {
        const std::scoped_lock lock(session.notesMutex_);
        session.connectionProblem_ = withoutThread(text);
    }
    // ERROR repeats FAIL. The others come back as faults, or tell that a shared setting is for another client.
    const bool redundant = kind == "ERROR" || kind == "CONFWARN" || kind == "TXNERR" || kind == "FATAL" ||
                           kind == "COMMITFAIL" || kind == "TERMINATE";
    const bool routine = std::string_view(text).ends_with(": retrying");
    if (level > LOG_WARNING || redundant || routine || !session.connected_) return;
    session.note(kind, absl::StrCat("Kafka client: ", withoutThread(text)));
}

}  // namespace weir::kafka
