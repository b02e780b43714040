#include "core/analysis/compile.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "core/analysis/hazards.h"
#include "core/base/text.h"
#include "core/operators/catalog.h"
#include "core/pipeline/settings.h"
#include "core/pipeline/test_spec.h"
#include "core/plan/node_planner.h"

namespace weir {
namespace {

/// Looking for a near name reads every name, so a pipeline with very many faults gets it for the first ones.
constexpr std::size_t kMostSuggestions = 50;

class Compiler {
public:
    Compiler(const Pipeline& pipeline, const CompileOptions& options) : pipeline_(pipeline), options_(options) {}

    Compiled run() {
        const Result<Config> config = resolveConfig(pipeline_, options_.overrides);
        if (!config) report("", "", config.error().message);
        checkOutline();
        if (!checkTopics()) return std::move(result_);
        indexNodes();
        PlanBuilder builder(pipeline_, config.value_or(Config{.applicationId = "unnamed"}), options_);
        planNodes(builder);
        for (const auto& [name, edge] : edges_)
            result_.outputs[name] = {static_cast<OutputSummary::Kind>(edge.kind), edge.formats};
        try {
            if (result_.problems.empty()) result_.plan = builder.finish();
        } catch (const PlanError& error) {
            report(error.node, error.setting, error.message);
        }
        return std::move(result_);
    }

private:
    void report(const std::string& node, std::string setting, std::string message) {
        result_.problems.push_back({node, std::move(setting), std::move(message)});
    }

    void checkOutline() {
        const std::vector<std::string> known{"name", "config", "topics", "nodes", "tests", "layout", "note", "$schema"};
        for (const auto& [name, value] : pipeline_.otherFields.fields()) {
            if (!std::ranges::contains(known, name))
                report("", abbreviate(name), "is not a field of a pipeline." + suggestion(name, known));
        }
        if (const auto tests = readTestSpecs(pipeline_); !tests) report("", "tests", tests.error().message);
        if (pipeline_.nodes.empty()) report("", "nodes", "there are none. Add a source, such as a stream node.");
    }

    bool checkTopics() {
        const std::size_t before = result_.problems.size();
        for (const auto& [name, settings] : pipeline_.topics.fields()) {
            const auto refuse = [&](std::string_view cause) {
                report("", "topics", absl::StrCat("'", abbreviate(name), "': ", cause));
            };
            if (const Status valid = checkTopicName(name); !valid) refuse(valid.error().message);
            if (!settings.isObject()) refuse("must be an object, such as {\"partitions\": 4}.");
            for (const auto& [setting, message] : validateSettings(settings, topicSettingSpecs()))
                refuse(absl::StrCat(setting, ": ", message));
            if (toFormat(settings["value"]).value_or(kJsonFormat).windowed())
                refuse("value: only a key can have a windowed format.");
        }
        return result_.problems.size() == before;
    }

    void indexNodes() {
        for (std::size_t position = 0; position < pipeline_.nodes.size(); ++position) {
            const Node& node = pipeline_.nodes[position];
            if (!positions_.emplace(node.id, position).second) continue;
            for (std::string& name : outputsOf(node)) outputs_.insert(std::move(name));
        }
    }

    static std::vector<std::string> dependencies(const Node& node) {
        std::vector<std::string> names = inputsOf(node);
        for (const auto& [name, table] : node.settings["reads"].fields()) names.push_back(table.text());
        return names;
    }

    /// In file order, except that a node waits for those that feed it.
    void planNodes(PlanBuilder& builder) {
        const std::size_t count = pipeline_.nodes.size();
        std::vector<std::size_t> waitingFor(count);
        std::vector<std::vector<std::size_t>> fed(count);
        std::set<std::size_t> ready;
        for (std::size_t position = 0; position < count; ++position) {
            for (const std::string& name : dependencies(pipeline_.nodes[position])) {
                const auto parent = positions_.find(nodeOfOutput(name));
                if (name.empty() || parent == positions_.end()) continue;
                fed[parent->second].push_back(position);
                ++waitingFor[position];
            }
            if (waitingFor[position] == 0) ready.insert(position);
        }
        while (!ready.empty()) {
            const std::size_t position = ready.extract(ready.begin()).value();
            planNode(builder, position);
            for (const std::size_t child : fed[position]) {
                if (--waitingFor[child] == 0) ready.insert(child);
            }
        }
        reportLoop(waitingFor);
    }

    void reportLoop(const std::vector<std::size_t>& waitingFor) {
        auto at = static_cast<std::size_t>(
            std::ranges::find_if(waitingFor, [](std::size_t count) { return count > 0; }) - waitingFor.begin());
        if (at == waitingFor.size()) return;
        // Going up through nodes that still wait must come round.
        for (std::set<std::size_t> seen; seen.insert(at).second;) {
            for (const std::string& name : dependencies(pipeline_.nodes[at])) {
                const auto parent = positions_.find(nodeOfOutput(name));
                if (!name.empty() && parent != positions_.end() && waitingFor[parent->second] > 0) at = parent->second;
            }
        }
        report(
            pipeline_.nodes[at].id, "from",
            "the node feeds itself, through a loop. Remove a wire, or send the loop through a topic with a to node and a stream node.");
    }

    void planNode(PlanBuilder& builder, std::size_t position) {
        const Node& node = pipeline_.nodes[position];
        const std::size_t before = result_.problems.size();
        const Operator* op = checkNode(node, position);
        const auto planned = [&](const std::string& name) { return edges_.contains(name); };
        if (op == nullptr || result_.problems.size() > before || !std::ranges::all_of(dependencies(node), planned))
            return;
        try {
            NodePlanner planner(builder, node, position, edges_);
            op->plan(planner);
        } catch (const PlanError& error) {
            report(node.id, error.setting, error.message);
        }
    }

    const Operator* checkNode(const Node& node, std::size_t position) {
        if (node.id.empty()) {
            report("", "nodes",
                   absl::StrCat("node ", position + 1, " has no id. Give it one; it names the node's state."));
            return nullptr;
        }
        if (const Status valid = checkName(node.id); !valid) report(node.id, "id", valid.error().message);
        if (positions_.at(node.id) != position)
            report(node.id, "id", "an earlier node has the same id. Rename one of them.");
        const Operator* op = findOperator(node.op);
        if (op == nullptr) {
            std::vector<std::string> names;
            for (const Operator& each : operators()) names.push_back(each.spec.op);
            const std::string near = suggestion(node.op, names);
            report(node.id, "op",
                   absl::StrCat("'", abbreviate(node.op), "' is not an operator.",
                                near.empty() ? " Use one of " + absl::StrJoin(names, ", ") + "." : near));
            return nullptr;
        }
        checkWires(node, op->spec);
        for (auto& [setting, message] : validateSettings(node.settings, op->spec.settings))
            report(node.id, std::move(setting), std::move(message));
        checkAccepted(node);
        return op;
    }

    void checkAccepted(const Node& node) {
        for (const std::string& id : node.settings["accept"].texts()) {
            if (std::ranges::contains(hazardIds(), id)) continue;
            const std::string near = suggestion(id, hazardIds());
            report(node.id, "accept",
                   absl::StrCat("'", abbreviate(id), "' is not a hazard.",
                                near.empty() ? " Use one of " + absl::StrJoin(hazardIds(), ", ") + "." : near));
        }
    }

    void checkWires(const Node& node, const OperatorSpec& spec) {
        const std::vector<std::string> inputs = inputsOf(node);
        const auto wired =
            static_cast<int>(std::ranges::count_if(inputs, [](const std::string& name) { return !name.empty(); }));
        if (!node.from.empty() && (spec.inputs == 0 || node.from != inputs)) {
            report(node.id, "from", absl::StrCat("a ", node.op, " node takes no 'from'. Remove it."));
            return;
        }
        if (wired != std::ssize(inputs) ||
            (spec.inputs == OperatorSpec::kAnyNumber ? wired == 0 : wired != spec.inputs)) {
            report(
                node.id, "from",
                absl::StrCat(node.op, " takes ",
                             spec.inputs == OperatorSpec::kAnyNumber ? "several inputs" : counted(spec.inputs, "input"),
                             " and has ", wired, ". Connect ",
                             spec.inputs == 2 ? "its left and right sides." : "it to the node that feeds it."));
        }
        for (const std::string& name : inputs) checkReference(node, "from", name);
        for (const auto& [name, table] : node.settings["reads"].fields()) {
            if (table.text().empty())
                report(node.id, "reads", absl::StrCat("'", abbreviate(name), "' names no table. Choose one."));
            checkReference(node, "reads", table.text());
        }
    }

    void checkReference(const Node& node, const char* setting, const std::string& name) {
        if (name.empty()) return;
        const auto position = positions_.find(nodeOfOutput(name));
        const Node* parent = position == positions_.end() ? nullptr : &pipeline_.nodes[position->second];
        const Operator* op = parent != nullptr ? findOperator(parent->op) : nullptr;
        if (op != nullptr && !op->spec.hasOutput) {
            report(
                node.id, setting,
                absl::StrCat(
                    "'", parent->id,
                    "' is a sink, and has no output. Connect to the node before it, or read its topic with a stream node."));
        } else if (outputs_.contains(name)) {
            return;
        } else if (parent != nullptr) {
            report(node.id, setting,
                   absl::StrCat("there is no output '", abbreviate(name), "'. Use ",
                                absl::StrJoin(outputsOf(*parent), " or "), "."));
        } else {
            const std::string near = result_.problems.size() < kMostSuggestions
                                         ? suggestion(name, std::vector(outputs_.begin(), outputs_.end()))
                                         : "";
            report(node.id, setting,
                   absl::StrCat("there is no node '", abbreviate(name), "'.",
                                near.empty() ? " Use the id of a node." : near));
        }
    }

    const Pipeline& pipeline_;
    const CompileOptions& options_;
    Compiled result_;
    std::map<std::string, std::size_t, std::less<>> positions_;
    std::set<std::string> outputs_;
    Edges edges_;
};

}  // namespace

std::string Problem::text() const {
    const std::string place =
        node.empty() ? setting : absl::StrCat("node '", abbreviate(node), "'", setting.empty() ? "" : ", ", setting);
    return absl::StrCat(place, place.empty() ? "" : ": ", message);
}

Compiled compile(const Pipeline& pipeline, const CompileOptions& options) { return Compiler(pipeline, options).run(); }

Result<std::shared_ptr<const Plan>> compilePlan(const Pipeline& pipeline, const CompileOptions& options) {
    const Compiled compiled = compile(pipeline, options);
    if (compiled.plan) return compiled.plan;
    return fail(absl::StrJoin(compiled.problems, "\n",
                              [](std::string* out, const Problem& problem) { *out += problem.text(); }));
}

}  // namespace weir
