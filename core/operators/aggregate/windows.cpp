#include "core/operators/aggregate/windows.h"

#include "core/pipeline/settings.h"

namespace weir {
namespace {

constexpr std::array<std::string_view, 4> kWindowTypes{"tumbling", "hopping", "sliding", "session"};
constexpr Millis kMostWindowsOfRecord = 100'000;

SettingSpec onlyFor(std::vector<std::string> types, SettingSpec setting) {
    setting.forTypes = std::move(types);
    return required(std::move(setting));
}

}  // namespace

SettingSpec windowSetting() {
    return {
        .name = "window",
        .type = SettingType::Object,
        .help = "Aggregates each window of event time apart.",
        .fields = {
            {.name = "type",
             .type = SettingType::Choice,
             .help = "The kind of window.",
             .required = true,
             .choices = {kWindowTypes.begin(), kWindowTypes.end()}},
            onlyFor(
                {"tumbling", "hopping", "sliding"},
                duration("size", "The window's length; for sliding windows, the largest difference in time.", "5m")),
            onlyFor({"hopping"}, duration("advance", "How often a window starts.", "1m")),
            onlyFor({"session"}, duration("gap", "The longest pause within a session.", "30m")),
            required(duration("grace", "How long after its end a window still takes records.", "1m")),
            duration("retention", "How long windows stay in the store; the least that works if not stated.", "1d")}};
}

SettingSpec onLateSetting() {
    return {.name = "onLate",
            .type = SettingType::ErrorPolicy,
            .help = "What happens to a record that no window takes any more; it is skipped if not stated."};
}

std::optional<Windows> Windows::of(const NodePlanner& node) {
    const Json& window = node["window"];
    if (window.isNull()) {
        for (const char* setting : {"emit", "onLate"}) node.forbid(setting, "it needs a 'window'.");
        return std::nullopt;
    }
    Windows read{.type = toChoice<Type>(window["type"], kWindowTypes),
                 .grace = NodePlanner::duration(window["grace"]),
                 .emitOnClose = node["emit"].string() == "close"};
    read.size = NodePlanner::duration(window[read.type == Type::Session ? "gap" : "size"]);
    read.advance = read.type == Type::Hopping ? NodePlanner::duration(window["advance"]) : read.size;
    const Millis least = read.size * (read.type == Type::Sliding ? 2 : 1) + read.grace;
    read.retention = window.has("retention") ? NodePlanner::duration(window["retention"]) : least;
    if (read.size == 0 && read.type != Type::Session)
        NodePlanner::refuse("window", "size: is 0. Make it at least 1ms.");
    if (read.type == Type::Hopping && (read.advance == 0 || read.advance > read.size))
        NodePlanner::refuse("window", "advance: must be from 1ms up to the size.");
    if (read.type == Type::Hopping && read.size / read.advance > kMostWindowsOfRecord) {
        NodePlanner::refuse("window", absl::StrCat("advance: puts each record in more windows than the limit of ",
                                                   kMostWindowsOfRecord, ". Make it longer."));
    }
    if (read.retention < least)
        NodePlanner::refuse("window",
                            absl::StrCat("retention: would drop windows that are still in use. Make it at least ",
                                         formatDuration(least), "."));
    return read;
}

Millis Windows::closesAfter() const {
    // Sliding windows and sessions include their end.
    return type == Type::Session ? size + grace + 1 : type == Type::Sliding ? grace + 1 : grace;
}

StoreSpec Windows::store(std::string name, Formats formats) const {
    const bool sessions = type == Type::Session, readsRanges = sessions || type == Type::Sliding;
    formats.key.windowing = sessions ? Format::Windowing::Session : Format::Windowing::Time;
    formats.key.windowSize = sessions ? 0 : size;
    return {.name = std::move(name),
            .layout = sessions ? StoreSpec::Layout::Session : StoreSpec::Layout::Window,
            .formats = formats,
            .retention = retention,
            .keptLonger = readsRanges ? size + 1 : 0,
            .scanned = readsRanges,
            .indexedByTime = emitOnClose,
            .cached = !(emitOnClose && readsRanges)};
}

Bytes WindowedAggregate::keyOf(Context& context, const Record& record) const {
    if (record.key.isNull()) context.stop(Cause::NullKey, record);
    return record.key.bytesAs(keyFormat, context.arena());
}

Millis WindowedAggregate::oldestVisible(const Store& store) const {
    // Kafka Streams hides a session 1 ms before it closes.
    return store.clock() - windows.retention + (windows.type == Windows::Type::Session ? 0 : 1);
}

bool WindowedAggregate::hasLeftStore(Store& store, std::string_view rowKey, Millis time) const {
    return time < oldestVisible(store) && !(store.isCached(rowKey) && store.read(rowKey));
}

void WindowedAggregate::emitClosed(Context& context, Store& store, Millis lastClosed, const Record& trigger) const {
    if (!windows.emitOnClose || lastClosed <= context.clock(emittedUpTo)) return;
    const Millis from = std::exchange(context.clock(emittedUpTo), lastClosed) + 1;
    for (const StoredRow& row : store.rowsByTime(from, lastClosed)) {
        const Arena::Scope oneRow(context.arena());
        const Millis timestamp = windows.type == Windows::Type::Session ? store.timeOf(row) : row.timestamp;
        const Record result{store.keyOf(row.key), store.valueOf(row), timestamp, trigger.headers, trigger.origin};
        context.release(store, row.key, result, [&] { context.forward(result); });
    }
}

}  // namespace weir
