#include "tests/operators/random_tables.h"

#include <absl/strings/substitute.h>

#include <algorithm>
#include <set>

namespace weir::test {
namespace {

/// The first topics feed tables and have tombstones. The last two are the streams s0 and s1.
constexpr std::size_t kTableTopics = 2, kTopics = 4;
constexpr Millis kStart = 1'000'000, kWindowSize = 40;

constexpr std::string_view kGroupBy = R"json("groupBy": "'k' + string(value % 3)")json";
std::string groupOf(std::int64_t value) { return absl::StrCat("k", value % 3); }

constexpr std::string_view kJoiner = R"("value": "(left == null ? 0 : left) * 2 + (right == null ? 0 : right) * 7")";
std::int64_t joined(std::int64_t left, std::int64_t right) { return left * 2 + right * 7; }

std::int64_t valueAt(const Rows& rows, const std::string& key) { return rows.contains(key) ? rows.at(key) : 0; }

/// Each kind's settings, and the windows that it makes of one key's times, with both ends included.
using Spans = std::set<std::pair<Millis, Millis>>;
struct WindowKind {
    std::string_view settings;
    Millis endShownPlus;
    Spans (*spans)(const std::set<Millis>& times);
};

template <Millis kAdvance>
Spans fixedSpans(const std::set<Millis>& times) {
    Spans spans;
    for (const Millis time : times) {
        for (Millis start = time / kAdvance * kAdvance; start + kWindowSize > time; start -= kAdvance)
            spans.emplace(start, start + kWindowSize - 1);
    }
    return spans;
}

Spans slidingSpans(const std::set<Millis>& times) {
    Spans spans;
    for (const Millis time : times) spans.insert({{time - kWindowSize, time}, {time + 1, time + 1 + kWindowSize}});
    return spans;
}

Spans sessionSpans(const std::set<Millis>& times) {
    std::vector<std::pair<Millis, Millis>> spans;
    for (const Millis time : times) {
        if (spans.empty() || time - spans.back().second > kWindowSize) spans.emplace_back(time, time);
        spans.back().second = time;
    }
    return {spans.begin(), spans.end()};
}

constexpr std::array<WindowKind, 4> kWindowKinds{
    {{R"("window": {"type": "tumbling", "size": 40, "grace": "1h"})", 1, fixedSpans<kWindowSize>},
     {R"("window": {"type": "hopping", "size": 40, "advance": 15, "grace": "1h"})", 1, fixedSpans<15>},
     {R"("window": {"type": "sliding", "size": 40, "grace": "1h"})", 0, slidingSpans},
     {R"("window": {"type": "session", "gap": 40, "grace": "1h"})", 0, sessionSpans}}};

}  // namespace

RandomTables::RandomTables(std::uint64_t seed) : random_(seed), inputs_(kTopics) {
    writeScenario();
    for (std::size_t topic = kTableTopics; topic < kTopics; ++topic)
        nodes_.push_back(
            absl::Substitute(R"({"id": "s$0", "op": "stream", "topic": "in$1"})", topic - kTableTopics, topic));
    for (std::size_t topic = 0; topic < kTableTopics; ++topic) tables_.push_back(source(topic));
    for (std::int64_t left = 2 + below(5); left > 0; --left) {
        const Table first = anyTable(), second = anyTable();
        const std::int64_t choice = below(12);
        tables_.push_back(choice == 0   ? streamAggregate()
                          : choice == 1 ? regroup(windowedAggregate())
                          : choice == 2 ? cogroup()
                          : choice == 3 ? mapValues(first)
                          : choice <= 5 ? filter(first)
                          : choice == 6 ? regroup(first)
                          : choice <= 9 ? join(first, second)
                                        : foreignKeyJoin(first, second));
    }
}

PipelineParts RandomTables::pipeline(int partitions) const {
    PipelineParts parts{.nodes = nodes_};
    for (std::size_t topic = 0; topic < kTopics; ++topic)
        parts.topics.push_back(absl::Substitute(R"("in$0": {"partitions": $1})", topic, partitions));
    for (const auto& [id, rows] : expected_) {
        parts.nodes.push_back(absl::Substitute(R"({"id": "$0-changes", "op": "toStream", "from": "$0"})", id));
        parts.nodes.push_back(
            absl::Substitute(R"({"id": "$0-out", "op": "to", "from": "$0-changes", "topic": "$0"})", id));
    }
    return parts;
}

void RandomTables::writeScenario() {
    const std::int64_t count = 5 + below(60), keys = 1 + below(4);
    for (std::int64_t i = 0; i < count; ++i) {
        const auto topic = static_cast<std::size_t>(below(3) == 0 ? below(kTopics) : below(kTableTopics));
        const bool deletes = topic < kTableTopics && below(3) == 0;
        const Input& input = inputs_[topic].emplace_back(absl::StrCat("k", below(keys)), deletes ? 0 : 1 + below(9),
                                                         kStart + 5 * i + below(60));
        absl::SubstituteAndAppend(&scenario_, R"({"topic": "in$0", "key": "$1", "value": $2, "ts": $3}$4)", topic,
                                  input.key, deletes ? "null" : absl::StrCat(input.value), input.time, "\n");
        if (const std::int64_t action = below(25); action < 3)
            absl::StrAppend(&scenario_, R"({"do": ")", std::array{"commit", "hold", "release"}[action], "\"}\n");
    }
    scenario_ += R"({"do": "release"})";
}

std::string RandomTables::addNode(std::string_view op, std::string_view settings) {
    std::string id = absl::StrCat("n", nodes_.size());
    nodes_.push_back(absl::Substitute(R"({"id": "$0", "op": "$1", $2})", id, op, settings));
    return id;
}

RandomTables::Table RandomTables::addTable(std::string_view op, std::string_view settings, Rows rows) {
    std::erase_if(rows, [](const auto& row) { return row.second == 0; });
    const std::string id = addNode(op, settings);
    return {id, expected_[id] = std::move(rows)};
}

RandomTables::Table RandomTables::source(std::size_t topic) {
    Rows rows;
    for (const Input& input : inputs_[topic]) rows[input.key] = input.value;
    const std::string reads = absl::Substitute(R"("topic": "in$0")", topic);
    if (below(2) == 0) return addTable("table", reads, rows);
    return addTable("toTable", absl::Substitute(R"("from": "$0")", addNode("stream", reads)), rows);
}

RandomTables::Table RandomTables::streamAggregate() {
    const bool grouped = below(2) == 0;
    const std::int64_t kind = below(3);
    Rows rows;
    for (const Input& input : inputs_[kTableTopics])
        rows[grouped ? groupOf(input.value) : input.key] += kind == 0 ? 1 : input.value;
    constexpr std::array kFolds{"", R"(, "add": "agg + value")", R"(, "initial": "0", "add": "agg + value")"};
    return addTable(std::array{"count", "reduce", "aggregate"}[kind],
                    absl::StrCat(R"("from": "s0")", grouped ? ", " : "", grouped ? kGroupBy : "", kFolds[kind]), rows);
}

RandomTables::Table RandomTables::windowedAggregate() {
    const WindowKind& kind = kWindowKinds[below(kWindowKinds.size())];
    const bool grouped = below(2) == 0;
    const auto keyOf = [&](const Input& input) { return grouped ? groupOf(input.value) : input.key; };
    std::map<std::string, std::set<Millis>> times;
    for (const Input& input : inputs_.back()) times[keyOf(input)].insert(input.time);
    Rows rows;
    for (const Input& input : inputs_.back()) {
        for (const auto& [start, end] : kind.spans(times[keyOf(input)])) {
            if (start <= input.time && input.time <= end)
                rows[absl::StrCat(keyOf(input), "@", start, "-", end + kind.endShownPlus)] += input.value;
        }
    }
    return addTable("reduce",
                    absl::StrCat(R"("from": "s1", "add": "agg + value", )", kind.settings, grouped ? ", " : "",
                                 grouped ? kGroupBy : ""),
                    rows);
}

RandomTables::Table RandomTables::cogroup() {
    Rows rows;
    for (const Input& input : inputs_[kTableTopics]) rows[input.key] += input.value;
    for (const Input& input : inputs_.back()) rows[groupOf(input.value)] += 100;
    return addTable("cogroup",
                    absl::Substitute(R"("initial": "0", "inputs": [{"from": "s0", "add": "agg + value"},
                                                                   {"from": "s1", "add": "agg + 100", $0}])",
                                     kGroupBy),
                    rows);
}

RandomTables::Table RandomTables::filter(const Table& from) {
    Rows rows = from.rows;
    std::erase_if(rows, [](const auto& row) { return row.second % 2 == 0; });
    return addTable("filter", absl::Substitute(R"("from": "$0", "where": "value % 2 != 0")", from.id), rows);
}

RandomTables::Table RandomTables::mapValues(const Table& from) {
    Rows rows;
    for (const auto& [key, value] : from.rows) rows[key] = value % 4 == 0 ? 0 : value + 1;
    return addTable("mapValues",
                    absl::Substitute(R"("from": "$0", "value": "value % 4 == 0 ? null : value + 1")", from.id), rows);
}

RandomTables::Table RandomTables::regroup(const Table& from) {
    const std::int64_t kind = below(3);
    Rows rows;
    for (const auto& [key, value] : from.rows) rows[groupOf(value)] += kind == 0 ? 1 : value;
    const std::string groups =
        addNode(std::array{"count", "reduce", "aggregate"}[kind],
                absl::StrCat(R"("from": ")", from.id, "\", ", kGroupBy, kind == 2 ? R"(, "initial": "0")" : "",
                             kind == 0 ? "" : R"(, "add": "agg + value", "subtract": "agg - value")"));
    // A group that has emptied keeps its row, and the cache decides which groups ever had one.
    return addTable("filter", absl::Substitute(R"("from": "$0", "where": "value != 0")", groups), rows);
}

RandomTables::Table RandomTables::join(const Table& left, const Table& right) {
    const std::string_view type = std::array{"inner", "left", "outer"}[below(3)];
    Rows rows = left.rows;
    rows.insert(right.rows.begin(), right.rows.end());
    for (auto& [key, value] : rows) {
        const std::int64_t one = valueAt(left.rows, key), other = valueAt(right.rows, key);
        value = type == "outer" || (one != 0 && (type == "left" || other != 0)) ? joined(one, other) : 0;
    }
    return addTable(
        "join", absl::Substitute(R"("from": ["$0", "$1"], "type": "$2", $3)", left.id, right.id, type, kJoiner), rows);
}

RandomTables::Table RandomTables::foreignKeyJoin(const Table& left, const Table& right) {
    constexpr std::string_view kOn = R"json("on": "value % 5 == 0 ? null : 'k' + string(value % 3)")json";
    const std::string_view type = below(2) == 0 ? "inner" : "left";
    Rows rows;
    for (const auto& [key, value] : left.rows) {
        const std::int64_t other = value % 5 == 0 ? 0 : valueAt(right.rows, groupOf(value));
        if (other != 0 || type == "left") rows[key] = joined(value, other);
    }
    return addTable(
        "join",
        absl::Substitute(R"("from": ["$0", "$1"], "type": "$2", $3, $4)", left.id, right.id, type, kOn, kJoiner), rows);
}

}  // namespace weir::test
