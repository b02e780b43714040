#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "core/analysis/compile.h"
#include "core/base/text.h"
#include "core/exchange/scenario_places.h"
#include "core/pipeline/operator_spec.h"
#include "core/pipeline/settings.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;
using Type = SettingSpec::Type;

constexpr std::array<std::string_view, 4> kStages{"", "changelog", "output", "offsets"};

/// In the order of Action, after Send. Fields of the type Expression take any JSON, and are checked where they are
/// read.
const std::vector<std::pair<std::string, std::vector<SettingSpec>>>& actionSpecs() {
    static const auto specs = [] {
        const SettingSpec instance{.name = "instance"};
        const auto any = [](const char* name) { return SettingSpec{.name = name, .type = Type::Expression}; };
        const auto settings = [&](const char* name) {
            return SettingSpec{.name = name, .type = Type::Named, .fields = {any("value")}};
        };
        const std::vector<SettingSpec> place{{.name = "topic"}, {.name = "partition"}};
        std::vector<std::pair<std::string, std::vector<SettingSpec>>> all{
            {"advance",
             {{.name = "by",
               .type = Type::Duration,
               .help = "Say how far the clock moves.",
               .required = true,
               .example = "30s"}}},
            {"commit", {}},
            {"hold", place},
            {"release", place},
            {"setup", {{.name = "seed"}, {.name = "instances", .type = Type::Count}, settings("set"), any("schedule")}},
            {"start", {instance, {.name = "pipeline"}, settings("set")}},
            {"stop", {instance}},
            {"crash",
             {instance,
              {.name = "disk", .type = Type::Choice, .choices = {"lost", "kept"}},
              {.name = "after", .type = Type::Choice, .choices = {kStages.begin() + 1, kStages.end()}}}},
            {"failCommit", {instance, {.name = "applied", .type = Type::Flag}}},
            {"topic",
             {{.name = "name", .help = "Name the topic to alter.", .required = true},
              {.name = "partitions", .type = Type::Count},
              settings("config")}},
            {"clean", {{.name = "topic"}}},
            {"reset", {}},
            {"expect", {any("records"), {.name = "store"}, any("rows"), {.name = "error"}}}};
        for (auto& [name, fields] : all) fields.insert(fields.end(), {{.name = "do"}, {.name = "note"}});
        return all;
    }();
    return specs;
}

Status readSetup(const Json& json, ActionDetails& details) {
    if (json["instances"].integer() > kMaxInstances)
        return fail("instances: is more than the limit of ", kMaxInstances, ".");
    if (json.has("seed") && !absl::SimpleAtoi(json["seed"].text(), &details.seed.emplace()))
        return fail("seed: must be a whole number from 0.");
    if (!json.has("schedule")) return {};
    details.schedule.emplace();
    for (const std::string& choice : json["schedule"].texts()) {
        if (!absl::SimpleAtoi(choice, &details.schedule->emplace_back()))
            return fail("schedule: must be a list of whole numbers, as weir explore saves it.");
    }
    return {};
}

Status checkExpectation(const Json& json) {
    if (json.has("store") ? !json.has("rows") && !json.has("records") : json.has("rows"))
        return fail(R"(a store is checked as "store": NAME, "rows": [{"key": ..., "value": ...}].)");
    if (!json.has("store") && !json.has("records") && !json.has("error"))
        return fail("expect needs records, a store or an error to check.");
    if (json.has("records") && !json["records"].isArray()) return fail("records: must be a list, in [ ].");
    if (json.has("rows") && !json["rows"].isArray() && !json["rows"].isObject())
        return fail("rows: must be a list of rows, or an object from key to value.");
    return {};
}

/// The plan after a line that changes settings, the pipeline or a partition count; otherwise null.
Result<std::shared_ptr<const Plan>> replan(const ScenarioLine& line, const Json& json, const Plan& plan,
                                           const std::filesystem::path& folder) {
    const bool widens = line.action == Action::Topic && json.has("partitions") && plan.profile != Profile::TestDriver;
    if (!json.has("set") && !json.has("pipeline") && !widens) return nullptr;
    CompileOptions options = plan.options;
    Overrides given;
    for (const auto& [name, value] : json["set"].fields()) given.emplace_back(name, value.text());
    // The command line overrules a setup, and a start overrules both.
    options.overrides.insert_range(line.action == Action::Setup ? options.overrides.begin() : options.overrides.end(),
                                   given);
    for (const TopicPlan& topic : plan.topics) {
        if (line.action != Action::Setup && topic.role == TopicPlan::Role::External)
            options.clusterTopics[topic.name] = topic.partitions;
    }
    if (widens) {
        const TopicPlan& topic = plan.topics[line.topic];
        if (json["partitions"].integer() < topic.partitions || json["partitions"].integer() > kMaxPartitions) {
            return fail("partitions: Kafka only adds partitions. Give from ", topic.partitions, " to ", kMaxPartitions,
                        ".");
        }
        options.clusterTopics[topic.name] = static_cast<std::int32_t>(json["partitions"].integer());
    }
    WEIR_ASSIGN(const Pipeline pipeline,
                json.has("pipeline") ? loadPipeline(folder / json["pipeline"].text()) : plan.pipeline);
    return compilePlan(pipeline, options);
}

}  // namespace

Result<ScenarioLine> readAction(const Json& json, const Plan& plan, const std::filesystem::path& folder) {
    ActionDetails details;
    for (const auto& [name, value] : json.fields()) details.json.set(absl::AsciiStrToLower(name), value);
    const Json& fields = details.json;
    const std::string verb = fields["do"].text();
    const auto spec =
        std::ranges::find_if(actionSpecs(), [&](const auto& each) { return absl::EqualsIgnoreCase(each.first, verb); });
    if (spec == actionSpecs().end()) {
        std::vector<std::string> verbs;
        for (const auto& [name, settings] : actionSpecs()) verbs.push_back(name);
        return fail("do: '", abbreviate(verb), "' is not an action. Use one of ", absl::StrJoin(verbs, ", "), ".",
                    suggestion(verb, verbs));
    }
    if (const auto problems = validateSettings(fields, spec->second); !problems.empty())
        return fail(problems[0].setting, ": ", problems[0].message);

    ScenarioLine line{.action = static_cast<Action>(spec - actionSpecs().begin() + 1),
                      .by = fields.has("by") ? toDuration(fields["by"]).value() : 0};
    if (const Json& topic = fields[line.action == Action::Topic ? "name" : "topic"]; !topic.isNull()) {
        WEIR_ASSIGN(line.topic, topicNamed(plan, topic.text(), true));
    }
    if (fields.has("partition")) WEIR_TRY(readPartition(plan, fields["partition"].text(), line));
    if (fields.has("instance") && (!absl::SimpleAtoi(fields["instance"].text(), &details.instance) ||
                                   details.instance < 0 || details.instance >= kMaxInstances)) {
        return fail("instance: must be a whole number from 0 to ", kMaxInstances - 1, ".");
    }
    details.crashAfter = toChoice<ActionDetails::Stage>(fields["after"], kStages);
    if (line.action == Action::Setup) WEIR_TRY(readSetup(fields, details));
    if (line.action == Action::Expect) WEIR_TRY(checkExpectation(fields));
    WEIR_ASSIGN(details.plan, replan(line, fields, plan, folder));
    line.details = std::make_shared<const ActionDetails>(std::move(details));
    return line;
}

}  // namespace weir
