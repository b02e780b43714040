#include "core/operators/join/unmatched_records.h"

#include <algorithm>

#include "core/value/pack.h"

namespace weir {
namespace {

constexpr std::uint8_t kListMarker = 1;
constexpr std::size_t kListHeadSize = sizeof(kListMarker) + sizeof(std::int32_t);

constexpr std::int32_t kLongestList = 16;
/// Set in the side byte of a spill row, whose key ends in an int32 sequence number.
constexpr std::uint8_t kSpill = 2;

std::uint8_t sideByte(bool isLeft, std::uint8_t flags = 0) { return (isLeft ? 1 : 0) | flags; }
bool isSpill(const StoredRow& row) { return (row.key[sizeof(Millis)] & kSpill) != 0; }
std::string_view keyOfRow(const StoredRow& row) {
    return row.key.substr(sizeof(Millis) + 1,
                          row.key.size() - sizeof(Millis) - 1 - (isSpill(row) ? sizeof(std::int32_t) : 0));
}
Millis timeOfRow(std::string_view rowKey) { return readBigEndian<Millis>(rowKey); }
bool isLeftRow(const StoredRow& row) { return (row.key[sizeof(Millis)] & 1) != 0; }
std::int32_t lengthOfList(std::string_view list) { return readBigEndian<std::int32_t>(list, sizeof(kListMarker)); }

}  // namespace

void UnmatchedRecords::hold(Context& context, const Entry& entry, const Record& cause) const {
    Arena& arena = context.arena();
    Store store = context.store(storeId);
    const std::string_view rowKey = pack(arena, entry.time, sideByte(entry.isLeft), entry.key);
    auto old = store.get(rowKey);
    if (old && lengthOfList(old->value) >= kLongestList) {
        store.put(pack(arena, entry.time, sideByte(entry.isLeft, kSpill), entry.key, context.nextSequence(spills)),
                  old->value, cause.timestamp, cause);
        old.reset();
    }
    std::ignore = store.use(old);
    store.put(
        rowKey,
        pack(arena, kListMarker, old ? lengthOfList(old->value) + 1 : 1, old ? old->value.substr(kListHeadSize) : "",
             static_cast<std::int32_t>(entry.value.size() + 1), sideByte(entry.isLeft), entry.value),
        cause.timestamp, cause);
    Millis& earliest = context.clock(gate);
    earliest = earliest == kNoTime ? entry.time : std::min(earliest, entry.time);
    Millis& released = context.clock(releasedBefore[sideByte(entry.isLeft)]);
    released = std::min(released, entry.time);
}

void UnmatchedRecords::cancel(Context& context, Millis time, bool isLeft, std::string_view key,
                              const Record& cause) const {
    Store store = context.store(storeId);
    const std::string_view rowKey = pack(context.arena(), time, sideByte(isLeft), key);
    if (!store.get(rowKey)) return;
    std::vector<std::string_view> rowKeys{rowKey};
    const std::string_view spill = pack(context.arena(), time, sideByte(isLeft, kSpill), key);
    store.scan(spill, pack(context.arena(), spill, std::int32_t{-1}), [&](const StoredRow& row) {
        if (keyOfRow(row) == key) rowKeys.push_back(row.key);
        return true;
    });
    for (const std::string_view each : rowKeys) store.put(each, std::nullopt, cause.timestamp, cause);
}

/// Kafka Streams reads the store in order until it has seen an open record of each side, and keeps the time of the next
/// one, or else of the last. This finds the same time without reading what lies between.
Millis UnmatchedRecords::nextGate(Context& context, Store& store, Millis now) const {
    const std::optional<std::string_view> last = store.lastKey();
    if (!last) return kNoTime;
    StoredRow later;
    for (const bool isLeft : {false, true}) {
        std::optional<StoredRow> firstOpen;
        store.scan(pack(context.arena(), std::max<Millis>(0, now - waits[sideByte(isLeft)])), std::nullopt,
                   [&](const StoredRow& row) {
                       if (isLeftRow(row) == isLeft) firstOpen = row;
                       return !firstOpen;
                   });
        if (!firstOpen) return timeOfRow(*last);
        if (firstOpen->key > later.key) later = *firstOpen;
    }
    Millis next = timeOfRow(later.key);
    if (lengthOfList(later.value) > 1) return next;
    store.scan(pack(context.arena(), later.key, std::uint8_t{0}), std::nullopt,
               [&](const StoredRow& row) { return next = timeOfRow(row.key), false; });
    return next;
}

std::vector<UnmatchedRecords::Entry> UnmatchedRecords::takeDue(Context& context, bool isLeft,
                                                               const Record& trigger) const {
    const Millis now = trigger.timestamp;
    if (context.clock(gate) == kNoTime || context.clock(gate) + waits[sideByte(isLeft)] >= now) return {};
    Store store = context.store(storeId);
    std::vector<StoredRow> rows;
    for (const bool side : {false, true}) {
        const Millis until = now - waits[sideByte(side)];
        if (until <= 0) continue;
        const Millis from = std::max<Millis>(0, std::exchange(context.clock(releasedBefore[sideByte(side)]), until));
        store.scan(pack(context.arena(), from), pack(context.arena(), until), [&](const StoredRow& row) {
            if (isLeftRow(row) == side) rows.push_back(row);
            return true;
        });
    }
    context.clock(gate) = nextGate(context, store, now);
    std::ranges::stable_sort(rows, {}, [](const StoredRow& row) {
        return std::tuple(timeOfRow(row.key), isLeftRow(row), keyOfRow(row), !isSpill(row));
    });
    std::vector<Entry> due;
    for (const StoredRow& row : rows) {
        store.put(row.key, std::nullopt, trigger.timestamp, trigger);
        for (ByteReader list(row.value.substr(kListHeadSize)); !list.rest().empty();) {
            const std::string_view item = list.sized().value_or("");
            if (!item.empty())
                due.push_back({timeOfRow(row.key), isLeftRow(row), keyOfRow(row), item.substr(1), row.key});
        }
    }
    return due;
}

}  // namespace weir
