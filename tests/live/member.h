#pragma once

#include <functional>
#include <map>
#include <set>

#include "core/ports/cluster.h"
#include "tests/live/rig.h"

namespace weir::test {

/// Drives a Cluster as a worker would: it answers rebalances, and fetches only what is reported readable.
class Member {
public:
    struct Read {
        std::vector<std::string> records;
        std::int64_t nextOffset = -1;
        bool caughtUp = false;
    };

    Member(Cluster& port, const Plan& plan) : cluster(port), inputs_(plan.groups[0].inputs) {
        must(cluster.subscribe(std::span(inputs_).first(1)));
    }

    void poll() {
        ClusterEvents events;
        must(cluster.poll(events));
        if (events.rebalance) answer(*events.rebalance);
        for (const TopicPartition partition : events.readable) {
            if (reads.contains(partition)) readAll(partition);
        }
    }
    bool pollUntil(const std::function<bool()>& holds) {
        return QTest::qWaitFor([&] { return poll(), holds(); }, kLiveTimeoutMs);
    }
    void follow(TopicPartition partition, std::int64_t offset) {
        reads[partition] = {};
        must(cluster.follow(partition, offset));
    }
    void send(TopicPartition to, const std::vector<WireRecord>& records) {
        Outbox outbox;
        for (const WireRecord& record : records) outbox.add(to, record);
        must(cluster.send(outbox));
    }
    Outcome<bool> commit(const std::vector<Position>& offsets) {
        WEIR_TRY(cluster.beginCommit(offsets));
        return cluster.commitFinished(true);
    }
    std::int64_t endOf(TopicPartition partition) { return must(cluster.bounds({&partition, 1}))[0].end; }
    /// Reads until the present end has been passed, and says what came.
    std::vector<std::string> readToEnd(TopicPartition partition) {
        const std::int64_t end = endOf(partition);
        const Read& read = reads.at(partition);
        return pollUntil([&] { return read.caughtUp && read.nextOffset >= end; }) ? read.records
                                                                                  : std::vector<std::string>{"stuck"};
    }

    Cluster& cluster;
    std::set<std::int32_t> owned;
    std::map<TopicPartition, Read> reads;

private:
    void answer(const Rebalance& rebalance) {
        const bool assigned = rebalance.kind == Rebalance::Kind::Assigned;
        std::vector<TopicPartition> partitions;
        std::vector<Position> starts;
        for (const TopicPartition lead : rebalance.leads) {
            assigned ? void(owned.insert(lead.partition)) : void(owned.erase(lead.partition));
            for (const TopicId topic : inputs_) {
                partitions.push_back({topic, lead.partition});
                starts.push_back({partitions.back(), 0});
                assigned ? void(reads[partitions.back()] = {}) : void(reads.erase(partitions.back()));
            }
        }
        must(assigned ? cluster.assign(starts) : cluster.unassign(partitions));
    }
    void readAll(TopicPartition partition) {
        Read& read = reads[partition];
        for (bool more = true; more;) {
            const Fetched fetched = must(cluster.fetch(partition));
            for (const WireRecord& record : fetched.records) {
                read.records.push_back(absl::StrCat(record.key.value_or("null"), "=", record.value.value_or("null"),
                                                    "@", record.timestamp));
                forEachHeader(record.headers, [&](std::string_view name, Bytes value) {
                    absl::StrAppend(&read.records.back(), " ", name, ":", value.value_or("null"));
                });
            }
            read.nextOffset = fetched.nextOffset;
            read.caughtUp = fetched.caughtUp;
            more = !fetched.records.empty();
        }
    }

    std::vector<TopicId> inputs_;
};

}  // namespace weir::test
