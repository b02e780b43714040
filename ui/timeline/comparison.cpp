#include "ui/timeline/comparison.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <tuple>

#include "core/base/text.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

using KeyHistories =
    std::map<std::tuple<std::string_view, std::string_view, std::optional<Window>>, std::vector<std::string_view>>;

KeyHistories historiesOf(const RunView& run) {
    KeyHistories histories;
    for (const RecordText& record : run.outputs)
        histories[{record.topic, record.key, record.window}].push_back(record.value);
    return histories;
}

std::string_view unquoted(std::string_view json) {
    return json.starts_with('"') ? json.substr(1, json.size() - 2) : json;
}

/// "A, B, C" while that is short, and otherwise "12 records".
std::string outputText(const RunView& run) {
    constexpr std::size_t kLongestList = 32;
    if (run.outputCount == 0) return "nothing";
    std::string list;
    for (const RecordText& record : run.outputs) {
        absl::StrAppend(&list, list.empty() ? "" : ", ", unquoted(record.key));
        if (record.value != record.key) absl::StrAppend(&list, "=", unquoted(record.value));
        if (list.size() > kLongestList) return counted(run.outputCount, "record");
    }
    return list;
}

/// As in a table, a key that ends with a tombstone is a key that is absent.
bool endAlike(const KeyHistories& some, const KeyHistories& others) {
    return std::ranges::all_of(some, [&](const auto& entry) {
        const auto other = others.find(entry.first);
        return entry.second.back() == (other == others.end() ? "null" : other->second.back());
    });
}

}  // namespace

Verdict compareRuns(const RunView& testDriver, const RunView& production) {
    if (!production.failure.empty()) return {Tone::Error, "Production fails.", toQt(production.failure)};
    if (!testDriver.failure.empty()) return {Tone::Error, "The test driver fails.", toQt(testDriver.failure)};

    const bool fewer = production.outputCount > 0 && production.outputCount < testDriver.outputCount;
    const QString both = toQt(absl::StrCat("The test driver gives ", outputText(testDriver), ". Production gives ",
                                           fewer ? "only " : "", outputText(production), "."));
    if (std::max(testDriver.outputCount, production.outputCount) > kMaxComparedRecords) {
        return {Tone::Muted, both, "That is too many to compare one by one."};
    }
    const KeyHistories expected = historiesOf(testDriver);
    const KeyHistories actual = historiesOf(production);
    if (expected == actual) {
        return {Tone::Success, toQt("The test driver and production both give " + outputText(production) + ".")};
    }
    if (endAlike(expected, actual) && endAlike(actual, expected)) {
        return {Tone::Accent, both, "Updates differ on the way, but each key ends with the same value."};
    }
    return {Tone::Warning, both,
            toQt(production.stops.empty() ? "" : "In production, " + absl::StrJoin(production.stops, "; ") + ".")};
}

}  // namespace weir::ui
