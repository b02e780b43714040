#include "core/operators/process/script_run.h"

#include <absl/container/inlined_vector.h>

namespace weir {
namespace {

class StoreBackedHost final : public ScriptHost {
public:
    StoreBackedHost(const ScriptSetting& setting, Context& context, const Operands& operands)
        : setting_(setting),
          context_(context),
          arena_(context.arena()),
          operands_(operands),
          record_(operands.record) {}

    bool forwarded = false;

    Value get(std::size_t target, Value key) override {
        const ScriptSetting::Target& named = setting_.targets[target];
        const std::string_view bytes = keyBytes(target, key);
        if (named.table)
            return named.table->find(context_, Datum::ofBytes(bytes, named.keyFormat), kNever).value.value(arena_);
        Store store = storeOf(target);
        const auto row = store.get(bytes);
        return row ? valueIn(store, *row) : Value();
    }

    Value all(std::size_t target) override { return rows(target, "", std::nullopt, ""); }

    Value range(std::size_t target, Value from, Value to) override {
        return rows(target, from.isNull() ? "" : keyBytes(target, from), to.isNull() ? Bytes() : keyBytes(target, to),
                    "");
    }

    Value prefix(std::size_t target, Value start) override {
        const std::string_view bytes = start.is(Kind::String) ? start.asText() : keyBytes(target, start);
        return rows(target, bytes, std::nullopt, bytes);
    }

    void put(std::size_t target, Value key, Value value) override {
        write(storeOf(target), keyBytes(target, key), value);
    }

    Value fetch(std::size_t target, Value key, std::int64_t fromMs, std::int64_t toMs) override {
        Store store = storeOf(target);
        Items items;
        store.scanKey(keyBytes(target, key), {fromMs, toMs, store.clock() - store.spec().retention + 1},
                      [&](const StoredRow& row) {
                          items.push_back(entry("ts", Value::ofInt(store.timeOf(row)), valueIn(store, row)));
                          return true;
                      });
        return listOf(items);
    }

    void putAt(std::size_t target, Value key, Value value, std::int64_t timeMs) override {
        const Store store = storeOf(target);
        write(store, store.windowKey(keyBytes(target, key), checkedTime(timeMs)), value);
    }

    void forward(Value key, Value value, std::optional<std::int64_t> timeMs, std::optional<Value> headers) override {
        // What the nodes below make is of no use to the script, which may forward millions of times.
        const Arena::Scope downstream(arena_);
        const Result<Headers> written = headers ? headersFromMap(*headers, arena_) : record_.headers;
        if (!written) throw RecordError("forward: " + written.error().message + ".");
        forwarded = true;
        context_.forward({outputKey(key), operands_.datumOf(value, setting_.output.value),
                          checkedTime(timeMs.value_or(record_.timestamp)), *written, record_.origin});
    }

private:
    using Items = absl::InlinedVector<Value, 8>;

    static Millis checkedTime(Millis time) {
        if (time < 0 || time > kLatestTime)
            throw RecordError(absl::StrCat(time, " is not a valid timestamp. Give milliseconds since 1970."));
        return time;
    }

    Store storeOf(std::size_t target) { return context_.store(setting_.targets[target].store); }
    Value valueIn(const Store& store, const StoredRow& row) { return store.use(row).value(arena_); }

    std::string_view keyBytes(std::size_t target, Value key) {
        const Format& format = setting_.targets[target].keyFormat;
        const Bytes bytes = (record_.key.holds(key, format) ? record_.key : Datum::ofValue(key, format)).bytes(arena_);
        if (!bytes)
            throw RecordError(
                "a store's key is null. Guard the call with 'if (key != null)', or filter such records out.");
        return *bytes;
    }

    Datum outputKey(Value key) {
        const Format& format = setting_.output.key;
        if (record_.key.holds(key, format)) return record_.key;
        const Bytes bytes = Datum::ofValue(key, format).bytes(arena_);
        if (!bytes || !format.windowed()) return Datum::ofBytes(bytes, format);
        if (!record_.key.window())
            throw RecordError(
                "forward: with keepsKey the key needs a window, and here there is none. Turn keepsKey off.");
        return Datum::ofBytes(format.withWindow(*bytes, *record_.key.window(), arena_), format);
    }

    void write(Store store, std::string_view rowKey, Value value) {
        store.put(rowKey, operands_.datumOf(value, store.spec().formats.value).bytes(arena_), record_.timestamp,
                  record_);
    }

    Value rows(std::size_t target, std::string_view from, Bytes to, std::string_view prefix) {
        Store store = storeOf(target);
        Items items;
        store.scan(from, to, [&](const StoredRow& row) {
            if (!row.key.starts_with(prefix)) return false;
            items.push_back(entry("key", store.keyOf(row.key).value(arena_), valueIn(store, row)));
            return true;
        });
        return listOf(items);
    }

    Value entry(std::string_view name, Value first, Value value) {
        MapBuilder map(arena_, 2);
        map.put(Value::ofString(name), first);
        map.put(Value::ofString("value"), value);
        return map.finish();
    }

    Value listOf(const Items& items) {
        const std::span<Value> list = arena_.allocate<Value>(items.size());
        std::ranges::copy(items, list.begin());
        return Value::ofList(list);
    }

    const ScriptSetting& setting_;
    Context& context_;
    Arena& arena_;
    const Operands& operands_;
    const Record& record_;
};

}  // namespace

bool runScript(const Script& script, Sees read, std::string_view label, const ScriptSetting& setting, Context& context,
               const Record& record) {
    const Operands operands{record};
    Operands::Slots slots;
    operands.fill(slots, read, context);
    StoreBackedHost host(setting, context, operands);
    if (const Status status = script.run(slots, host, context.arena()); !status)
        throw RecordError(absl::StrCat(label, ": ", status.error().message));
    return host.forwarded;
}

}  // namespace weir
