#pragma once

#include <QObject>
#include <QUndoStack>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/base/result.h"

namespace weir::ui {

/// The text of the scenario that a window simulates. Its edits share the pipeline's undo history.
class ScenarioDocument : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t kMaxBytes = 512 << 20;

    explicit ScenarioDocument(QUndoStack& history) : history_(history) {}

    /// Never changed, so a job may keep it.
    [[nodiscard]] const std::shared_ptr<const std::string>& text() const { return file_.text; }
    [[nodiscard]] std::size_t lineCount() const { return lineStarts_.size() - 1; }
    /// From 0, without its line end.
    [[nodiscard]] std::string_view line(std::size_t index) const;

    void setText(const QString& title, std::string_view newText, const std::string& mergeKey = {});
    void appendLine(const std::string& content);
    void replaceLine(std::size_t index, const std::string& content);
    void removeLines(std::size_t first, std::size_t count);

    /// Starts afresh with an empty scenario or a file, and empties the history.
    void reset();
    Status reset(const std::filesystem::path& path);
    /// Changes to another file, as a step that can be undone.
    Status open(const std::filesystem::path& path);
    Status save(const std::filesystem::path& path);
    /// Empty until the first save.
    [[nodiscard]] const std::filesystem::path& path() const { return file_.path; }
    /// For titles and errors.
    [[nodiscard]] std::string name() const { return path().empty() ? "scenario" : path().filename().string(); }
    [[nodiscard]] bool modified() const { return file_.text != file_.saved && *file_.text != *file_.saved; }

signals:
    void changed();
    void fileChanged();

private:
    struct File {
        std::filesystem::path path;
        std::shared_ptr<const std::string> text = std::make_shared<std::string>();
        std::shared_ptr<const std::string> saved = text;
    };

    static Result<File> read(const std::filesystem::path& path);
    void splice(const QString& title, std::size_t offset, std::size_t length, std::string inserted,
                const std::string& mergeKey = {});
    void announce();

    QUndoStack& history_;
    File file_;
    std::vector<std::size_t> lineStarts_{0};  ///< And the end of the text.
};

}  // namespace weir::ui
