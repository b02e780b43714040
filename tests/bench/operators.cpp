// Times each operator in the simulator, with default settings, at 10,000 and 1,000,000 records.
// Spread over as many keys, or all on one hot key, the cost of a record must not grow with their number.
// Usage: bench-operators [CASE...]
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "core/analysis/compile.h"
#include "simulator/simulation.h"

namespace weir {
namespace {

/// Nodes that read `a` and perhaps `b`, and end in `n`. A ` stands for a double quote.
struct Case {
    std::string name;
    std::string nodes;
};

std::string source(std::string_view id, std::string_view op, std::string_view more = "") {
    return absl::StrCat("{`id`:`", id, "`,`op`:`", op, "`,`topic`:`", id, "`", more, "},");
}

std::vector<Case> allCases() {
    const std::string stream = source("a", "stream"), table = source("a", "table"),
                      versioned = source("b", "table", ",`history`:`1d`");
    const auto on = [](const std::string& input, std::string_view op, std::string_view more = "") {
        return absl::StrCat(input, "{`id`:`n`,`from`:`a`,`op`:`", op, "`", more, "}");
    };
    const auto join = [](const std::string& inputs, std::string_view type, std::string_view more = "") {
        return absl::StrCat(inputs, "{`id`:`n`,`op`:`join`,`from`:[`a`,`b`],`value`:`[left, right]`,`type`:`", type,
                            "`", more, "}");
    };
    const auto window = [](std::string_view shape, std::string_view grace = "1d") {
        return absl::StrCat(",`window`:{", shape, ",`grace`:`", grace, "`}");
    };
    const auto process = [&](std::string_view store, std::string_view script, std::string_view more = "") {
        return on(stream, "process", absl::StrCat(",`stores`:{`s`:{", store, "}},`script`:`", script, "`", more));
    };
    const std::string tumbling = "`type`:`tumbling`,`size`:1", sliding = "`type`:`sliding`,`size`:3",
                      session = "`type`:`session`,`gap`:0";
    const std::string streams = stream + source("b", "stream"), tables = table + source("b", "table"),
                      close = ",`emit`:`close`";
    const std::string countedInWindows =
        absl::StrCat(stream, "{`id`:`c`,`op`:`count`,`from`:`a`", window(tumbling, "5m"), "},");
    return {
        {"filter", on(stream, "filter", ",`where`:`value.n % 2 == 0`")},
        {"mapValues", on(stream, "mapValues", ",`value`:`{'m': value.n + 1}`")},
        {"selectKey", on(stream, "selectKey", ",`key`:`value.n`")},
        {"map", on(stream, "map", ",`key`:`value.n`,`value`:`key`")},
        {"flatMap", on(stream, "flatMap", ",`each`:`[value.n, 1]`")},
        {"log", on(stream, "log")},
        {"split",
         stream +
             "{`id`:`s`,`op`:`split`,`from`:`a`,`branches`:[{`name`:`x`,`where`:`value.n % 2 == 0`},{`name`:`y`}]},{`id`:`n`,`op`:`merge`,`from`:[`s.x`]}"},
        {"merge", streams + "{`id`:`n`,`op`:`merge`,`from`:[`a`,`b`]}"},
        {"repartition", on(stream, "repartition")},
        {"table, toStream", on(table, "toStream")},
        {"table filter", on(table, "filter", ",`where`:`value.n % 2 == 0`")},
        {"toTable", on(stream, "toTable")},
        {"toTable, versioned", on(stream, "toTable", ",`history`:`1d`")},
        {"count", on(stream, "count")},
        {"reduce", on(stream, "reduce", ",`add`:`value`")},
        {"aggregate", on(stream, "aggregate", ",`initial`:`0`,`add`:`agg + value.n`")},
        {"table aggregate",
         on(table, "aggregate", ",`groupBy`:`value.f`,`initial`:`0`,`add`:`agg + value.n`,`subtract`:`agg - value.n`")},
        {"cogroup",
         streams +
             "{`id`:`n`,`op`:`cogroup`,`initial`:`0`,`inputs`:[{`from`:`a`,`add`:`agg + 1`},{`from`:`b`,`add`:`agg - 1`}]}"},
        {"tumbling", on(stream, "count", window(tumbling))},
        {"tumbling, emit close", on(stream, "count", window(tumbling, "5m") + close)},
        {"hopping (3 a record)", on(stream, "count", window("`type`:`hopping`,`size`:3,`advance`:1"))},
        {"sliding", on(stream, "count", window(sliding))},
        {"sliding, emit close", on(stream, "count", window(sliding, "5m") + close)},
        {"session", on(stream, "count", window(session))},
        {"session, long gap", on(stream, "count", window("`type`:`session`,`gap`:`1h`"))},
        {"session, emit close", on(stream, "count", window(session, "5m") + close)},
        {"suppress, windowCloses", countedInWindows + "{`id`:`n`,`op`:`suppress`,`from`:`c`,`until`:`windowCloses`}"},
        {"suppress, maxRecords", on(table, "suppress", ",`until`:`1d`,`maxRecords`:500000")},
        {"join streams", join(streams, "inner", window("`before`:1,`after`:1"))},
        {"join streams, outer", join(streams, "outer", window("`before`:0,`after`:0", "5m"))},
        {"join stream, table", join(stream + source("b", "table"), "left")},
        {"join stream, versioned", join(stream + versioned, "left", ",`grace`:`5m`")},
        {"join stream, global", join(stream + source("b", "globalTable"), "left", ",`on`:`value.f`")},
        {"join tables", join(tables, "outer")},
        {"join by foreign key", join(tables, "left", ",`on`:`value.f`")},
        {"process, keyValue",
         process("`type`:`keyValue`", "s.put(key, value); forward(key, size(s.range(key, key)));")},
        {"process, window", process("`type`:`window`,`retention`:`1d`",
                                    "s.put(key, 1, ts); forward(key, size(s.fetch(key, ts - 2, ts)));")},
        {"process, punctuator",
         process(
             "`type`:`keyValue`", "s.put(key, 1);",
             ",`punctuate`:[{`every`:`5m`,`time`:`stream`,`script`:`for (e in s.all()) { forward(e.key, 1); s.delete(e.key); }`}]")},
    };
}

Result<std::shared_ptr<const Plan>> planOf(const Case& each) {
    const auto parse = [&](std::string_view ending) {
        return parsePipeline(absl::StrReplaceAll(
            absl::StrCat("{`weir`:1,`name`:`bench`,`nodes`:[", each.nodes, ending, "]}"), {{"`", "\""}}));
    };
    WEIR_ASSIGN(const Pipeline bare, parse(""));
    const bool table = compile(bare).outputs["n"].kind == OutputSummary::Kind::Table;
    WEIR_ASSIGN(const Pipeline whole,
                parse(table ? ",{`id`:`u`,`op`:`toStream`,`from`:`n`},{`id`:`o`,`op`:`to`,`from`:`u`,`topic`:`out`}"
                            : ",{`id`:`o`,`op`:`to`,`from`:`n`,`topic`:`out`}"));
    return compilePlan(whole);
}

/// One record a millisecond. With two inputs they take turns, and each key comes to both.
Result<double> nanosecondsPerRecord(const std::shared_ptr<const Plan>& plan, std::int64_t records, bool hot) {
    const std::array topics{plan->findTopic("a"), plan->findTopic("b")};
    const std::int64_t inputs = topics[1] == kNoTopic ? 1 : 2;
    Simulation simulation(plan, {});
    const std::clock_t began = std::clock();
    for (std::int64_t i = 0; i < records * inputs; ++i) {
        const std::string key = hot ? "hot" : absl::StrCat("k", i / inputs * 7919 % records);
        const Millis time = kDefaultStartTime + i;
        WEIR_TRY(simulation.apply({.topic = topics[i % inputs],
                                   .key = key,
                                   .value = absl::StrCat(R"({"n":)", i, R"(,"f":")", key, "\"}"),
                                   .timestamp = time,
                                   .arrival = time}));
        if (i % 1024 == 0) simulation.fleet().kafka.forgetThePast();
    }
    WEIR_TRY(simulation.drain());
    return 1e9 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC / static_cast<double>(records * inputs);
}

Status run(const std::vector<std::string>& chosen) {
    std::puts(
        "| Case (ns of CPU a record) | 10,000 keys | 1,000,000 keys | Hot key, 10,000 | Hot key, 1,000,000 |\n| --- | ---: | ---: | ---: | ---: |");
    for (const Case& each : allCases()) {
        if (!chosen.empty() &&
            std::ranges::none_of(chosen, [&](const std::string& name) { return each.name.starts_with(name); }))
            continue;
        WEIR_ASSIGN(const auto plan, planOf(each));
        std::printf("| %s |", each.name.c_str());
        for (const bool hot : {false, true}) {
            for (const std::int64_t records : {10'000, 1'000'000}) {
                WEIR_ASSIGN(const double cost, nanosecondsPerRecord(plan, records, hot));
                std::printf(" %.0f |", cost);
                std::fflush(stdout);
            }
        }
        std::puts("");
    }
    return {};
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    const weir::Status status = weir::run({argv + 1, argv + argc});
    if (!status) std::fprintf(stderr, "\nerror: %s\n", status.error().message.c_str());
    return status ? 0 : 1;
}
