// The aggregate of a table: each change travels to its group as a value to subtract and a value to add.
#include "core/operators/aggregate/aggregation.h"
#include "core/operators/derived_table.h"
#include "core/value/pack.h"

namespace weir {
namespace {

/// In the bytes of Kafka Streams' repartition topic, whose last says what they hold.
struct Change {
    Bytes added;
    Bytes subtracted;

    static constexpr std::uint8_t kOld = 0, kNew = 1, kBoth = 2;

    [[nodiscard]] std::string_view encode(Arena& arena) const {
        if (!added || !subtracted) return pack(arena, added ? *added : *subtracted, added ? kNew : kOld);
        std::string length;  // A zigzag varint.
        std::size_t rest = added->size() << 1;
        for (; rest >= 0x80; rest >>= 7) length += static_cast<char>(rest | 0x80);
        length += static_cast<char>(rest);
        return pack(arena, length, *added, *subtracted, kBoth);
    }

    static Change decode(std::string_view bytes) {
        const int holds = bytes.empty() ? -1 : bytes.back();
        ByteReader reader(bytes.substr(0, bytes.size() - 1));
        if (holds == kNew) return {reader.rest(), std::nullopt};
        if (holds == kOld) return {std::nullopt, reader.rest()};
        std::size_t length = 0;
        for (int shift = 0; shift < 35; shift += 7) {
            const auto byte = reader.number<std::uint8_t>();
            length |= std::size_t{byte & 0x7FU} << shift;
            if (byte < 0x80) break;
        }
        const Change both{reader.take(length >> 1), reader.rest()};
        if (holds != kBoth || !reader.ok())
            throw RecordError(
                "its repartition topic holds something other than a table's changes. Give the node a new id.");
        return both;
    }
};

struct GroupSelector {
    Formula groupBy;
    Formats formats;
    bool skipsErrors;

    void operator()(Context& context, const Record& record) const {
        if (!record.latest) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const auto groupOf = [&](const Datum& value) {
            return value.isNull() ? Datum() : groupBy.key(context, {record, &value}, formats.key);
        };
        deriveChange(skipsErrors, record, groupOf, [&](const Datum& before, const Datum& after) {
            move(context, record, before.bytes(context.arena()), after.bytes(context.arena()));
        });
    }

    void move(Context& context, const Record& record, Bytes oldGroup, Bytes newGroup) const {
        Arena& arena = context.arena();
        const Bytes added = record.value.bytesAs(formats.value, arena),
                    subtracted = record.oldValue.bytesAs(formats.value, arena);
        const auto send = [&](Bytes group, const Change& change) {
            if (group)
                context.forward({Datum::ofBytes(group, formats.key), Datum::ofBytes(change.encode(arena), kBytesFormat),
                                 record.timestamp, record.headers, record.origin});
        };
        if (!newGroup && !oldGroup) context.stop(record.value.isNull() ? Cause::NullValue : Cause::NullKey, record);
        if (newGroup == oldGroup) {
            send(newGroup, {added, subtracted});
        } else {
            send(oldGroup, {std::nullopt, subtracted});
            send(newGroup, {added, std::nullopt});
        }
    }
};

struct GroupAggregator {
    StoreId storeId;
    Fold fold;
    Format rowFormat;
    bool skipsErrors;
    std::optional<StoreId> sizes;  ///< Only where a group that has emptied is to lose its row.

    void operator()(Context& context, const Record& record) const {
        Store store = context.store(storeId);
        const Change change = Change::decode(record.value.bytes(context.arena()).value_or(""));
        const std::string_view key = record.key.bytes(context.arena()).value_or("");
        const auto old = store.get(key);
        const auto write = [&](const Datum& agg) {
            publish(context, store, key, agg, old, std::max(record.timestamp, old ? old->timestamp : 0), record);
        };
        Datum agg = store.use(old);
        const bool subtracts = change.subtracted && old;
        if (subtracts) {
            const Datum row = Datum::ofBytes(change.subtracted, rowFormat);
            agg = unlessSkipped(skipsErrors, [&] { return fold.subtract(context, record, row, agg); }, agg);
        }
        try {
            if (change.added) agg = fold.add(context, record, Datum::ofBytes(change.added, rowFormat), agg);
        } catch (const RecordError&) {
            if (skipsErrors && subtracts) write(agg);
            throw;
        }
        write(sizes && resize(context, key, change, record) == 0 ? Datum() : agg);
    }

    std::int64_t resize(Context& context, std::string_view key, const Change& change, const Record& record) const {
        Store store = context.store(*sizes);
        const auto old = store.get(key);
        const std::int64_t size =
            (old ? readBigEndian<std::int64_t>(old->value) : 0) + (change.added ? 1 : 0) - (change.subtracted ? 1 : 0);
        store.put(key, pack(context.arena(), size), record.timestamp, record);
        return size;
    }
};

}  // namespace

void planRegroup(NodePlanner& node, Fold fold) {
    const Edge& input = node.table();
    const Formats grouped{node.format("keyFormat", kStringFormat), input.formats.value};
    const Formats carried{grouped.key, kBytesFormat};
    node.requestOldValues(input);
    Edge changes = node.add(
        node.id(), input,
        processorOf(GroupSelector{node.formula("groupBy", sees::row(input.formats)), grouped, node.skipsErrors()}));
    changes.formats = carried;
    const TopicId topic = node.addRepartitionTopic(node.id() + "-repartition", carried);
    node.addSink(node.id() + "-aggregate-sink", {changes}, topic, NodePlanner::internalSink(topic));
    const Edge moved = node.addSource(node.id() + "-aggregate-source", {topic}, passThrough());
    const StoreId store = addTableStore(node, {grouped.key, fold.format});
    GroupAggregator aggregator{store, std::move(fold), grouped.value, node.skipsErrors()};
    std::vector<StoreId> stores{store};
    if (node.builder().plan().options.dropEmptiedGroups)
        aggregator.sizes = stores.emplace_back(node.addStore({.name = node.id() + ".sizes", .opaque = true}));
    node.output(node.asTable(
        node.add(node.id() + "-aggregate", moved, processorOf(std::move(aggregator)), std::move(stores)), store));
}

}  // namespace weir
