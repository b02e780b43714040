#include <absl/strings/str_join.h>

#include <algorithm>
#include <set>

#include "core/analysis/flow/key_origin.h"
#include "core/analysis/upgrade/comparisons.h"
#include "core/base/text.h"
#include "core/pipeline/settings.h"

namespace weir::analysis {
namespace {

/// A store, and the node that it belongs to.
struct Side {
    const Plan& plan;
    const StorePlan& store;
    const NodeFacts& facts;

    [[nodiscard]] bool global() const { return store.spec.changelog == kNoTopic; }

    [[nodiscard]] std::string kind() const {
        constexpr std::array kLayouts{"key-value", "window", "session", "versioned"};
        return absl::StrCat("a ", global() ? "global " : "", kLayouts[std::to_underlying(store.spec.layout)], " store");
    }

    [[nodiscard]] std::string role() const {
        if (facts.aggregates())
            return facts.inputs[0].kind == Flow::Kind::Table ? "a table's aggregate" : "a stream's aggregate";
        if (facts.is("join")) return facts["on"].isNull() ? "a join" : "a foreign-key join";
        return facts.is("process") ? "a script" : facts.is("suppress") ? "a suppression" : "a table";
    }

    /// Without grace and retention, which do not decide what a row means.
    [[nodiscard]] std::string window() const {
        std::string text = facts["window"]["type"].string();
        for (const char* setting : {"size", "advance", "gap"}) {
            if (const Json& length = facts["window"][setting]; !length.isNull())
                absl::StrAppend(&text, " ", setting, " ", formatDuration(toDuration(length).value()));
        }
        return text.empty() ? "none" : text;
    }

    /// The inputs whose records end up in the node's stores.
    [[nodiscard]] std::span<const Flow> inputs() const {
        const bool looksUp = facts.is("join") && facts.inputs[0].kind != facts.inputs[1].kind;
        return std::span(facts.inputs).first(looksUp ? 1 : facts.inputs.size());
    }

    /// One entry for each side of a join, whose order matters; otherwise one in all.
    [[nodiscard]] std::vector<std::set<std::string>> sources() const {
        std::vector<std::set<std::string>> sides;
        for (const Flow& input : inputs()) {
            if (sides.empty() || facts.is("join")) sides.emplace_back();
            for (const TopicId topic : input.origins.list()) sides.back().insert(plan.topics[topic].name);
        }
        return sides;
    }

    [[nodiscard]] std::map<std::size_t, std::string> keys() const {
        std::map<std::size_t, std::string> all;
        for (const Flow& input : inputs())
            all.emplace(input.key.fingerprint,
                        input.key.fingerprint == 0 ? "the topic's key" : "`" + input.key.text + "`");
        if (facts.is("join") && !facts["on"].isNull())
            all.emplace(fingerprintOf(facts["on"].text()), absl::StrCat("on `", abbreviate(facts["on"].text()), "`"));
        return all;
    }

    /// Equal for aggregates that compute the same.
    [[nodiscard]] std::vector<std::size_t> logic() const {
        std::vector<std::size_t> parts;
        const auto add = [&](const Json& expression) {
            parts.push_back(expression.isNull() ? 0 : fingerprintOf(expression.text()));
        };
        for (const char* setting : {"initial", "add", "subtract", "merge"}) add(facts[setting]);
        for (const Json& input : facts["inputs"].items()) add(input["add"]);
        return parts;
    }

    /// Of an aggregate's rows; empty if nothing is known.
    [[nodiscard]] std::string rowShape() const {
        const Shape& row = facts.result;
        if (row.fields && !row.fields->empty()) {
            return absl::StrCat("a map of ", absl::StrJoin(*row.fields, ", ", [](std::string* out, const auto& field) {
                                    *out += field.first;
                                }));
        }
        if (row.kind == Shape::Kind::List) return "a list";
        if (row.kind == Shape::Kind::Map) return "a map";
        if (row.kind == Shape::Kind::Text) return "a string";
        return facts.is("count") || row.has(trait::kRising) || row.kind == Shape::Kind::Double ? "a number" : "";
    }
};

std::string listOf(const std::vector<std::set<std::string>>& sides) {
    return abbreviate(absl::StrJoin(sides, " with ",
                                    [](std::string* out, const auto& topics) { *out += absl::StrJoin(topics, ", "); }),
                      400);
}

std::string listOf(const std::map<std::size_t, std::string>& keys) {
    std::set<std::string> texts;
    for (const auto& [fingerprint, text] : keys) texts.insert(text);
    return absl::StrJoin(texts, " and ");
}

/// True if rows cannot even be read as before.
bool compareBytes(Differences& differences, const Side& before, const Side& after) {
    constexpr std::string_view kMisread = "Its rows would be misread.";
    const Formats &was = before.store.spec.formats, &is = after.store.spec.formats;
    if (differences.compare("its window", before.window(), after.window(), Verdict::Reset,
                            "Its rows are for other spans of time.") ||
        differences.compare("it", before.kind(), after.kind(), Verdict::Reset, kMisread) ||
        differences.compare("its owner", before.role(), after.role(), Verdict::Reset, kMisread))
        return true;
    const bool keys =
        differences.compare("its key format", formatText(was.key), formatText(is.key), Verdict::Reset, kMisread);
    return differences.compare("its value format", formatText(was.value), formatText(is.value), Verdict::Reset,
                               kMisread) ||
           keys;
}

void compareKeys(Differences& differences, const Side& before, const Side& after) {
    const auto was = before.keys(), is = after.keys();
    const auto fingerprint = [](const auto& entry) { return entry.first; };
    if (!std::ranges::includes(is, was, {}, fingerprint, fingerprint)) {
        constexpr std::string_view kEffect = "Its rows are under the old keys.";
        if (!differences.compare("its key", listOf(was), listOf(is), Verdict::Reset, kEffect))
            differences.report(
                absl::StrCat("its key, ", listOf(is), ", is computed from another key than before. ", kEffect),
                Verdict::Reset);
    }
    if (before.global()) return;
    constexpr std::string_view kMoved = "Keys go to other tasks than those that hold their rows.";
    const auto partitions = [](const Side& side) { return side.plan.groups[side.store.group].partitions; };
    if (differences.compare("its partition count", absl::StrCat(partitions(before)), absl::StrCat(partitions(after)),
                            Verdict::Reset, kMoved) ||
        partitions(after) == 1)
        return;
    const auto partitioners = [](const Side& side) {
        std::set<std::string> names;
        for (const Flow& input : side.inputs()) {
            for (const TopicId topic : input.placement)
                names.emplace(input.rekeyedBy != nullptr ? "that of an earlier key"
                                                         : partitionerOf(side.plan.topics[topic]));
        }
        return absl::StrJoin(names, " and ");
    };
    differences.compare("its partitioner", partitioners(before), partitioners(after), Verdict::Reset, kMoved);
}

void compareSources(Differences& differences, const Side& before, const Side& after) {
    const auto was = before.sources(), is = after.sources();
    const bool grew =
        std::ranges::equal(is, was, [](const auto& now, const auto& then) { return std::ranges::includes(now, then); });
    differences.compare("its input", listOf(was), listOf(is), grew ? Verdict::Roll : Verdict::Reset,
                        grew ? "Its rows lack what the added topics held before."
                             : "Its rows come from records that no longer belong in it.");
}

void compareAggregates(Differences& differences, const Side& before, const Side& after) {
    const auto emits = [](const Side& side) { return side.facts["emit"].string() == "close" ? "close" : "update"; };
    differences.compare("emit", emits(before), emits(after), Verdict::StopFirst,
                        "Windows that are open at the change are reported in both ways, or miss their last result.");
    if (before.logic() == after.logic()) return;
    const std::string was = before.rowShape(), is = after.rowShape();
    if (!was.empty() && !is.empty() &&
        differences.compare("a row", was, is, Verdict::Reset, "The new expressions would meet rows of the old shape."))
        return;
    differences.report(
        "its expressions differ. Rows keep what the old ones computed, and the new ones go on from there.",
        Verdict::Roll);
}

void compareStore(Differences& differences, const Side& before, const Side& after) {
    const bool misread = compareBytes(differences, before, after);
    compareKeys(differences, before, after);
    compareSources(differences, before, after);
    if (misread) return;
    if (after.facts.aggregates()) compareAggregates(differences, before, after);
    differences.compare(
        "its retention", formatDuration(before.store.spec.retention), formatDuration(after.store.spec.retention),
        Verdict::Roll,
        "Rows that have expired stay gone, and the existing changelog keeps its old settings until you alter them.");
}

/// Another application id shares no store.
std::map<std::string, Side> storesOf(const Version& version) {
    std::map<std::string, Side> sides;
    for (const StorePlan& store : version.plan.stores)
        sides.emplace(absl::StrCat(version.plan.config.applicationId, "/", store.spec.name),
                      Side{version.plan, store, version.nodes.at(store.owner)});
    return sides;
}

Change changeOf(Change::Kind kind, const Side& side, std::string cause = {}, Verdict needs = Verdict::Roll) {
    return {kind, Change::Subject::Store, side.store.spec.name, side.store.owner, std::move(cause), needs};
}

Change orphan(const Side& side, const Side* heir) {
    if (side.global())
        return changeOf(Change::Kind::Orphaned, side, "only its local files are left over; its topic has the rows.");
    const std::string left =
        absl::StrCat("nothing reads its changelog '", side.plan.topics[side.store.spec.changelog].name, "' any more");
    if (heir == nullptr) {
        return changeOf(Change::Kind::Orphaned, side,
                        left + ", so its rows are lost. Delete that topic once no old instance runs.",
                        Verdict::StopFirst);
    }
    const std::string remedy =
        heir->store.owner == side.store.owner
            ? ""
            : absl::StrCat(" If the node was only renamed, give it back the id '", side.store.owner, "'.");
    return changeOf(Change::Kind::Orphaned, side,
                    absl::StrCat(left, ", and '", heir->store.spec.name, "' starts empty in its place.", remedy),
                    Verdict::Reset);
}

}  // namespace

void compareStores(const Version& old, const Version& next, std::vector<Change>& changes) {
    const std::map<std::string, Side> before = storesOf(old), after = storesOf(next);
    std::map<std::string, const Side*> addedByRole;
    for (const auto& [name, side] : after) {
        if (!before.contains(name) && !side.global()) addedByRole.emplace(side.role(), &side);
    }
    for (const auto& [name, side] : before) {
        if (const auto kept = after.find(name); kept != after.end()) {
            Differences differences(changeOf(Change::Kind::Reinterpreted, kept->second), changes);
            compareStore(differences, side, kept->second);
        } else {
            const auto heir = addedByRole.find(side.role());
            changes.push_back(orphan(side, heir == addedByRole.end() ? nullptr : heir->second));
        }
    }
    for (const auto& [name, side] : after) {
        if (before.contains(name)) continue;
        changes.push_back(changeOf(Change::Kind::Added, side,
                                   side.global()
                                       ? "it is loaded from its topic at the start."
                                       : "it starts empty, and gets only the records that the new version processes."));
    }
}

}  // namespace weir::analysis
