#include "ui/document/scenario_document.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "core/base/files.h"
#include "ui/document/exchange_command.h"

namespace weir::ui {

std::string_view ScenarioDocument::line(std::size_t index) const {
    const std::string_view whole(text()->data() + lineStarts_[index], text()->data() + lineStarts_[index + 1]);
    return absl::StripAsciiWhitespace(absl::StripPrefix(whole, "\xEF\xBB\xBF"));
}

void ScenarioDocument::setText(const QString& title, std::string_view newText, const std::string& mergeKey) {
    const std::string_view old = *text();
    if (old == newText) return;
    const auto [oldFirst, newFirst] = std::ranges::mismatch(old, newText);
    const auto [oldLast, newLast] =
        std::mismatch(old.rbegin(), std::reverse_iterator(oldFirst), newText.rbegin(), std::reverse_iterator(newFirst));
    splice(title, oldFirst - old.begin(), oldLast.base() - oldFirst, {newFirst, newLast.base()}, mergeKey);
}

void ScenarioDocument::appendLine(const std::string& content) {
    const char* gap = text()->empty() || text()->ends_with('\n') ? "" : "\n";
    splice(tr("Add to Scenario"), text()->size(), 0, gap + content + "\n");
}

void ScenarioDocument::replaceLine(std::size_t index, const std::string& content) {
    const std::string_view old = line(index);
    if (old != content) splice(tr("Edit Scenario"), old.data() - text()->data(), old.size(), content);
}

void ScenarioDocument::removeLines(std::size_t first, std::size_t count) {
    splice(tr("Remove from Scenario"), lineStarts_[first], lineStarts_[first + count] - lineStarts_[first], "");
}

void ScenarioDocument::splice(const QString& title, std::size_t offset, std::size_t length, std::string inserted,
                              const std::string& mergeKey) {
    auto exchange = [this, offset, length, inserted = std::move(inserted)]() mutable {
        auto next = std::make_shared<std::string>(*text());
        next->replace(offset, length, inserted);
        length = std::exchange(inserted, text()->substr(offset, length)).size();
        file_.text = std::move(next);
    };
    history_.push(new ExchangeCommand(title, mergeKey, std::move(exchange), [this] { announce(); }));
}

void ScenarioDocument::announce() {
    lineStarts_.assign(1, 0);
    while (lineStarts_.back() < text()->size()) {
        lineStarts_.push_back(std::min(text()->find('\n', lineStarts_.back()), text()->size() - 1) + 1);
    }
    emit changed();
    emit fileChanged();
}

Result<ScenarioDocument::File> ScenarioDocument::read(const std::filesystem::path& path) {
    WEIR_ASSIGN(std::string bytes, readFile(path, kMaxBytes));
    return File{.path = path, .text = std::make_shared<std::string>(std::move(bytes))};
}

void ScenarioDocument::reset() {
    history_.clear();
    file_ = File();
    announce();
}

Status ScenarioDocument::reset(const std::filesystem::path& path) {
    reset();
    WEIR_ASSIGN(file_, read(path));
    announce();
    return {};
}

Status ScenarioDocument::open(const std::filesystem::path& path) {
    WEIR_ASSIGN(File other, read(path));
    history_.push(new ExchangeCommand(
        tr("Open Scenario"), {}, [this, other = std::move(other)]() mutable { std::swap(file_, other); },
        [this] { announce(); }));
    return {};
}

Status ScenarioDocument::save(const std::filesystem::path& path) {
    WEIR_TRY(writeFileAtomically(path, *text()));
    file_.path = path;
    file_.saved = text();
    emit fileChanged();
    return {};
}

}  // namespace weir::ui
