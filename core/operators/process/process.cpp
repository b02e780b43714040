#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "core/base/text.h"
#include "core/operators/operator.h"
#include "core/operators/process/script_run.h"
#include "core/pipeline/settings.h"

namespace weir {
namespace {

struct LabelledScript {
    Script script;
    Sees read;
    std::string label;
};

/// The first script is for records, and the others for the timers in order.
class ScriptProcessor final : public Processor {
public:
    ScriptProcessor(ScriptSetting setting, std::vector<LabelledScript> scripts)
        : setting_(std::move(setting)), scripts_(std::move(scripts)) {}

    void process(Context& context, const Record& record) const override {
        if (!run(scripts_[0], context, record)) context.stop(Cause::NotForwarded, record);
    }
    void punctuate(Context& context, std::int32_t timer, const Record& tick) const override {
        run(scripts_[timer + 1], context, tick);
    }

private:
    bool run(const LabelledScript& each, Context& context, const Record& record) const {
        return runScript(each.script, each.read, each.label, setting_, context, record);
    }

    ScriptSetting setting_;
    std::vector<LabelledScript> scripts_;
};

class ProcessPlanner {
public:
    explicit ProcessPlanner(NodePlanner& node) : node_(node), input_(node.stream()), plan_(node.builder().plan()) {}

    void plan() {
        for (const auto& [name, settings] : node_["stores"].fields()) addOwnStore(name, settings);
        for (const auto& [name, table] : node_["reads"].fields()) addTable(name, table.text());
        const Sees always = sees::kTs | sees::kHeaders | sees::kTopic | sees::kPartition | sees::kOffset | sees::kNow;
        compile("script", node_["script"], sees::row(input_.formats) | always);
        const Json::Array& timers = node_["punctuate"].items();
        for (std::size_t i = 0; i < timers.size(); ++i)
            compile(absl::StrCat("punctuate: item ", i + 1), timers[i]["script"], always);

        const bool keepsKey = node_["keepsKey"].boolean();
        Format key = input_.formats.key;
        if (!keepsKey) key = key.inner();
        key.type = node_.format("keyFormat", key).type;
        if (keepsKey && key != input_.formats.key)
            node_.forbid("keyFormat", "with keepsKey the key's bytes must not change.");
        setting_.output = {key, node_.format("valueFormat", input_.formats.value)};
        const Edge edge = withValueFormat(
            node_.add(node_.id(), input_, std::make_shared<ScriptProcessor>(setting_, std::move(scripts_)), connected_),
            setting_.output.value);
        for (std::size_t i = 0; i < timers.size(); ++i) {
            const Millis period = NodePlanner::duration(timers[i]["every"]);
            if (period == 0)
                NodePlanner::refuse("punctuate", absl::StrCat("item ", i + 1, ": every: is 0. Make it at least 1ms."));
            node_.builder().addTimer(
                {edge.node, static_cast<std::int32_t>(i), period, timers[i]["time"].string() == "wallClock"});
        }
        node_.output(keepsKey ? edge : rekeyed(edge, key));
    }

private:
    void declare(const char* setting, const std::string& name, bool window, bool readOnly) {
        const auto isWordCharacter = [](char c) {
            return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_';
        };
        if (name.empty() || absl::ascii_isdigit(static_cast<unsigned char>(name[0])) ||
            !std::ranges::all_of(name, isWordCharacter)) {
            NodePlanner::refuse(setting, absl::StrCat("a script cannot say the name '", abbreviate(name),
                                                      "'. Use letters, digits and _, starting with a letter."));
        }
        if (std::ranges::contains(sees::kNames, name) || std::ranges::contains(declared_, name, &ScriptStore::name)) {
            NodePlanner::refuse(setting, absl::StrCat("the name '", name, "' is taken. Choose another."));
        }
        declared_.push_back({name, window ? ScriptStore::Type::Window : ScriptStore::Type::KeyValue, readOnly});
    }

    void addOwnStore(const std::string& name, const Json& settings) {
        const bool window = settings["type"].string() == "window";
        declare("stores", name, window, false);
        const Formats formats{toFormat(settings["keyFormat"]).value_or(kStringFormat),
                              toFormat(settings["valueFormat"]).value_or(kJsonFormat)};
        if (formats.key.windowed() || formats.value.windowed())
            NodePlanner::refuse("stores",
                                absl::StrCat(name, ": a store's formats cannot be windowed. Choose plain ones."));
        const Millis retention = window ? NodePlanner::duration(settings["retention"]) : 0;
        if (window && retention == 0)
            NodePlanner::refuse(
                "stores", absl::StrCat(name, ": retention: is 0, so nothing would be kept. Make it at least 1ms."));
        connected_.push_back(node_.addStore({.name = absl::StrCat(node_.id(), "-", name),
                                             .layout = window ? StoreSpec::Layout::Window : StoreSpec::Layout::KeyValue,
                                             .formats = formats,
                                             .retention = retention,
                                             .scanned = window}));
        setting_.targets.push_back({connected_.back(), nullptr, formats.key});
    }

    void addTable(const std::string& name, const std::string& id) {
        const Edge& table = *node_.findEdge(id);
        if (table.kind == Edge::Kind::Stream)
            NodePlanner::refuse("reads", absl::StrCat("'", id, "' is a stream. Name a table or a global table."));
        const StoreId store = table.viewStores.back();
        StoreSpec& spec = plan_.stores[store].spec;
        const bool ownStore = plan_.stores[store].owner == id;
        const bool window = ownStore && spec.layout == StoreSpec::Layout::Window;
        if (table.formats.key.windowed() && !window)
            NodePlanner::refuse("reads",
                                absl::StrCat("a script cannot make the windowed keys of '", id,
                                             "'. Name an aggregate with time windows, or a table with plain keys."));
        declare("reads", name, window, true);
        spec.scanned = spec.scanned || window;
        if (!ownStore || spec.layout == StoreSpec::Layout::Versioned) lookupOnly_.insert(setting_.targets.size());
        if (table.kind == Edge::Kind::Table) connected_.append_range(table.viewStores);
        setting_.targets.push_back({store, table.view, table.formats.key.inner()});
    }

    void compile(std::string label, const Json& source, Sees visible) {
        auto script = Script::compile(absl::StrJoin(source.texts(), "\n"), sees::namesOf(visible), declared_);
        if (!script) NodePlanner::refuseSource(label, script.error(), true);
        for (std::size_t target = 0; target < declared_.size(); ++target) {
            if (!script->scans(target)) continue;
            if (lookupOnly_.contains(target)) {
                NodePlanner::refuse(
                    "reads",
                    absl::StrCat(
                        "'", declared_[target].name,
                        "' is versioned or has no store of its own, so it has only get(). Read a plain table, a toTable or an aggregate."));
            }
            plan_.stores[setting_.targets[target].store].spec.scanned = true;
        }
        scripts_.push_back({*script, sees::readBy(*script), std::move(label)});
    }

    NodePlanner& node_;
    const Edge& input_;
    Plan& plan_;
    ScriptSetting setting_;
    std::vector<ScriptStore> declared_;
    std::vector<StoreId> connected_;
    std::set<std::size_t> lookupOnly_;
    std::vector<LabelledScript> scripts_;
};

SettingSpec scriptSetting(std::string help, std::string example) {
    return {.name = "script",
            .type = SettingType::Script,
            .help = std::move(help),
            .required = true,
            .example = std::move(example)};
}

SettingSpec storesSetting() {
    SettingSpec retention =
        required(duration("retention", "How long entries are kept, counted back from the latest time put.", "1h"));
    retention.forTypes = {"window"};
    return {.name = "stores",
            .type = SettingType::Named,
            .help = "The script's stores, by the names that it uses.",
            .fields = {{.name = "store",
                        .type = SettingType::Object,
                        .fields = {{.name = "type",
                                    .type = SettingType::Choice,
                                    .help = "One value a key, or one a key and time.",
                                    .required = true,
                                    .choices = {"keyValue", "window"}},
                                   retention,
                                   formatSetting("keyFormat", "string if not stated."),
                                   formatSetting("valueFormat", "json if not stated.")}}}};
}

}  // namespace

Operator processOperator() {
    return {
        {.op = "process",
         .category = Category::Script,
         .summary = "Runs a script on each record, with stores and timers.",
         .details =
             "Only what the script forwards comes out, and at once: its stores are not cached. It never repartitions its input, so after a re-key put a `repartition` before it.",
         .settings = {scriptSetting("What to do with each record.", "forward(key, value);"),
                      storesSetting(),
                      {.name = "reads",
                       .type = SettingType::Named,
                       .help = "Tables and global tables that the script may read, by the names that it uses.",
                       .fields = {{.name = "table", .type = SettingType::Node}}},
                      {.name = "punctuate",
                       .type = SettingType::List,
                       .help = "Scripts that run on a timer.",
                       .fields = {required(duration("every", "The interval.", "1m")),
                                  {.name = "time",
                                   .type = SettingType::Choice,
                                   .help = "The clock that it follows.",
                                   .required = true,
                                   .choices = {"stream", "wallClock"}},
                                  scriptSetting("What to do; ts is the clock's value.", "forward('tick', ts);")}},
                      {.name = "keepsKey",
                       .type = SettingType::Flag,
                       .help = "The script forwards only its record's key, so no repartition follows."},
                      keyFormatSetting("the input's"),
                      valueFormatSetting("the input's")}},
        [](NodePlanner& node) { ProcessPlanner(node).plan(); }};
}

}  // namespace weir
