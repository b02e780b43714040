#include "core/analysis/hazards.h"

#include <QStringList>

#include "core/base/files.h"
#include "tests/analysis/drafts.h"
#include "tests/support/suite.h"

namespace weir::test {

class HazardsTest : public QObject {
    Q_OBJECT

    /// "node:id ..." or the error.
    static QString hazardsOf(const Result<Pipeline>& pipeline) {
        const auto plan = pipeline.and_then([](const Pipeline& read) { return compilePlan(read); });
        if (!plan) return QString::fromStdString(plan.error().message);
        QStringList found;
        for (const Hazard& hazard : findHazards(*pipeline, **plan))
            found << QString::fromStdString(hazard.node + ":" + hazard.id);
        return found.join(' ');
    }

    static void expect(const QString& found, const QStringList& nodes, const QString& outline = {}) {
        const QString text = nodes.join(", "), actual = hazardsOf(draft(text, outline));
        QVERIFY2(actual == found, qPrintable("got '" + actual + "' for '" + found + "' in " + text));
    }

    static QString filter(const QString& from, const QString& where, const QString& id = "x") {
        return node(id, "filter", from, "`where`: `" + where + "`");
    }
    static QString compute(const QString& from, const QString& value, const QString& id = "x") {
        return node(id, "mapValues", from, "`value`: `" + value + "`");
    }
    static QString fold(const QString& initial, const QString& add, const QString& more = {}) {
        return node("a", "aggregate", "in", "`initial`: `" + initial + "`, `add`: `" + add + "`" + more);
    }
    static QString script(const QString& from, const QString& text, const QString& more = {}) {
        return node("p", "process", from, "`stores`: {`s`: {`type`: `keyValue`}}, `script`: `" + text + "`" + more);
    }
    static QString join(const QString& left, const QString& right, const QString& value = "left",
                        const QString& more = {}) {
        return node("j", "join", "[`" + left + "`, `" + right + "`]", "`value`: `" + value + "`" + more);
    }
    static QString updates(const QString& from) { return node("u", "toStream", from); }

    const QString count_ = node("a", "count", "in");
    const QString rekey_ = node("k", "selectKey", "in", "`key`: `value.g`");
    const QString other_ = node("other", "stream", "", "`topic`: `other`");
    const QString tally_ = "let n = s.get(key); s.put(key, n == null ? 1 : n + 1);";
    const QString minute_ = "`window`: {`type`: `tumbling`, `size`: `1m`, `grace`: 0}";
    const QString near_ = ", `window`: {`before`: `1m`, `after`: `1m`, `grace`: 0}";
    const QString atLeastOnce_ = "`config`: {`processing.guarantee`: `at_least_once`}";

private slots:
    void onlyTheWrongSamplesHaveHazards() {
        // Nothing in join-order-wrong's file says that a shipment can overtake its order; only a run shows that.
        std::map<std::string, QString> wrong{{"distinct-wrong", "first:replay new:cached-updates"},
                                             {"rekey-count-wrong", "tally:rekeyed-state"},
                                             {"partitioners-wrong", "paid:partitioners"},
                                             {"older-reading-wrong", "latest:last-write-wins"},
                                             {"doubled-sum-wrong", "total:replay"},
                                             {"lost-id-wrong", "first:replay"},
                                             {"expiring-changelog-wrong", "balance:expiring-topic"},
                                             {"idle-window-wrong", "final:stream-time"}};
        for (const auto& folder : std::filesystem::directory_iterator(WEIR_SOURCE_DIR "/samples")) {
            if (!folder.is_directory()) continue;
            const std::string name = folder.path().filename();
            QCOMPARE(hazardsOf(loadPipeline(folder.path() / (name + ".weir.json"))), wrong[name]);
            wrong.erase(name);
        }
        QVERIFY(wrong.empty());
    }

    void everyHazardIsDocumented() {
        const std::string page = readFile(WEIR_SOURCE_DIR "/docs/hazards.md", 1 << 20).value();
        for (const std::string& id : hazardIds()) QVERIFY2(page.contains("### " + id + "\n"), id.c_str());
    }

    void acceptNamesAHazard() {
        expect("", {node("x", "mapValues", "in", "`value`: `value.a / 2`, `accept`: [`int-division`]")});
        expect("x:int-division", {node("x", "mapValues", "in", "`value`: `value.a / 2`, `accept`: `skew`")});
        expect("node 'x', accept: 'replays' is not a hazard. Did you mean 'replay'?",
               {node("x", "log", "in", "`accept`: [`replays`]")});
    }

    void cachedUpdates() {
        for (const char* where : {"value == 5", "value < 3", "value % 10 == 0", "value >= 5 && value <= 6"})
            expect("x:cached-updates", {count_, updates("a"), filter("u", where)});
        for (const char* where : {"value != null", "key.startsWith('a')", "value >= 5", "5 < value"})
            expect("", {count_, updates("a"), filter("u", where)});
        expect("", {count_, updates("a"), filter("u", "value == 5")}, "`config`: {`statestore.cache.max.bytes`: 0}");
        expect("x:cached-updates",
               {count_, updates("a"), compute("u", "{'n': value}", "m"), filter("m", "value.n == 1")});
        expect("x:cached-updates",
               {count_, compute("a", "value == 1 ? key : null", "m"), updates("m"), filter("u", "value != null")});
        expect("x:cached-updates",
               {count_, filter("a", "value == 1", "f"), updates("f"), filter("u", "value != null")});
        expect("", {filter("rows", "value.on", "f"), updates("f"), filter("u", "value != null")});
        expect("x:cached-updates",
               {count_, updates("a"), node("x", "flatMap", "u", "`each`: `value == 1 ? [key] : []`")});
        expect("x:cached-updates", {updates("rows"), node("x", "count", "u")});
        expect("p:cached-updates", {updates("rows"), script("u", tally_)});
        expect("x:cached-updates", {fold("0", "agg - value.n"), updates("a"), filter("u", "value > 100")});
        expect("x:cached-updates", {node("back", "stream", "", "`topic`: `mid`"), filter("back", "value == 1"), count_,
                                    updates("a"), node("out", "to", "u", "`topic`: `mid`")});
    }

    void stateAfterARekey() {
        expect("p:rekeyed-state", {rekey_, filter("k", "true"), script("x", tally_)});
        expect("p:rekeyed-state", {rekey_, node("m", "merge", "[`in`, `k`]"), script("m", tally_)});
        expect("p:rekeyed-state",
               {rekey_, node("p", "process", "k", "`reads`: {`r`: `rows`}, `script`: `forward(key, r.get(key));`")});
        expect("c:rekeyed-state", {node("q", "process", "in", "`keepsKey`: true, `script`: `forward(value.g, value);`"),
                                   node("c", "count", "q")});
        expect("", {rekey_, node("r", "repartition", "k"), script("r", tally_)});
        expect("", {node("q", "process", "in", "`script`: `forward(key, 1);`"), script("q", tally_)});
        expect("", {rekey_, node("c", "count", "k")});
    }

    void partitioners() {
        const QString mixed =
            "`topics`: {`in`: {`partitions`: 4}, `rows`: {`partitions`: 4, `partitioner`: `crc32`}, `other`: {`partitions`: 2}}";
        expect("j:partitioners", {join("in", "rows")}, mixed);
        expect("", {rekey_, join("k", "rows")}, mixed);
        expect("", {node("r", "repartition", "in"), join("r", "rows")}, mixed);
        expect("", {count_, join("a", "rows", "left", ", `on`: `key`")}, mixed);
        expect("c:partitioners", {other_, node("m", "merge", "[`in`, `other`]"), node("c", "count", "m")}, mixed);
    }

    void aTableFedByItsOwnLookups() {
        expect("j:self-fed-table", {rekey_, node("a", "count", "k"), join("k", "a")});
        expect("j:self-fed-table", {join("in", "rows"), node("out", "to", "j", "`topic`: `rows`")});
        expect("", {count_, join("in", "a")});
        expect("", {rekey_, node("r", "repartition", "k"), node("a", "count", "r"), join("r", "a")});
        expect("", {join("in", "rows"), node("again", "join", "[`j`, `rows`]", "`value`: `left`")});
    }

    void lastWriteWins() {
        expect("a:last-write-wins", {node("a", "reduce", "in", "`groupBy`: `value.g`, `add`: `value`")});
        expect("", {node("a", "reduce", "in", "`add`: `value`")});
        expect("", {rekey_, node("t", "toTable", "k", "`history`: `1h`")});
        expect("", {rekey_, node("t", "toTable", "k")}, "`topics`: {}");
    }

    void streamTime() {
        const QString closing = minute_ + ", `emit`: `close`";
        expect("a:stream-time", {node("a", "count", "in", closing)});
        expect("j:stream-time", {other_, join("in", "other", "left", ", `type`: `left`" + near_)});
        expect("", {other_, join("in", "other", "left", near_)});
        const QString beat =
            "`keepsKey`: true, `script`: `forward(key, value);`, `punctuate`: [{`every`: `1s`, `time`: `%1`, `script`: `forward('beat', 0);`}]";
        expect("", {node("p", "process", "in", beat.arg("wallClock")), node("a", "count", "p", closing)});
        expect("p:stream-time", {node("p", "process", "in", beat.arg("stream"))});
    }

    void growingState() {
        expect("a:growing-state", {fold("[]", "agg + [value]")});
        expect("a:growing-state", {fold("{'n': 0, 'ids': []}", "{'n': agg.n + 1, 'ids': agg.ids + value.ids}")});
        expect("a:growing-state", {fold("{}", "agg.with({value.id: 1})")});
        expect("a:growing-state", {fold("''", "agg + value.id")});
        for (const char* add :
             {"size(agg) < 9 ? agg + [value] : agg", "(agg + [value]).slice(0, 1)", "value.done ? [] : agg + [value]"})
            expect("", {fold("[]", add)});
        expect("", {fold("{}", "agg.with({'last': value})")});
        expect("", {fold("[]", "agg + [value]", ", " + minute_)});
        expect("x:growing-state",
               {node("a", "count", "in", minute_), node("x", "count", "a", "`groupBy`: `string(window.start)`")});
        expect("p:growing-state",
               {script("in", "if (s.get(key) == null) { s.put(key, value); forward(key, value); }")});
        expect("p:growing-state", {script("in", "let l = s.get(key); s.put(key, l == null ? [value] : l + [value]);")});
        expect("p:growing-state", {script("in", "s.put(key + string(ts), value);")});
        expect("", {script("in", "if (s.get(key) == null) { s.put(key, 1); } else { s.delete(key); }")});
        expect("", {script("in", tally_)});
    }

    void nullReads() {
        for (const char* value :
             {"value.a", "value['a']", "has(value.a)", "value.a == 1 && value.b", "value.a != null && value.a.b",
              "value + 1", "value != null || value.a", "key != null ? value.a : 0"})
            expect("x:null-read", {updates("rows"), compute("u", value)});
        for (const char* value :
             {"value", "value != null && value.a", "value.a && value != null", "value == null || value.a",
              "!(value == null) ? value.a : 0", "value.?a.b.orValue(0)", "value.?a.hasValue() ? value.a : 0"})
            expect("", {updates("rows"), compute("u", value)});
        expect("", {compute("in", "value.a"), compute("rows", "value.a", "y")});
        expect("x:null-read", {compute("in", "value.a")},
               "`topics`: {`in`: {`config`: {`cleanup.policy`: `compact`}}}");
        expect("", {updates("rows"), filter("u", "value != null", "f"), compute("f", "value.a")});
        expect("y:null-read",
               {updates("rows"),
                node("s", "split", "u", "`branches`: [{`name`: `gone`, `where`: `value == null`}, {`name`: `rest`}]"),
                compute("s.rest", "value.a"), compute("s.gone", "value.a", "y")});
        expect("", {fold("{'n': 0}", "{'n': agg.n + 1}"), updates("a"), compute("u", "value.n")});
        expect("f:cached-updates f:null-read",
               {updates("rows"), filter("u", "value.a == 1 && value.b", "f"), compute("f", "value.a")});
        expect("a:null-read", {fold("null", "agg.n")});
        expect("x:null-read", {node("a", "count", "in", "`window`: {`type`: `session`, `gap`: `1m`, `grace`: 0}"),
                               updates("a"), compute("u", "value + 1")});
    }

    void nullSidesAndRows() {
        const QString left = ", `type`: `left`", outer = ", `type`: `outer`";
        expect("j:null-read", {join("in", "rows", "right.a", left)});
        expect("", {join("in", "rows", "right == null ? left.a : right.a", left)});
        expect("", {join("in", "rows", "right.a")});
        expect("", {count_, join("a", "rows", "left == null ? right.a : left + 1", outer)});
        expect("j:null-read", {count_, join("a", "rows", "left != null ? right.a : 0", outer)});
        expect("x:null-read", {join("in", "rows", "left.with({'r': right})", left), compute("j", "value.r.a")});
        expect("", {join("in", "rows", "{'r': right}", left), filter("j", "value.r != null", "f"),
                    compute("f", "value.r.a")});
        expect("p:null-read", {script("in", "let r = s.get(key); s.put(key, r.n);")});
        expect("", {script("in", "let r = s.get(key); if (r == null) { r = {'n': 0}; } s.put(key, {'n': r.n + 1});")});
        expect("", {script("in", "if (s.get(key) != null) { forward(key, s.get(key).n); }")});
    }

    void divisions() {
        for (const char* value : {"value.a / value.b", "value.a / 100", "double(value.a / 2)", "value.a / 2 * 100.0",
                                  "value.l.sum() / size(value.l)"})
            expect("x:int-division", {compute("in", value)});
        for (const char* value : {"double(value.a) / value.b", "value.a / 100.0", "value.a * 1.0 / 3",
                                  "int(value.a / 2)", "ts / 1000", "timestamp(value.ms / 1000)", "value.t / 60 * 60"})
            expect("", {compute("in", value)});
        const QString add = "{'sum': agg.sum + value.n, 'n': agg.n + 1}", mean = compute("a", "value.sum / value.n");
        expect("x:int-division", {fold("{'sum': 0, 'n': 0}", add), mean});
        expect("", {fold("{'sum': 0.0, 'n': 0}", add), mean});
    }

    void expiringTopics() {
        const QString topic = "`topics`: {`%1`: {`config`: {%2}}}";
        expect("rows:expiring-topic", {count_}, topic.arg("rows", "`retention.ms`: 1000"));
        expect("", {count_}, topic.arg("rows", "`cleanup.policy`: `compact`, `retention.ms`: 1000"));
        expect("", {count_}, topic.arg("a-changelog", "`cleanup.policy`: `compact,delete`, `retention.ms`: -1"));
        expect("rows:expiring-topic a:expiring-topic", {count_}, "`config`: {`topic.cleanup.policy`: `delete`}");
        expect("a:expiring-topic", {node("a", "count", "in", minute_)},
               topic.arg("a-changelog", "`retention.ms`: 1000"));
    }

    void replays() {
        expect("a:replay", {count_}, atLeastOnce_);
        expect("p:replay", {script("in", tally_)}, atLeastOnce_);
        expect("", {fold("0", "math.greatest(agg, value.n)")}, atLeastOnce_);
        expect("", {fold("{'at': 0, 'n': 0}", "value.at > agg.at ? {'at': value.at, 'n': agg.n + 1} : agg")},
               atLeastOnce_);
        expect("", {join("in", "rows")}, atLeastOnce_);
    }

    void nestingDownALongChainStaysSmall() {
        QStringList nodes{compute("in", "1", "n0")};
        for (int i = 1; i < 200; ++i)
            nodes << compute(QString("n%1").arg(i - 1), "ts > 0 ? {'a': value, 'b': value} : {'a': value}",
                             QString("n%1").arg(i));
        expect("", nodes);
    }
};

WEIR_SUITE(HazardsTest);

}  // namespace weir::test

#include "hazards_test.moc"
