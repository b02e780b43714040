#include "core/exchange/diagram.h"

#include "core/analysis/compile.h"
#include "core/exchange/graphviz.h"
#include "tests/support/suite.h"

namespace weir {

class DiagramTest : public QObject {
    Q_OBJECT

    static std::string drawn(std::string_view nodes, std::string_view format) {
        const Result<std::string> text =
            parsePipeline(absl::StrCat(R"({"weir": 1, "name": "app", "nodes": )", "[", nodes, "]}"))
                .and_then([](const Pipeline& pipeline) { return compilePlan(pipeline); })
                .and_then([&](const auto& plan) { return renderPlan(*plan, format); });
        return text ? *text : text.error().message;
    }

    static constexpr auto kCounting = R"({"id": "in", "op": "stream", "topic": "words"},)"
                                      R"({"id": "n", "op": "count", "from": "in", "groupBy": "value.word"})";

private slots:
    void showsSubTopologiesTopicsAndStores() {
        for (const char* part : {"Sub-topology 1", "\"words\"", "\"n-repartition\""}) {
            WEIR_VERIFY_CONTAINS(drawn(kCounting, "dot"), part);
            WEIR_VERIFY_CONTAINS(drawn(kCounting, "mermaid"), part);
        }
        WEIR_VERIFY_CONTAINS(drawn(kCounting, "dot"), "s0 [label=\"n\", shape=cylinder");
        WEIR_VERIFY_CONTAINS(drawn(kCounting, "mermaid"), R"(s0[("n")])");
        QVERIFY(drawn(kCounting, "png").starts_with("\x89PNG"));
    }
    void usersTextStaysText() {
        const auto* nodes = R"({"id": "in", "op": "stream", "pattern": "a\u0022<b>&lt;\\d"})";
        WEIR_VERIFY_CONTAINS(drawn(nodes, "svg"), R"(a&quot;&lt;b&gt;&amp;lt;\d)");
        WEIR_VERIFY_CONTAINS(drawn(nodes, "mermaid"), "a#34;#60;b#62;#38;lt#59;#92;d");
    }
    void explainsFailures() {
        WEIR_VERIFY_CONTAINS(drawn(kCounting, "gif"), "use one of text, dot, mermaid, svg, png");
        WEIR_VERIFY_CONTAINS(renderDot("digraph { a -> }", "svg").error().message, "syntax error");
        WEIR_VERIFY_OK(renderDot("digraph { a -> b }", "svg"));
    }
    void laysOutAnInvalidPipeline() {
        const Pipeline pipeline{.nodes = {{"\"", "x", {"b"}}, {"b", "x", {"\""}}, {"c", "x", {"b.branch", "missing"}}}};
        const auto corners = layOut(pipeline, [](const Node&) { return NodeSize{100, 50}; }, {20, 20});
        WEIR_VERIFY_OK(corners);
        QCOMPARE(corners->size(), 3);
        QVERIFY(corners->at("c").x >= corners->at("b").x + 100);
    }
};

WEIR_SUITE(DiagramTest);

}  // namespace weir

#include "diagram_test.moc"
