#include "core/live/capture.h"

#include <algorithm>
#include <queue>

#include "core/base/text.h"
#include "core/kafka/consumer.h"
#include "core/live/link.h"

namespace weir {
namespace {

using Range = CaptureOptions::Range;

/// A transaction's markers are written shortly after its commit returns. One that takes longer is still open.
constexpr Millis kMarkerPatience = 2'000;
constexpr Millis kLookAgainAfter = 250;

/// One partition that is being read.
struct Cursor {
    TopicPartition partition;
    Formats formats;
    std::int64_t end = kNever;
    Fetched batch;  ///< Its records are those not yet passed on.
};

std::vector<std::string> chosenTopics(const Link& link, const std::vector<std::string>& asked) {
    std::vector<std::string> names;
    for (const TopicPlan& topic : link.plan->topics) {
        if (asked.empty() && topic.isInput()) names.push_back(topic.name);
    }
    for (const std::string& given : asked) {
        const auto planned = std::ranges::find(link.plan->topics, given, &TopicPlan::shortName);
        const std::string& name = planned == link.plan->topics.end() ? given : planned->name;
        if (!std::ranges::contains(names, name)) names.push_back(name);
    }
    return names;
}

class Capture {
public:
    Capture(Link& link, const CaptureOptions& options)
        : link_(link), options_(options), absent_(chosenTopics(link, options.topics)) {}

    Status run() {
        if (options_.range == Range::UpToPresentEnd) WEIR_TRY(requireTopics());
        kafka::Consumer::Options reading{.partitions = 0};
        for (const std::string& name : absent_) {
            const auto found = link_.existing.find(name);
            reading.partitions += found == link_.existing.end() ? 1 : found->second;
            if (found != link_.existing.end()) reading.topics.push_back(link_.session.topics().idOf(name));
        }
        WEIR_ASSIGN(consumer_, kafka::Consumer::open(link_.session, reading));
        WEIR_TRY(addTopics(options_.range));
        if (options_.onStarted) options_.onStarted();
        return options_.range == Range::UpToPresentEnd ? merge() : follow();
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }

private:
    Status requireTopics() const {
        for (const std::string& name : absent_) {
            if (link_.existing.contains(name)) continue;
            std::vector<std::string> known;
            known.reserve(link_.existing.size());
            for (const auto& entry : link_.existing) known.push_back(entry.first);
            return fail("Topic '", name, "' does not exist on the cluster.", suggestion(name, known));
        }
        return {};
    }

    /// Starts reading those of the absent topics that exist by now.
    Status addTopics(Range range) {
        WEIR_ASSIGN(const auto infos, link_.admin.describe(absent_));
        std::vector<TopicPartition> partitions;
        std::vector<std::string> stillAbsent;
        for (std::size_t i = 0; i < infos.size(); ++i) {
            if (infos[i].partitions == 0) stillAbsent.push_back(absent_[i]);
            appendPartitions(partitions, link_.session.topics().idOf(absent_[i]), infos[i].partitions);
        }
        absent_ = std::move(stillAbsent);
        WEIR_ASSIGN(const auto bounds, link_.admin.bounds(partitions));
        std::vector<Position> starts;
        for (std::size_t i = 0; i < partitions.size(); ++i) {
            if (range == Range::UpToPresentEnd && bounds[i].start == bounds[i].end) continue;
            starts.push_back({partitions[i], range == Range::FollowFromEnd ? bounds[i].end : bounds[i].start});
            cursors_.push_back({partitions[i], shownFormats(*link_.plan, nameOf(partitions[i])),
                                range == Range::UpToPresentEnd ? bounds[i].end : kNever});
        }
        return kafka::toResult(consumer_->add(starts));
    }

    Status merge() {
        using Head = std::pair<Millis, std::size_t>;
        std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
        const auto offer = [&](std::size_t index) -> Status {
            WEIR_ASSIGN(const bool more, awaitRecord(cursors_[index]));
            if (more) heads.emplace(cursors_[index].batch.records.front().timestamp, index);
            return {};
        };
        for (std::size_t index = 0; index < cursors_.size(); ++index) WEIR_TRY(offer(index));
        while (!heads.empty() && !link_.session.cancelled()) {
            const std::size_t index = heads.top().second;
            heads.pop();
            passOn(cursors_[index]);
            WEIR_TRY(offer(index));
        }
        return {};
    }

    /// False at the cursor's end.
    Result<bool> awaitRecord(Cursor& cursor) {
        for (Millis began = 0; cursor.batch.records.empty();) {
            if (cursor.batch.nextOffset >= cursor.end) return false;
            WEIR_TRY(refill(cursor));
            if (!cursor.batch.records.empty() || cursor.batch.nextOffset >= cursor.end) continue;
            if (began == 0) began = kafka::steadyNow();
            if (cursor.batch.caughtUp && !mayAwaitMarkers()) {
                link_.session.note("open", absl::StrCat("An open transaction hides the end of ",
                                                        link_.session.topics().describe(cursor.partition), "."));
                return false;
            }
            WEIR_TRY(link_.session.mayWait(began, "read records"));
            WEIR_TRY(idle());
        }
        return cursor.batch.records.front().offset < cursor.end;
    }

    /// One wait serves all partitions, since their ends were taken together.
    bool mayAwaitMarkers() {
        markersDue_ = std::min(markersDue_, kafka::steadyNow() + kMarkerPatience);
        return kafka::steadyNow() < markersDue_;
    }

    Status follow() {
        for (Millis nextLook = 0; !link_.session.cancelled();) {
            const std::uint64_t before = count_;
            for (Cursor& cursor : cursors_) {
                WEIR_TRY(refill(cursor));
                while (!cursor.batch.records.empty()) passOn(cursor);
            }
            if (!absent_.empty() && kafka::steadyNow() >= nextLook) {
                WEIR_TRY(addTopics(Range::FollowFromStart));
                nextLook = kafka::steadyNow() + kLookAgainAfter;
            }
            WEIR_TRY(count_ == before ? idle() : poll());
        }
        return {};
    }

    Status refill(Cursor& cursor) {
        WEIR_ASSIGN(cursor.batch, kafka::toResult(consumer_->reader(cursor.partition)->fetch()));
        return {};
    }

    void passOn(Cursor& cursor) {
        auto& records = cursor.batch.records;
        if (options_.onRecord)
            options_.onRecord({nameOf(cursor.partition), cursor.partition.partition, cursor.formats, records.front()});
        records = records.subspan(1);
        ++count_;
    }

    Status poll() {
        link_.session.flushNotes();
        ClusterEvents ignored;
        return kafka::toResult(consumer_->poll(ignored));
    }

    Status idle() {
        WEIR_TRY(poll());
        if (options_.onIdle) options_.onIdle();
        link_.session.wakeup().sleep(kLookAgainAfter);
        return {};
    }

    [[nodiscard]] const std::string& nameOf(TopicPartition partition) const {
        return link_.session.topics()[partition.topic];
    }

    Link& link_;
    const CaptureOptions& options_;
    std::vector<std::string> absent_;  ///< Chosen, and not being read yet.
    std::unique_ptr<kafka::Consumer> consumer_;
    std::vector<Cursor> cursors_;
    Millis markersDue_ = kNever;
    std::uint64_t count_ = 0;
};

}  // namespace

Result<std::uint64_t> capture(const LiveJob& job, const CaptureOptions& options) {
    std::uint64_t count = 0;
    WEIR_TRY(withLink(job, [&](Link& link) {
        Capture reading(link, options);
        const Status status = reading.run();
        count = reading.count();
        return link.session.cancelled() ? Status() : status;
    }));
    return count;
}

}  // namespace weir
