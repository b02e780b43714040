#include "ui/timeline/frame_text.h"

#include <algorithm>
#include <tuple>

#include "core/base/text.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

bool inOneStore(const std::vector<RowText>& rows) {
    return std::ranges::all_of(rows, [&](const RowText& row) { return row.store == rows[0].store; });
}

auto contentOf(const RowText& row) {
    return std::tie(row.store, row.partition, row.key, row.window, row.value, row.timestamp, row.waiting);
}

Tone toneOf(Event::Kind kind) {
    switch (kind) {
        case Event::Kind::Stopped: return Tone::Warning;
        case Event::Kind::Sent: return Tone::Success;
        default: return Tone::Plain;
    }
}

}  // namespace

QStringList stateColumns() { return {"Store", "Key", "Value", "State", "Window", "Time", "Part."}; }

std::vector<Row> stateRows(const std::vector<RowText>& now, const std::vector<RowText>& before, bool cached) {
    std::set<decltype(contentOf(now[0]))> old;
    for (const RowText& row : before) old.insert(contentOf(row));
    const bool oneStore = inOneStore(now);
    const bool partitioned = std::ranges::any_of(now, [](const RowText& row) { return row.partition != 0; });
    std::vector<Row> rows;
    rows.reserve(now.size());
    for (const RowText& row : now) {
        const char* state = row.waiting ? "waiting" : "flushed";
        rows.push_back({.cells = {oneStore ? "" : toQt(row.store), cellText(row.key), cellText(row.value),
                                  cached ? state : "", windowText(row.window), cached ? "" : clockText(row.timestamp),
                                  partitioned ? QString::number(row.partition) : ""},
                        .changed = !old.contains(contentOf(row))});
    }
    return rows;
}

QString stateCaption(const std::vector<RowText>& rows) {
    if (rows.empty()) return {};
    return toQt(absl::StrCat(rows.size() >= Simulation::kMaxRows ? "first " : "", counted(rows.size(), "row"),
                             inOneStore(rows) ? " in " + rows[0].store : ""));
}

QStringList traceColumns() { return {"Node", "What happens"}; }

// A record that merely passes on unchanged gets no row: the canvas shows its path.
std::vector<Row> traceRows(const Moment& moment) {
    std::vector<Row> rows;
    const TraceEntry* previous = nullptr;
    for (const TraceEntry& entry : moment.trace) {
        const bool unchanged = previous != nullptr && previous->key == entry.key && previous->value == entry.value;
        previous = &entry;
        if (entry.kind == Event::Kind::Received && !entry.from.empty() && unchanged) continue;
        rows.push_back({{toQt(entry.node), cellText(entry.text)}, toneOf(entry.kind)});
    }
    if (moment.trace.size() >= Playback::kMaxTrace)
        rows.push_back({{"", "The rest of this step is not traced."}, Tone::Muted});
    return rows;
}

Activity activityOf(const RunView& view) {
    Activity activity{view.received, view.stops};
    for (const TraceEntry& entry : view.moment.trace) {
        activity.activeNodes.insert(entry.node);
        if (!entry.from.empty()) activity.activeWires.emplace(entry.from, entry.node);
    }
    return activity;
}

}  // namespace weir::ui
