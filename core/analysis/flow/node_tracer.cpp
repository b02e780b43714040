#include "core/analysis/flow/node_tracer.h"

#include <absl/strings/str_join.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/analysis/flow/bindings.h"
#include "core/analysis/flow/key_origin.h"
#include "core/analysis/flow/reader.h"
#include "core/pipeline/settings.h"

namespace weir::analysis {
namespace {

using Null = Shape::Null;
using ShapeKind = Shape::Kind;

class NodeTracer {
public:
    NodeTracer(const Node& node, const Owned& owned, const Plan& plan, Wires& wires)
        : node_(node), owned_(owned), plan_(plan), wires_(wires), facts_{.node = &node, .stores = owned.stores} {
        for (const std::string& name : inputsOf(node)) facts_.inputs.push_back(wires.outputs.at(name));
        if (!facts_.inputs.empty()) out_ = facts_.inputs[0];
    }

    NodeFacts trace() && {
        if (facts_.inputs.empty())
            source();
        else if (facts_.aggregates())
            aggregate();
        else if (facts_.is("join"))
            join();
        else if (facts_.is("process"))
            process();
        else if (facts_.is("filter"))
            filter();
        else if (facts_.is("split"))
            split();
        else if (facts_.is("to"))
            sink();
        else if (facts_.is("merge"))
            mergeInputs();
        else if (facts_.is("repartition"))
            repartition(out_);
        else if (facts_.is("toTable"))
            toTable();
        else if (facts_.is("toStream"))
            toStream();
        else if (facts_.is("suppress"))
            suppress();
        else
            transform();
        wires_.outputs[node_.id] = std::move(out_);
        return std::move(facts_);
    }

private:
    Shape read(const char* setting, const Json& source, Scope& scope) {
        return source.isNull() ? Shape{} : Reader(setting, source.text(), scope, facts_.findings).expression();
    }
    Shape read(const char* setting, Scope& scope) { return read(setting, facts_[setting], scope); }

    void source() {
        facts_.sourceTopics = owned_.topics.empty() ? sharedTopics() : owned_.topics;
        for (const TopicId topic : facts_.sourceTopics) {
            Flow flow{.value = shapeOf(plan_.topics[topic].formats.value)};
            if (const auto written = wires_.written.find(topic); written != wires_.written.end())
                flow = written->second;
            if (statesPolicy(plan_.topics[topic], "compact")) flow.value.null = Null::Tombstone;
            flow.windowed = plan_.topics[topic].formats.key.windowed();
            flow.placement = {topic};
            flow.origins.add(topic);
            out_ = topic == facts_.sourceTopics[0] ? flow : merged(std::move(out_), flow);
        }
        // Stream nodes that read the same topics are one source.
        out_.leg = -1 - plan_.topics[facts_.sourceTopics[0]].source;
        if (!facts_.is("stream")) out_.value.null = Null::Tombstone;
        Scope scope = scopeOf(out_);
        read("timestamp", scope);
        if (facts_.is("stream")) return;
        facts_.inputs = {out_};
        becomeTable();
        if (facts_.is("globalTable")) out_.kind = Flow::Kind::GlobalTable;
    }

    [[nodiscard]] std::vector<TopicId> sharedTopics() const {
        std::vector<TopicId> topics;
        for (const std::string& name : facts_["topic"].texts()) topics.push_back(plan_.findTopic(name));
        if (!topics.empty()) return topics;
        const RE2 pattern(facts_["pattern"].text());
        for (TopicId topic = 0; topic < std::ssize(plan_.topics); ++topic) {
            if (plan_.topics[topic].isInput() && RE2::FullMatch(plan_.topics[topic].name, pattern))
                topics.push_back(topic);
        }
        return topics;
    }

    void sink() {
        Scope scope = scopeOf(out_);
        read("topicFrom", scope);
        read("partition", scope);
        const TopicId topic = plan_.findTopic(facts_["topic"].text());
        if (topic == kNoTopic || !plan_.topics[topic].isInput()) return;
        moveTo(out_, topic);
        if (const auto [other, first] = wires_.written.emplace(topic, out_); !first) {
            // A second round must not fold a writer's key into itself.
            const KeyOrigin key = other->second.key;
            other->second = merged(other->second, out_);
            other->second.key = key;
        }
    }

    Flow merged(Flow flow, const Flow& other) {
        flow.value = either(flow.value, other.value);
        if (flow.key.fingerprint < other.key.fingerprint) flow.key = other.key;
        flow.keyedByTime = flow.keyedByTime || other.keyedByTime;
        flow.heartbeat = flow.heartbeat || other.heartbeat;
        flow.repartitionDue = flow.repartitionDue || other.repartitionDue;
        for (const auto cause : {&Flow::rekeyedBy, &Flow::shuffledBy, &Flow::cachedBy}) {
            if (flow.*cause == nullptr) flow.*cause = other.*cause;
        }
        for (const TopicId topic : other.placement) addPlacement(flow.placement, topic, plan_);
        flow.origins.add(other.origins);
        if (flow.leg != other.leg) flow.leg = ++wires_.legs;
        return flow;
    }

    void mergeInputs() {
        out_ = facts_.inputs[0];
        for (std::size_t i = 1; i < facts_.inputs.size(); ++i) out_ = merged(std::move(out_), facts_.inputs[i]);
    }

    void rekey(Flow& flow, const char* setting, const Json& expression, Scope& scope) {
        const Shape key = read(setting, expression, scope);
        flow.key = keyComputedBy(expression.text(), flow.key);
        flow.repartitionDue = true;
        if (!key.has(trait::kOwnKey) || flow.windowed) flow.rekeyedBy = &node_;
        flow.keyedByTime = key.has(trait::kFromTime);
        flow.windowed = false;
    }

    void moveTo(Flow& flow, TopicId topic) {
        const bool several = flow.placement.size() > 1 || plan_.topics[flow.placement[0]].partitions > 1;
        if (flow.rekeyedBy != nullptr && several) flow.shuffledBy = flow.rekeyedBy;
        flow.heartbeat = flow.heartbeat && plan_.topics[topic].partitions == 1;
        flow.rekeyedBy = nullptr;
        flow.repartitionDue = false;
        flow.placement = {topic};
        flow.leg = ++wires_.legs;
    }

    /// Through the node's next repartition topic.
    void repartition(Flow& flow) {
        if (repartitions_ < owned_.topics.size()) moveTo(flow, owned_.topics[repartitions_++]);
    }

    void becomeTable() {
        const bool cached =
            std::ranges::any_of(owned_.stores, [&](StoreId id) { return plan_.stores[id].spec.cached; });
        out_.kind = Flow::Kind::Table;
        out_.cachedBy = cached && facts_["emit"].string() != "close" ? &node_ : nullptr;
        out_.rekeyedBy = out_.shuffledBy = nullptr;
        out_.value = out_.value.marked(0, trait::kUpdate | trait::kGated);
    }

    void toTable() {
        if (out_.repartitionDue) repartition(out_);
        facts_.inputs[0] = out_;
        becomeTable();
    }

    /// Updates leave a cache later than they enter it.
    void leaveCache(Flow& table) {
        if (table.cachedBy != nullptr) table.leg = ++wires_.legs;
    }

    void toStream() {
        out_.kind = Flow::Kind::Stream;
        if (out_.cachedBy != nullptr) out_.value = out_.value.marked(trait::kUpdate);
        leaveCache(out_);
    }

    void suppress() {
        out_.leg = ++wires_.legs;
        if (facts_["until"].string() != "windowCloses") return;
        out_.value = out_.value.notNull().marked(0, trait::kUpdate | trait::kGated);
        out_.cachedBy = nullptr;
    }

    /// A table's expressions are not given tombstones.
    static Scope scopeOfRows(Flow flow) {
        if (flow.kind == Flow::Kind::Table) flow.value = flow.value.notNull();
        return scopeOf(flow);
    }

    void filter() {
        Scope scope = scopeOfRows(out_), passed;
        facts_.result = Reader("where", facts_["where"].text(), scope, facts_.findings).condition(passed);
        const Traits gated = out_.value.traits & trait::kGated;
        out_.value = passed.names["value"];
        if (out_.kind != Flow::Kind::Table) return;
        out_.value.null = Null::Tombstone;
        out_.value.traits |= facts_.result.has(trait::kUpdate) ? trait::kGated : gated;
    }

    void split() {
        Scope rest = scopeOf(out_);
        for (const Json& branch : facts_["branches"].items()) {
            Scope taken = rest;
            if (branch.has("where"))
                facts_.result.traits |=
                    Reader("branches", branch["where"].text(), rest, facts_.findings).condition(taken).traits;
            Flow flow = out_;
            flow.value = taken.names["value"];
            wires_.outputs[absl::StrCat(node_.id, ".", branch["name"].text())] = std::move(flow);
        }
    }

    /// mapValues, selectKey, map, flatMap and log.
    void transform() {
        Scope scope = scopeOfRows(out_);
        read("message", scope);
        facts_.result = read("each", scope);
        scope.names["item"] = {.traits = static_cast<Traits>(facts_.result.traits & trait::kInherited)};
        if (!facts_["key"].isNull()) rekey(out_, "key", facts_["key"], scope);
        const Shape input = out_.value;
        out_.value =
            facts_["value"].isNull() ? scope.names[facts_.is("flatMap") ? "item" : "value"] : read("value", scope);
        if (out_.kind == Flow::Kind::Table) {
            out_.value = out_.value.orNull(input.null);
            out_.value.traits |= input.traits & trait::kGated;
        }
        applyValueFormat();
    }

    void applyValueFormat() {
        if (out_.value.null == Null::Computed) out_.value.null = Null::Tombstone;
        const ShapeKind stated = shapeOf(toFormat(facts_["valueFormat"]).value_or(kJsonFormat)).kind;
        if (stated != ShapeKind::Unknown) out_.value.kind = stated;
    }

    /// The settings that hold an input's `groupBy` and `add`.
    [[nodiscard]] const Json& settingsOf(std::size_t input) const {
        return facts_.is("cogroup") ? facts_["inputs"].items()[input] : node_.settings;
    }

    void group(Flow& input, const Json& groupBy) {
        Scope scope = scopeOfRows(input);
        if (!groupBy.isNull()) rekey(input, "groupBy", groupBy, scope);
        input.value = scope.names["value"];
        if (input.repartitionDue) repartition(input);
        const std::string& window = facts_["window"]["type"].string();
        if (window.empty() || window == "sliding") input.value = input.value.notNull();
    }

    Shape fold(const Shape& state) {
        std::optional<Shape> result;
        for (std::size_t i = 0; i < facts_.inputs.size(); ++i) {
            Flow input = facts_.inputs[i];
            input.value = input.value.marked(0, trait::kRising);
            Scope scope = scopeOf(input);
            scope.names["agg"] = received(state, kOfState).marked(0, trait::kRising);
            if (scope.names["agg"].nullable()) scope.names["agg"].null = Null::AbsentRow;
            const Shape added = read("add", settingsOf(i)["add"], scope);
            result = result ? either(*result, added) : added;
            if (!facts_["subtract"].isNull())
                result = either(*result, read("subtract", scope)).marked(0, trait::kRising);
        }
        return *result;
    }

    void aggregate() {
        for (std::size_t i = 0; i < facts_.inputs.size(); ++i) group(facts_.inputs[i], settingsOf(i)["groupBy"]);
        mergeInputs();
        const bool ofStream = out_.kind == Flow::Kind::Stream;
        if (facts_.is("count")) {
            out_.value = {.traits = ofStream ? trait::kRising : Traits{0}};
        } else {
            Scope scope;
            const Shape initial = facts_.is("reduce") ? out_.value.notNull() : read("initial", scope);
            // A null result deletes the row, so only `initial` can give the next record a null.
            const Shape first = fold(initial);
            facts_.result = fold(either(initial, first.notNull()));
            out_.value = facts_.result;
            out_.value.kind = first.kind;
            scope.names = {{"left", received(first.notNull(), 0)}, {"right", received(first.notNull(), 0)}};
            read("merge", scope);
        }
        applyValueFormat();
        const bool closes = facts_["emit"].string() == "close";
        if (facts_["window"]["type"].string() == "session") out_.value.null = Null::Tombstone;
        if (closes) out_.value = out_.value.notNull();
        out_.windowed = out_.windowed || facts_["window"].isObject();
        becomeTable();
        if (out_.cachedBy != nullptr) out_.value = out_.value.marked(trait::kUpdate);
    }

    void join() {
        Flow &left = facts_.inputs[0], &right = facts_.inputs[1];
        const bool tables = left.kind == Flow::Kind::Table, streams = right.kind == Flow::Kind::Stream;
        for (Flow* side : {&left, &right}) {
            if (side->repartitionDue && !tables && right.kind != Flow::Kind::GlobalTable) repartition(*side);
        }
        out_ = left;
        out_.value = left.value.notNull();
        Scope scope = scopeOf(out_);
        read("on", scope);
        const std::string& type = facts_["type"].string();
        const Shape partner = right.value.notNull().marked(0, streams ? Traits{0} : trait::kUpdate | trait::kGated);
        scope.names["left"] =
            received(out_.value, trait::kFromValue).orNull(type == "outer" ? Null::Unmatched : Null::Never);
        scope.names["right"] = received(partner, trait::kFromValue)
                                   .orNull(type == "outer" || type == "left" ? Null::Unmatched : Null::Never);
        const Shape value = read("value", scope);
        if (streams || (tables && facts_["on"].isNull())) mergeInputs();
        out_.value = value;
        applyValueFormat();
        if (!tables) return;
        out_.origins.add(right.origins);
        out_.leg = ++wires_.legs;
        out_.value.null = Null::Tombstone;
        becomeTable();
    }

    Reader::Stores scriptStores() {
        Reader::Stores stores;
        for (const auto& [name, settings] : facts_["stores"].fields())
            stores[name] = shapeOf(toFormat(settings["valueFormat"]).value_or(kJsonFormat)).marked(kOfState);
        for (const auto& [name, table] : facts_["reads"].fields()) {
            facts_.reads.push_back(wires_.outputs.at(table.text()));
            stores[name] = received(facts_.reads.back().value.notNull(), 0).marked(0, trait::kUpdate | trait::kGated);
        }
        return stores;
    }

    void process() {
        const Reader::Stores stores = scriptStores();
        Findings& findings = facts_.findings;
        const auto run = [&](const char* setting, const Json& script) {
            Scope scope = scopeOf(out_);
            Reader(setting, absl::StrJoin(script.texts(), "\n"), scope, findings).script(stores);
        };
        run("script", facts_["script"]);
        bool wallClockTimer = false;
        for (const Json& timer : facts_["punctuate"].items()) {
            const int forwards = findings.forwards, steady = findings.steadyForwards;
            run("punctuate", timer["script"]);
            const bool wallClock = timer["time"].string() == "wallClock";
            if (findings.forwards > forwards) (wallClock ? wallClockTimer : facts_.streamTimer) = true;
            if (wallClock && findings.steadyForwards > steady) out_.heartbeat = true;
        }
        facts_.streamTimer = facts_.streamTimer && !wallClockTimer;
        out_.value = findings.forwarded.value_or(Shape{});
        applyValueFormat();
        if (!facts_["keepsKey"].boolean()) {
            out_.repartitionDue = true;
            out_.windowed = false;
        }
        if ((findings.forwardedKeys & trait::kOwnKey) != 0) return;
        // A heartbeat's own key is made up, and says nothing of where the records are.
        if (out_.heartbeat && (findings.forwardedKeys & (trait::kFromValue | trait::kFromState)) == 0) return;
        out_.rekeyedBy = &node_;
        out_.key = keyForwardedBy(node_, out_.key);
        out_.keyedByTime = (findings.forwardedKeys & trait::kFromTime) != 0;
    }

    const Node& node_;
    const Owned& owned_;
    const Plan& plan_;
    Wires& wires_;
    NodeFacts facts_;
    Flow out_;
    std::size_t repartitions_ = 0;
};

}  // namespace

NodeFacts traceNode(const Node& node, const Owned& owned, const Plan& plan, Wires& wires) {
    return NodeTracer(node, owned, plan, wires).trace();
}

}  // namespace weir::analysis
