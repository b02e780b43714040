#include "core/kafka/consumer.h"

#include <librdkafka/rdkafka.h>

#include <algorithm>
#include <array>
#include <thread>

namespace weir::kafka {
namespace {

constexpr Millis kLeavePatience = 3'000;
constexpr int kSeekTimeoutMs = 10'000;

/// librdkafka applies its limits to each partition's queue, so they are shares of what all may hold.
Properties tuning(std::size_t partitions) {
    const auto share = [&](std::size_t total, std::size_t least, std::size_t most) {
        return absl::StrCat(std::clamp(total / std::max<std::size_t>(partitions, 1), least, most));
    };
    return {
        {"queued.min.messages", share(16'000, 50, 8'000)},
        {"queued.max.messages.kbytes", share(8 << 10, 32, 4 << 10)},
        {"max.partition.fetch.bytes", share(4 << 20, 32 << 10, 1 << 20)},
        {"fetch.max.bytes", absl::StrCat(4 << 20)},
        // A broker serves one fetch at a time: a long wait on idle partitions would starve the busy ones.
        {"fetch.wait.max.ms", "25"},
        {"fetch.queue.backoff.ms", "5"},
        {"fetch.error.backoff.ms", "100"},
        {"heartbeat.interval.ms", "500"},  // A member hears of a rebalance by its heartbeat.
        {"check.crcs", "true"},
    };
}

Outcome<void> check(rd_kafka_error_t* returned, std::string_view what) {
    const Owned<rd_kafka_error_t> error(returned);
    if (error) return fault(false, "Could not ", what, ": ", rd_kafka_error_string(error.get()));
    return {};
}

bool hasMemberId(rd_kafka_t* client) {
    char* id = rd_kafka_memberid(client);
    const bool has = id != nullptr && *id != '\0';
    rd_kafka_mem_free(client, id);
    return has;
}

}  // namespace

Result<std::unique_ptr<Consumer>> Consumer::open(Session& session, const Options& options) {
    Properties defaults = tuning(options.partitions);
    Properties required{{"group.id", session.applicationId()},
                        {"group.protocol", "classic"},
                        {"partition.assignment.strategy", "cooperative-sticky"},
                        {"auto.offset.reset", "error"},
                        {"enable.auto.commit", "false"},
                        {"enable.auto.offset.store", "false"},
                        {"enable.partition.eof", "true"}};
    if (options.readCommitted) required["isolation.level"] = "read_committed";
    defaults["isolation.level"] = "read_uncommitted";
    if (!options.instanceId.empty()) defaults["group.instance.id"] = options.instanceId;
    const auto wantRebalances = [](rd_kafka_conf_t* conf) { rd_kafka_conf_set_events(conf, RD_KAFKA_EVENT_REBALANCE); };
    WEIR_ASSIGN(Client client, session.connect(options.role, defaults, required, wantRebalances));
    std::unique_ptr<Consumer> consumer(new Consumer(session, std::move(client)));
    for (const TopicId topic : options.topics) {
        consumer->topics_.emplace_back(
            rd_kafka_topic_new(consumer->client(), session.topics()[topic].c_str(), nullptr));
    }
    return consumer;
}

Consumer::Consumer(Session& session, Client client)
    : session_(session),
      client_(std::move(client)),
      events_(rd_kafka_queue_get_consumer(client_.get())),
      readable_(session.wakeup()) {
    rd_kafka_poll_set_consumer(client_.get());
    const auto wake = [](rd_kafka_t*, void* wakeup) { static_cast<Wakeup*>(wakeup)->signal(); };
    rd_kafka_queue_cb_event_enable(events_.get(), wake, &session.wakeup());
}

Consumer::~Consumer() {
    if (subscribed_) leaveGroup();
    rd_kafka_queue_cb_event_enable(events_.get(), nullptr, nullptr);
}

Outcome<void> Consumer::subscribe(std::span<const TopicId> topics) {
    if (topics.empty()) return {};
    std::vector<TopicPartition> whole;
    for (const TopicId topic : topics) whole.push_back({topic, RD_KAFKA_PARTITION_UA});
    if (const int error = rd_kafka_subscribe(client(), session_.topics().listOf(whole).get())) {
        return fault(false, "Could not join the group: ", errorText(error));
    }
    subscribed_ = true;
    return {};
}

Outcome<void> Consumer::poll(ClusterEvents& events) {
    readable_.drainInto(events.readable);
    while (!unanswered_) {
        const ClientEvent event(rd_kafka_queue_poll(events_.get(), 0));
        if (!event) break;
        if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_ERROR) WEIR_TRY(takeError(event.get()));
        if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_REBALANCE) {
            events.rebalance = toRebalance(event.get());
            unanswered_ = events.rebalance->kind;
        }
    }
    return {};
}

Rebalance Consumer::toRebalance(rd_kafka_event_t* event) {
    Rebalance rebalance;
    if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS) {
        rebalance.kind = rd_kafka_assignment_lost(client()) != 0 ? Rebalance::Kind::Lost : Rebalance::Kind::Revoked;
    }
    const auto* list = rd_kafka_event_topic_partition_list(event);
    for (const auto& entry : std::span(list->elems, list->cnt)) {
        rebalance.leads.push_back({session_.topics().idOf(entry.topic), entry.partition});
    }
    std::ranges::sort(rebalance.leads);
    return rebalance;
}

Outcome<void> Consumer::takeError(rd_kafka_event_t* event) {
    const std::string& group = session_.applicationId();
    std::array<char, 512> reason{};
    if (const int fatal = rd_kafka_fatal_error(client(), reason.data(), reason.size())) {
        if (fatal != RD_KAFKA_RESP_ERR_FENCED_INSTANCE_ID) return fault(false, "Group '", group, "': ", reason.data());
        return fault(false, "Another instance has joined group '", group,
                     "' under this one's identity. Give each its "
                     "own state directory, not a copy, and its own group.instance.id if that is set.");
    }
    const int error = rd_kafka_event_error(event);
    if (isTransient(error)) return {};  // The client has logged it.
    std::string problem = absl::StrCat("Group '", group, "': ", rd_kafka_event_error_string(event));
    switch (error) {
        case RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED:
            if (!subscribed_) return {};  // librdkafka asks for a coordinator that a follower never needs.
            [[fallthrough]];
        case RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED:
        case RD_KAFKA_RESP_ERR_INVALID_GROUP_ID:
        case RD_KAFKA_RESP_ERR_INVALID_SESSION_TIMEOUT: return fault(false, problem);
        case RD_KAFKA_RESP_ERR_INCONSISTENT_GROUP_PROTOCOL:
            problem += ". Another kind of program, such as Kafka Streams, is still a member; waiting for it to leave.";
            [[fallthrough]];
        default: session_.note(errorText(error), std::move(problem)); return {};
    }
}

Outcome<void> Consumer::add(std::span<const Position> starts) {
    for (const Position& start : starts) readers_.try_emplace(start.partition, session_, client_, readable_, start);
    unanswered_.reset();
    session_.wakeup().signal();  // Events that waited behind the rebalance gave no signal.
    return check(rd_kafka_incremental_assign(client(), session_.topics().listOf(starts).get()), "start reading");
}

Outcome<void> Consumer::remove(std::span<const TopicPartition> partitions) {
    std::vector<TopicPartition> known;
    for (const TopicPartition partition : partitions) {
        if (readers_.erase(partition) != 0) known.push_back(partition);
    }
    unanswered_.reset();
    session_.wakeup().signal();
    return check(rd_kafka_incremental_unassign(client(), session_.topics().listOf(known).get()), "stop reading");
}

Outcome<void> Consumer::seek(std::span<const Position> starts) {
    for (const Position& start : starts) {
        PartitionReader* moved = reader(start.partition);
        if (moved == nullptr)
            return fault(false, "Cannot seek in ", session_.topics().describe(start.partition),
                         ": it is not assigned.");
        const bool inPlace = moved->nextOffset() == start.offset;
        if (!inPlace) WEIR_TRY(seekOne(start));
        inPlace ? readable_.add(start.partition) : moved->restartAt(start.offset);
    }
    return {};
}

Outcome<void> Consumer::seekOne(const Position& start) {
    for (const Millis began = steadyNow();; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        const PartitionList list = session_.topics().listOf(std::span(&start, 1));
        WEIR_TRY(check(rd_kafka_seek_partitions(client(), list.get(), kSeekTimeoutMs), "seek"));
        const int error = list->elems[0].err;
        if (error == 0) return {};
        // Just after an assignment the partition has not started yet.
        if (error != RD_KAFKA_RESP_ERR__STATE && error != RD_KAFKA_RESP_ERR__PREV_IN_PROGRESS) {
            return fault(false, "Cannot seek in ", session_.topics().describe(start.partition), ": ", errorText(error));
        }
        WEIR_TRY(toOutcome(session_.mayWait(began, "seek")));
    }
}

PartitionReader* Consumer::reader(TopicPartition partition) {
    const auto found = readers_.find(partition);
    return found == readers_.end() ? nullptr : &found->second;
}

void Consumer::leaveGroup() {
    const Millis began = steadyNow();
    const auto serveWhile = [&](auto unfinished) {
        while (unfinished() && session_.mayWait(began, "leave", kLeavePatience)) {
            declineRebalances();
            session_.wakeup().sleep(2);
        }
    };
    // Closing alone would keep a static member's place until its session expires.
    rd_kafka_unsubscribe(client());
    serveWhile([&] { return hasMemberId(client()); });
    if (check(rd_kafka_consumer_close_queue(client(), events_.get()), "close")) {
        serveWhile([&] { return rd_kafka_consumer_closed(client()) == 0; });
    }
}

void Consumer::declineRebalances() {
    ClusterEvents events;
    std::ignore = poll(events);
    if (!unanswered_) return;
    std::vector<TopicPartition> all;
    all.reserve(readers_.size());
    for (const auto& entry : readers_) all.push_back(entry.first);
    std::ignore = unanswered_ == Rebalance::Kind::Assigned ? add({}) : remove(all);
}

}  // namespace weir::kafka
