#include "core/operators/materialize.h"

namespace weir {
namespace {

void putVersion(Context& context, const Store& store, std::string_view key, const Record& record) {
    VersionedStore versions(store);
    Record update = record;
    update.oldValue = store.spec().sendsOldValues ? store.valueOf(versions.asOf(key, kNever)) : Datum();
    const auto put =
        versions.putVersion(key, record.value.bytesAs(store.spec().formats.value, context.arena()), record.timestamp);
    update.latest = put == VersionedStore::Put::Latest;
    put == VersionedStore::Put::TooOld ? context.stop(Cause::Late, record) : context.forward(update);
}

}  // namespace

SettingSpec historySetting() {
    return duration("history", "Keeps versions for this long, so that a join sees the row as of its own record's time.",
                    "1h");
}

StoreId addTableStore(NodePlanner& node, const Formats& formats) {
    if (!node.has("history")) return node.addStore({.name = node.id(), .formats = formats, .cached = true});
    return node.addStore({.name = node.id(),
                          .layout = StoreSpec::Layout::Versioned,
                          .formats = formats,
                          .retention = NodePlanner::duration(node["history"])});
}

Edge addTableWriter(NodePlanner& node, const std::string& name, const Edge& from, StoreId storeId) {
    const auto write = [storeId](Context& context, const Record& record) {
        Store store = context.store(storeId);
        const Bytes key = record.key.bytesAs(store.spec().formats.key, context.arena());
        if (!key) {
            context.stop(Cause::NullKey, record);
        } else if (store.spec().layout == StoreSpec::Layout::Versioned) {
            putVersion(context, store, *key, record);
        } else {
            // Kafka Streams always reads first, which puts the row in the cache.
            publish(context, store, *key, record.value, store.get(*key), record.timestamp, record);
        }
    };
    return node.asTable(node.add(name, from, processorOf(write), {storeId}), storeId);
}

void publish(Context& context, Store& store, std::string_view rowKey, const Datum& value,
             const std::optional<StoredRow>& old, Millis timestamp, const Record& cause) {
    const StoreSpec& spec = store.spec();
    store.put(rowKey, value.bytesAs(spec.formats.value, context.arena()), timestamp, cause);
    // A store that is indexed by time emits when its windows close.
    if (spec.cached || spec.indexedByTime) return;
    Record update{store.keyOf(rowKey), value,        timestamp,
                  cause.headers,       cause.origin, spec.sendsOldValues ? store.valueOf(old) : Datum()};
    if (spec.layout == StoreSpec::Layout::Session) {
        update.timestamp = update.key.window()->end;
        update.headers = {};
    }
    context.forward(update);
}

}  // namespace weir
