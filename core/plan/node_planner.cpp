#include "core/plan/node_planner.h"

#include <algorithm>

#include "core/pipeline/settings.h"

namespace weir {
namespace {

std::string_view nameOf(Edge::Kind kind) {
    return std::array{"a stream", "a table", "a global table"}[std::to_underlying(kind)];
}

}  // namespace

NodePlanner::NodePlanner(PlanBuilder& builder, const Node& node, std::size_t filePosition, Edges& edges)
    : builder_(builder), node_(node), filePosition_(filePosition), edges_(edges), inputs_(inputsOf(node)) {}

void NodePlanner::refuse(std::string setting, std::string message) {
    throw PlanError(std::move(setting), std::move(message));
}

void NodePlanner::require(const std::string& setting, std::string_view reason) const {
    if (!has(setting)) refuse(setting, absl::StrCat("is missing. ", reason));
}

void NodePlanner::forbid(const std::string& setting, std::string_view reason) const {
    if (has(setting)) refuse(setting, absl::StrCat(reason, " Remove it."));
}

ErrorPolicy NodePlanner::errorPolicy() const {
    return has("onError") ? toErrorPolicy((*this)["onError"]) : builder_.plan().config.onError;
}

Millis NodePlanner::duration(const Json& setting) { return toDuration(setting).value(); }

Format NodePlanner::format(const std::string& setting, const Format& otherwise) const {
    if (!has(setting)) return otherwise;
    const Format stated = toFormat((*this)[setting]).value();
    if (stated.windowed()) refuse(setting, "only a topic's key can be given a windowed format. Choose a plain one.");
    return stated;
}

void NodePlanner::refuseSource(const std::string& label, const CompileError& error, bool manyLines) {
    const std::size_t colon = label.find(": ");
    refuse(label.substr(0, colon), absl::StrCat(colon == std::string::npos ? "" : label.substr(colon + 2) + ": ",
                                                manyLines ? absl::StrCat("line ", error.line, ", ") : "", "column ",
                                                error.column, ": ", error.message));
}

Formula NodePlanner::formula(const std::string& label, const Json& source, Sees visible) {
    auto compiled = Expression::compile(source.text(), sees::namesOf(visible));
    if (!compiled) refuseSource(label, compiled.error(), source.text().contains('\n'));
    return {label, *std::move(compiled)};
}

std::optional<Formula> NodePlanner::optionalFormula(const std::string& setting, Sees visible) const {
    return has(setting) ? std::optional(formula(setting, visible)) : std::nullopt;
}

const Edge& NodePlanner::input(std::size_t index) const {
    const Edge& edge = anyInput(index);
    if (edge.kind == Edge::Kind::GlobalTable) {
        refuse(
            "from",
            absl::StrCat(
                "'", inputs_[index],
                "' is a global table, which only the right side of a join or a script's 'reads' can use. Make it a table."));
    }
    return edge;
}

const Edge& NodePlanner::stream(std::size_t index) const {
    const Edge& edge = input(index);
    if (edge.kind != Edge::Kind::Stream)
        refuse("from", absl::StrCat("'", inputs_[index], "' is a table, and ", op(),
                                    " needs a stream. Put a toStream node between them."));
    return edge;
}

const Edge& NodePlanner::table(std::size_t index) const {
    const Edge& edge = input(index);
    if (edge.kind != Edge::Kind::Table) {
        refuse("from", absl::StrCat("'", inputs_[index], "' is ", nameOf(edge.kind), ", and ", op(),
                                    " needs a table here. Put a toTable node or an aggregate between them."));
    }
    return edge;
}

const Edge* NodePlanner::findEdge(std::string_view name) const {
    const auto found = edges_.find(name);
    return found == edges_.end() ? nullptr : &found->second;
}

void NodePlanner::setPolicy(const ErrorPolicy& policy, const Formats& input, ErrorPolicy::Action& action,
                            TopicId& topic) {
    action = policy.action;
    if (action != ErrorPolicy::Action::DeadLetter) return;
    topic = builder_.externalTopic(policy.topic);
    if (!std::exchange(builder_.plan().topics[topic].written, true)) builder_.writeTo(topic, input);
}

NodeId NodePlanner::addNode(PlanNode node) {
    node.owner = id();
    setPolicy(errorPolicy(), node.input, node.onError, node.deadLetters);
    if (has("onLate")) setPolicy(toErrorPolicy((*this)["onLate"]), node.input, node.onLate, node.lateLetters);
    return builder_.addNode(std::move(node), filePosition_);
}

Edge NodePlanner::add(const std::string& name, Edge from, std::shared_ptr<const Processor> processor,
                      std::vector<StoreId> stores) {
    return addMerging(name, {std::move(from)}, std::move(processor), std::move(stores));
}

Edge NodePlanner::addMerging(const std::string& name, const std::vector<Edge>& from,
                             std::shared_ptr<const Processor> processor, std::vector<StoreId> stores) {
    Edge merged = from[0];
    PlanNode node{.name = name, .input = merged.formats, .processor = std::move(processor)};
    node.stores = std::move(stores);
    for (auto store = node.stores.begin(); store != node.stores.end(); ++store) {
        node.stores.erase(std::remove(store + 1, node.stores.end(), *store), node.stores.end());
    }
    for (const Edge& parent : from) {
        node.parents.push_back(parent.node);
        merged.rekeyed = merged.rekeyed || parent.rekeyed;
        merged.windowClosesAfter = merged.windowClosesAfter && parent.windowClosesAfter
                                       ? std::max(merged.windowClosesAfter, parent.windowClosesAfter)
                                       : std::nullopt;
        if (&parent != from.data()) merged.topics.append_range(parent.topics);
    }
    std::ranges::sort(merged.topics);
    merged.topics.erase(std::ranges::unique(merged.topics).begin(), merged.topics.end());
    merged.node = addNode(std::move(node));
    return merged;
}

Edge NodePlanner::addSource(const std::string& name, std::vector<TopicId> topics,
                            std::shared_ptr<const Processor> processor) {
    Edge edge{.formats = builder_.plan().topics[topics[0]].formats, .topics = topics};
    edge.node = addNode({.name = name,
                         .kind = PlanNode::Kind::Source,
                         .topics = std::move(topics),
                         .input = edge.formats,
                         .processor = std::move(processor)});
    for (const TopicId topic : edge.topics) builder_.plan().topics[topic].source = edge.node;
    return edge;
}

NodeId NodePlanner::addSink(const std::string& name, const std::vector<Edge>& from, TopicId topic,
                            std::shared_ptr<const Processor> processor) {
    const NodeId sink = addMerging(name, from, std::move(processor)).node;
    builder_.plan().nodes[sink].kind = PlanNode::Kind::Sink;
    if (topic != kNoTopic) builder_.plan().nodes[sink].topics = {topic};
    return sink;
}

TopicId NodePlanner::addRepartitionTopic(const std::string& name, const Formats& formats) {
    Properties config = builder_.plan().config.topicDefaults;
    config.insert({{"cleanup.policy", "delete"}, {"retention.ms", "-1"}, {"segment.bytes", "52428800"}});
    const TopicId topic = builder_.internalTopic(name, TopicPlan::Role::Repartition, std::move(config));
    builder_.plan().topics[topic].formats = formats;
    builder_.plan().topics[topic].written = true;
    return topic;
}

std::shared_ptr<const Processor> NodePlanner::internalSink(TopicId topic) {
    return processorOf([topic](Context& context, const Record& record) {
        const Formats& formats = context.plan().topics[topic].formats;
        const Bytes key = record.key.bytesAs(formats.key, context.arena());
        context.send(context.place(context.destination(topic), key), key,
                     record.value.bytesAs(formats.value, context.arena()), record);
    });
}

Edge NodePlanner::repartition(const std::string& base, const Edge& from) {
    const std::string name = base + "-repartition";
    const Edge keyed = add(name + "-filter", from, processorOf([](Context& context, const Record& record) {
                               record.key.isNull() ? context.stop(Cause::NullKey, record) : context.forward(record);
                           }));
    builder_.markNullKeyFilter(keyed.node);
    const TopicId topic = addRepartitionTopic(name, from.formats);
    addSink(name + "-sink", {keyed}, topic, internalSink(topic));
    Edge moved = addSource(name + "-source", {topic}, passThrough());
    moved.windowClosesAfter = from.windowClosesAfter;
    return moved;
}

void NodePlanner::coPartition(const std::vector<Edge>& sides) {
    CoPartitioning together{.owner = id()};
    for (const Edge& side : sides) {
        if (side.formats.key != sides[0].formats.key) {
            refuse(
                "from",
                absl::StrCat(
                    "its inputs have different key formats, ", sides[0].formats.key.name(), " and ",
                    side.formats.key.name(),
                    ", so equal keys would not meet. State one format, in 'topics' or as keyFormat on the node that makes the key."));
        }
        together.topics.append_range(side.topics);
    }
    builder_.coPartition(std::move(together));
}

void NodePlanner::coPartition(const Edge& side, TopicId topic) {
    CoPartitioning together{side.topics, id()};
    together.topics.push_back(topic);
    builder_.coPartition(std::move(together));
}

Edge NodePlanner::asTable(Edge edge, StoreId store) {
    StorePlan& planned = builder_.plan().stores[store];
    planned.flushesThrough = edge.node;
    edge.kind = Edge::Kind::Table;
    edge.formats = planned.spec.formats;
    edge.rekeyed = false;
    edge.view = viewOfStore(store);
    edge.viewStores = {store};
    edge.history =
        planned.spec.layout == StoreSpec::Layout::Versioned ? std::optional(planned.spec.retention) : std::nullopt;
    return edge;
}

}  // namespace weir
