#include "core/operators/buffered_record.h"
#include "core/operators/operator.h"

namespace weir {
namespace {

constexpr std::string_view kWindowCloses = "windowCloses";

struct Suppression {
    StoreId store;
    ClockId streamTime;
    Millis wait;
    bool untilWindowCloses;
    std::int64_t maxRecords;

    void operator()(Context& context, const Record& record) const {
        // Kafka Streams marks the layout of these changelog records with the header v=3.
        static constexpr std::string_view kVersionHeader("\0\0\0\1v\0\0\0\1\3", 10);
        Store buffer = context.store(store);
        const Formats& formats = buffer.spec().formats;
        Arena& arena = context.arena();
        const std::string_view key = record.key.bytesAs(formats.key, arena).value();
        if (record.glimpse == Glimpse::Withdrawn) {
            if (!buffer.get(key)) context.forward(record);
            return;
        }
        const Millis now = context.advance(streamTime, record.timestamp);

        BufferedRecord entry{
            record.timestamp, record.origin, record.headers, {}, record.value.bytesAs(formats.value, arena)};
        if (const auto row = buffer.get(key)) {
            const BufferedRecord earlier = BufferedRecord::decode(row->value, context);
            entry.priorValue = earlier.priorValue;
            entry.bufferTime = earlier.bufferTime;
            context.stop(Cause::Superseded, earlier.toRecord(key, formats));
        } else {
            entry.priorValue = record.oldValue.bytesAs(formats.value, arena);
            entry.bufferTime = untilWindowCloses ? record.key.window()->end : record.timestamp;
        }
        buffer.put(key, entry.encode(context), record.timestamp, {.headers = kVersionHeader});
        if (entry.bufferTime > now - wait) context.hold(record, entry.bufferTime + wait);

        release(context, buffer, buffer.rowsByTime(0, now - wait), record);
        if (buffer.rowCount() > maxRecords)
            release(context, buffer,
                    buffer.rowsByTime(0, kNever, static_cast<std::size_t>(buffer.rowCount() - maxRecords)), record);
    }

    void release(Context& context, Store& buffer, const std::vector<StoredRow>& rows, const Record& trigger) const {
        for (const StoredRow& row : rows) {
            const Arena::Scope oneRow(context.arena());
            const Record update = BufferedRecord::decode(row.value, context).toRecord(row.key, buffer.spec().formats);
            context.release(buffer, row.key, update, [&] {
                buffer.put(row.key, std::nullopt, trigger.timestamp, {});
                untilWindowCloses&& update.value.isNull() ? context.stop(Cause::NullValue, update)
                                                          : context.forward(update);
            });
        }
    }
};

/// A key that waits in the buffer still has its earlier value.
class SuppressedView final : public TableView {
public:
    SuppressedView(std::shared_ptr<const TableView> parent, StoreId store)
        : parent_(std::move(parent)), store_(store) {}

    Found find(Context& context, const Datum& key, Millis asOf) const override {
        Store buffer = context.store(store_);
        const Bytes bytes = key.bytesAs(buffer.spec().formats.key, context.arena());
        const auto row = bytes ? buffer.get(*bytes) : std::nullopt;
        if (!row) return parent_->find(context, key, asOf);
        return {Datum::ofBytes(BufferedRecord::decode(row->value, context).priorValue, buffer.spec().formats.value)};
    }

    void noteGlimpse(Context& context, const Datum& key) const override { parent_->noteGlimpse(context, key); }

private:
    std::shared_ptr<const TableView> parent_;
    StoreId store_;
};

void planSuppress(NodePlanner& node) {
    const Edge& input = node.table();
    if (input.history) NodePlanner::refuse("from", "a versioned table cannot be suppressed. Remove its 'history'.");
    const bool final = node["until"].string() == kWindowCloses;
    if (final) node.forbid("maxRecords", "a final result cannot be emitted early.");
    if (final && !input.windowClosesAfter)
        NodePlanner::refuse("until",
                            "windowCloses needs a windowed aggregate above. Add a window there, or give a duration.");
    node.requestOldValues(input);
    const StoreId store = node.addStore({.name = node.id() + "-store",
                                         .formats = input.formats,
                                         .indexedByTime = true,
                                         .opaque = true,
                                         .holdsBack = true,
                                         .logsHeaders = true});
    const Suppression suppression{store, node.addClock(node.id() + "/time"),
                                  final ? *input.windowClosesAfter : NodePlanner::duration(node["until"]), final,
                                  node.has("maxRecords") ? node["maxRecords"].integer() : kNever};
    Edge calm = node.takingWithdrawals(node.add(node.id(), input, processorOf(suppression), {store}));
    calm.view = std::make_shared<SuppressedView>(input.view, store);
    calm.viewStores.insert(calm.viewStores.begin(), store);
    node.output(std::move(calm));
}

}  // namespace

Operator suppressOperator() {
    SettingSpec until = required(duration(
        "until", "windowCloses for one final result a window, or how long to hold a key's updates.", "windowCloses"));
    until.choices = {std::string(kWindowCloses)};
    return {
        {.op = "suppress",
         .category = Category::Table,
         .summary = "Holds a table's updates back, and emits only the last of each key.",
         .details =
             "Time is that of the records that reach it, so only a later record releases one: a commit or the wall clock never does, and a cache above delays it. `windowCloses` swallows tombstones.",
         .settings = {until,
                      {.name = "maxRecords",
                       .type = SettingType::Count,
                       .help = "With a duration: emits the oldest early when more keys than this wait.",
                       .example = "10000"}}},
        planSuppress};
}

}  // namespace weir
