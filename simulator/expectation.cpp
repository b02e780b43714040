#include "simulator/expectation.h"

#include <algorithm>

#include "core/base/text.h"
#include "simulator/comparison.h"

namespace weir {
namespace {

Status compare(const Json::Array& wanted, std::string got, std::string_view what) {
    std::string text;
    for (const Json& line : wanted) absl::StrAppend(&text, line.dump(), "\n");
    JsonLines expected = JsonLines::ofText(std::move(text), "the expected list"),
              actual = JsonLines::ofText(std::move(got), "the run");
    WEIR_ASSIGN(const std::string difference, compareOutput(expected, actual, false));
    if (difference.empty()) return {};
    return fail(what, " not as expected; in the list:\n", difference);
}

}  // namespace

Status checkOutputs(const Broker& broker, std::size_t first, const Json& records) {
    std::string lines;
    Arena arena;
    for (std::size_t i = first; i < broker.outputCount(); ++i) appendRecordLine(lines, broker.output(i), arena);
    return compare(records.items(), std::move(lines), "the output is");
}

Status checkStore(Fleet& fleet, const Plan& plan, const std::string& store, const Json& rows) {
    std::vector<std::string> names;
    names.reserve(plan.stores.size());
    for (const StorePlan& each : plan.stores) names.push_back(each.spec.name);
    if (!std::ranges::contains(names, store))
        return fail("there is no store '", abbreviate(store), "'. A script's store is named <id>-<store>.",
                    suggestion(store, names));

    // By partition, key and time. A global store is on every instance, and a cached update covers the row below it.
    std::map<std::tuple<std::int32_t, std::string, Millis>, std::string> found;
    Arena arena;
    for (auto& [id, instance] : fleet.instances) {
        const auto take = [&](const StoreRow& row) {
            const StoreSpec& spec = instance.plan->stores[row.store].spec;
            if (spec.name != store) return;
            const bool timed = spec.layout != StoreSpec::Layout::KeyValue && !row.window;
            std::string& line =
                found[{row.partition, std::string(*row.key.bytes(arena)), timed ? row.timestamp : 0}] = {};
            const Formats formats = spec.opaque ? Formats{kBytesFormat, kBytesFormat} : spec.formats;
            if (!row.value.isNull())
                appendRecordLine(
                    line,
                    {store, row.partition, formats, {row.key.bytes(arena), row.value.bytes(arena), {}, row.timestamp}},
                    arena);
        };
        if (!instance.worker) continue;
        instance.worker->visitStores(instance.disk, SIZE_MAX, take);
        instance.worker->visitCaches(instance.disk, SIZE_MAX, take);
    }
    std::string lines;
    for (const auto& [place, line] : found) lines += line;
    Json::Array wanted = rows.items();
    for (const auto& [key, value] : rows.fields()) wanted.emplace_back(Json::Object{{"key", key}, {"value", value}});
    return compare(wanted, std::move(lines), absl::StrCat("the rows of '", store, "' are"));
}

}  // namespace weir
