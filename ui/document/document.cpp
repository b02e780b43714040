#include "ui/document/document.h"

#include "core/base/files.h"
#include "ui/document/exchange_command.h"
#include "ui/document/patch.h"

namespace weir::ui {
namespace {

Selection idsOf(const Pipeline& pipeline) {
    Selection ids;
    for (const Node& node : pipeline.nodes) ids.insert(node.id);
    return ids;
}

void moveTests(Pipeline& pipeline, const std::filesystem::path& from, const std::filesystem::path& to) {
    if (!pipeline.tests.isArray()) return;
    Json::Array tests = pipeline.tests.items();
    for (Json& test : tests) {
        for (const char* field : {"input", "expect"}) {
            const std::filesystem::path file = test[field].string();
            if (!file.empty() && file.is_relative()) {
                test.set(field, (from / file).lexically_normal().lexically_proximate(to).string());
            }
        }
    }
    pipeline.tests = std::move(tests);
}

}  // namespace

Document::Document() { reset(); }

void Document::edit(const QString& title, const std::function<void(Pipeline&)>& change, const std::string& mergeKey) {
    Pipeline after = pipeline_;
    for (const Node& node : pipeline_.nodes) {
        if (const auto position = positionOf(node.id)) after.layout.emplace(node.id, *position);
    }
    const Positions shown = after.layout;
    change(after);
    if (after.layout == shown) after.layout = pipeline_.layout;
    if (after == pipeline_) return;

    Patch patch(pipeline_, std::move(after));
    const bool logic = patch.changesLogic();
    history_.push(new ExchangeCommand(
        title, mergeKey, [this, patch = std::move(patch)]() mutable { patch.exchange(pipeline_); },
        [this, logic] { announce(logic); }));
}

void Document::announce(bool logic) {
    const Selection oldIds = std::exchange(ids_, idsOf(pipeline_));
    Selection next;
    std::ranges::set_difference(ids_, oldIds, std::inserter(next, next.end()));
    if (next.empty()) std::ranges::set_intersection(ids_, selection_, std::inserter(next, next.end()));
    const bool reselected = std::exchange(selection_, next) != next;
    emit changed();
    if (logic) emit logicChanged();
    if (reselected) emit selectionChanged();
}

std::optional<Point> Document::positionOf(const std::string& id) const {
    for (const Positions* positions : {&pipeline_.layout, &suggested_}) {
        if (const auto found = positions->find(id); found != positions->end()) return found->second;
    }
    return std::nullopt;
}

void Document::suggestPositions(Positions positions) {
    suggested_.merge(positions);
    emit changed();
}

void Document::select(Selection ids) {
    std::erase_if(ids, [&](const std::string& id) { return !ids_.contains(id); });
    if (ids == selection_) return;
    selection_ = std::move(ids);
    emit selectionChanged();
}

void Document::reset() {
    const Pipeline empty{.name = "untitled"};
    replace({empty, formatPipeline(empty)}, {});
}

Status Document::open(const std::filesystem::path& path) {
    WEIR_ASSIGN(std::string bytes, readFile(path, kMaxPipelineBytes));
    Result<Pipeline> parsed = parsePipeline(bytes);
    if (!parsed) return fail(path.string(), ": ", parsed.error().message);
    replace({*std::move(parsed), std::move(bytes)}, std::filesystem::absolute(path).lexically_normal());
    return {};
}

void Document::replace(Version version, std::filesystem::path path) {
    history_.clear();
    pipeline_ = version.pipeline;
    saved_ = opened_ = std::move(version);
    path_ = std::move(path);
    conflicted_ = false;
    suggested_.clear();
    selection_.clear();
    ids_ = idsOf(pipeline_);
    announce(true);
    emit selectionChanged();
    emit replaced();
    emit fileChanged();
}

Status Document::save(const std::filesystem::path& path) {
    const std::filesystem::path target = std::filesystem::absolute(path).lexically_normal();
    Pipeline written = pipeline_;
    if (!path_.empty() && target.parent_path() != folder()) moveTests(written, folder(), target.parent_path());
    std::string bytes = written == pipeline_ ? text() : formatPipeline(written);
    WEIR_TRY(writeFileAtomically(target, bytes));

    path_ = target;
    edit(tr("Move to Another Folder"), [&](Pipeline& pipeline) { pipeline.tests = written.tests; });
    saved_ = {std::move(written), std::move(bytes)};
    conflicted_ = false;
    history_.setClean();
    emit fileChanged();
    return {};
}

std::string Document::text() const { return pipeline_ == opened_.pipeline ? opened_.text : formatPipeline(pipeline_); }

bool Document::noticeChangeOnDisk() {
    if (path_.empty()) return false;
    Result<std::string> bytes = readFile(path_, kMaxPipelineBytes);
    if (!bytes || *bytes == saved_.text) return false;
    saved_ = {parsePipeline(*bytes).value_or(Pipeline()), *bytes};
    conflicted_ = true;
    emit fileChanged();
    return true;
}

}  // namespace weir::ui
