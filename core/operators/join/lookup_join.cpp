// A stream with a table or a global table.
#include "core/operators/buffered_record.h"
#include "core/operators/join/join.h"
#include "core/value/pack.h"

namespace weir {
namespace {

struct Lookup {
    Joiner joiner;
    std::shared_ptr<const TableView> table;
    std::optional<Formula> on;
    Format tableKey;

    void operator()(Context& context, const Record& record) const {
        if (record.value.isNull()) {
            context.stop(Cause::NullValue, record);
            return;
        }
        const Datum key = on ? on->key(context, {record}, tableKey) : record.key;
        const Datum partner = table->find(context, key, record.timestamp).value;
        if (partner.isNull() && joiner.type == JoinType::Inner) {
            context.stop(key.isNull() ? Cause::NullKey : Cause::NoPartner, record);
        } else {
            context.forward(record.withValue(joiner.join(context, record, record.value, partner)));
        }
    }
};

/// Holds records until stream time has passed their grace, so that the table's versions for their time have arrived.
struct DelayedLookup {
    Lookup lookup;
    StoreId store;
    ClockId streamTime;
    ClockId sequence;
    Millis grace;

    void operator()(Context& context, const Record& record) const {
        constexpr std::uint8_t kPrefix = 0;
        constexpr std::size_t kKeyStart = sizeof(kPrefix) + sizeof(Millis);
        if (record.key.isNull() || record.value.isNull() ||
            record.timestamp < context.advance(streamTime, record.timestamp) - grace) {
            lookup(context, record);
            return;
        }
        Arena& arena = context.arena();
        Store buffer = context.store(store);
        const Formats& formats = buffer.spec().formats;
        const BufferedRecord entry{
            record.timestamp, record.origin, record.headers, {}, record.value.bytesAs(formats.value, arena)};
        buffer.put(pack(arena, kPrefix, record.timestamp, *record.key.bytesAs(formats.key, arena),
                        context.nextSequence(sequence)),
                   entry.encode(context), record.timestamp, record);

        const Millis due = context.clock(streamTime) - grace;
        if (record.timestamp > due) context.hold(record, record.timestamp + grace);
        if (due < 0) return;
        std::vector<StoredRow> rows;
        buffer.scan("", pack(arena, kPrefix, due + 1), [&](const StoredRow& row) { return rows.push_back(row), true; });
        for (const StoredRow& row : rows) {
            const Arena::Scope oneRow(arena);

            const Record held =
                BufferedRecord::decode(row.value, context)
                    .toRecord(row.key.substr(kKeyStart, row.key.size() - kKeyStart - sizeof(std::int32_t)), formats);
            context.release(buffer, row.key, held, [&] {
                buffer.put(row.key, std::nullopt, record.timestamp, record);
                lookup(context, held);
            });
        }
    }
};

}  // namespace

void planLookupJoin(NodePlanner& node, const Joiner& joiner) {
    const Edge& table = node.anyInput(1);
    const bool global = table.kind == Edge::Kind::GlobalTable;
    const Edge stream = global ? node.stream(0) : node.repartitionIfRekeyed(node.id(), node.stream(0));
    if (!global) node.coPartition({stream, table});
    if (global && stream.formats.key != table.formats.key)
        node.require("on", "The sides' key formats differ, so say how to compute the global table's key.");
    if (table.formats.key.windowed()) node.forbid("on", "a windowed key cannot be computed.");

    const Lookup lookup{joiner, table.view, node.optionalFormula("on", sees::row(stream.formats)), table.formats.key};
    std::vector<StoreId> stores = global ? std::vector<StoreId>() : table.viewStores;
    std::shared_ptr<const Processor> processor = processorOf(lookup);
    if (node.has("grace")) {
        const Millis grace = NodePlanner::duration(node["grace"]);
        if (grace > *table.history)
            NodePlanner::refuse("grace",
                                absl::StrCat("is longer than the table's history of ", formatDuration(*table.history),
                                             ". Shorten it, or lengthen that."));
        stores.push_back(node.addStore({.name = node.id() + "-Buffer",
                                        .formats = stream.formats,
                                        .scanned = true,
                                        .opaque = true,
                                        .holdsBack = true}));
        processor = processorOf(DelayedLookup{lookup, stores.back(), node.addClock(node.id() + "/time"),
                                              node.addClock(node.id() + "/sequence"), grace});
    }
    const Edge joined = node.add(node.id(), stream, std::move(processor), std::move(stores));
    if (joiner.type == JoinType::Left) node.builder().acceptNullKeys(joined.node);
    node.output(withValueFormat(joined, joiner.format));
}

}  // namespace weir
