#include "core/plan/processor.h"

#include "core/value/pack.h"

namespace weir {
namespace {

class StoreView final : public TableView {
public:
    explicit StoreView(StoreId store) : store_(store) {}

    Found find(Context& context, const Datum& key, Millis asOf) const override {
        Store store = context.store(store_);
        const StoreSpec& spec = store.spec();
        const Bytes bytes = rowKey(key, spec, context.arena());
        if (!bytes) return {};
        const auto row =
            spec.layout == StoreSpec::Layout::Versioned ? VersionedStore(store).asOf(*bytes, asOf) : store.get(*bytes);
        if (!row) {
            store.note(RowAccess::Miss, bytes,
                       spec.formats.key.innerBytes(*key.bytesAs(spec.formats.key, context.arena())));
            return {};
        }
        return {store.use(row), spec.layout == StoreSpec::Layout::Session ? store.timeOf(*row) : row->timestamp};
    }

    void noteGlimpse(Context& context, const Datum& key) const override {
        Store store = context.store(store_);
        store.noteGlimpse(*rowKey(key, store.spec(), context.arena()));
    }

private:
    static Bytes rowKey(const Datum& key, const StoreSpec& spec, Arena& arena) {
        const Bytes bytes = key.bytesAs(spec.formats.key, arena);
        return bytes && spec.layout == StoreSpec::Layout::Window ? pack(arena, *bytes, std::int32_t{0}) : bytes;
    }

    StoreId store_;
};

}  // namespace

std::shared_ptr<const Processor> passThrough() {
    return processorOf([](Context& context, const Record& record) { context.forward(record); });
}

std::shared_ptr<const TableView> viewOfStore(StoreId store) { return std::make_shared<StoreView>(store); }

}  // namespace weir
