#include "core/operators/aggregate/windows.h"

namespace weir {
namespace {

/// One record's work. A record at t defines a left window, which ends at t, and a right window, which starts at t + 1
/// and exists once it holds a record. A stored window's timestamp is that of its latest record.
class SlidingUpdate {
public:
    SlidingUpdate(const WindowedAggregate& aggregate, Context& context, Store& store, const Record& record,
                  std::string_view key, Millis closeTime)
        : aggregate_(aggregate),
          context_(context),
          store_(store),
          record_(record),
          key_(key),
          time_(record.timestamp),
          size_(aggregate.windows.size),
          closeTime_(closeTime) {}

    void applyToFullWindows() {
        std::optional<StoredRow> before;
        bool hasLeftWindow = false, repeatedTime = false;
        scan(time_ - 2 * size_, true, [&](const StoredRow& row, Millis start) {
            if (start + size_ < time_) {
                before = row;
                previousTime_ = row.timestamp;
                return false;
            }
            if (start + size_ > time_ && !later_) later_ = row;
            addTo(start, row, true);
            if (start + size_ > time_) return true;
            hasLeftWindow = true;
            previousTime_ = row.timestamp;
            repeatedTime = row.timestamp >= time_;
            return !repeatedTime;
        });
        if (repeatedTime) return;
        if (previousTime_ && *previousTime_ + 1 + size_ >= time_) openPreviousRightWindow();
        if (!hasLeftWindow)
            addTo(time_ - size_, previousTime_ && *previousTime_ >= time_ - size_ ? before : std::nullopt, false);
        openRightWindow();
    }

    /// Before one window's length has passed since 1970, the window from 0 stands in for every left window.
    void applyNearZero() {
        std::optional<StoredRow> first;
        scan(0, false, [&](const StoredRow& row, Millis start) {
            if (start == 0) {
                first = row;
                if (row.timestamp < time_) previousTime_ = row.timestamp;
            } else {
                later_ = row;
                addTo(start, row, true);
            }
            return true;
        });
        if (!later_) later_ = first;
        openRightWindow();
        if (previousTime_) openPreviousRightWindow();
        addTo(0, first, true);
    }

private:
    /// Visits the key's windows that start from `from` up to the record, and notes whether its right window exists.
    template <class Visit>
    void scan(Millis from, bool backwards, Visit visit) {
        store_.scanKey(key_, {from, time_ + 1, aggregate_.oldestVisible(store_), backwards}, [&](const StoredRow& row) {
            starts_.push_back(store_.timeOf(row));
            return starts_.back() == time_ + 1 || visit(row, starts_.back());
        });
    }

    /// Adds the record to `base`, which is this window's row if `isOwnRow`, and otherwise what a new window starts
    /// from.
    void addTo(Millis start, const std::optional<StoredRow>& base, bool isOwnRow) {
        const std::string_view rowKey = store_.windowKey(key_, start);
        if (start + size_ < closeTime_ || aggregate_.hasLeftStore(store_, rowKey, start)) {
            if (!std::exchange(missedOne_, true)) context_.stop(Cause::Late, record_);
            return;
        }
        const auto old = isOwnRow ? base : std::nullopt;
        const Datum result = aggregate_.fold.add(context_, record_, record_.value, store_.use(base));
        publish(context_, store_, rowKey, result, old, std::max(time_, old ? old->timestamp : 0), record_);
    }

    void openPreviousRightWindow() {
        if (!std::ranges::contains(starts_, *previousTime_ + 1)) addTo(*previousTime_ + 1, std::nullopt, false);
    }

    void openRightWindow() {
        if (!later_ || later_->timestamp <= time_ || std::ranges::contains(starts_, time_ + 1)) return;
        publish(context_, store_, store_.windowKey(key_, time_ + 1), store_.use(later_), std::nullopt,
                later_->timestamp, record_);
    }

    const WindowedAggregate& aggregate_;
    Context& context_;
    Store& store_;
    const Record& record_;
    std::string_view key_;
    Millis time_;
    Millis size_;
    Millis closeTime_;
    std::vector<Millis> starts_;
    std::optional<Millis> previousTime_;  ///< Of the key's record before this one.
    std::optional<StoredRow> later_;      ///< The last window to start at or before the record, as it was.
    bool missedOne_ = false;
};

}  // namespace

std::shared_ptr<const Processor> slidingWindowAggregator(WindowedAggregate aggregate) {
    return processorOf([self = std::move(aggregate)](Context& context, const Record& record) {
        const Bytes key = self.keyOf(context, record);
        if (!key) return;
        if (record.value.isNull()) {
            context.stop(Cause::NullValue, record);
            return;
        }
        const Windows& windows = self.windows;
        const Millis now = context.advance(self.streamTime, record.timestamp);
        const Millis closeTime = now - windows.grace;
        if (record.timestamp + windows.size < closeTime) {
            context.late(record, record.timestamp + windows.size + windows.closesAfter(), now);
            return;
        }
        Store store = context.store(self.storeId);
        if (windows.emitOnClose) context.hold(record, record.timestamp + windows.closesAfter());
        SlidingUpdate update(self, context, store, record, *key, closeTime);
        if (record.timestamp < windows.size) {
            update.applyNearZero();
            return;
        }
        update.applyToFullWindows();
        self.emitClosed(context, store, closeTime - windows.size - 1, record);
    });
}

}  // namespace weir
