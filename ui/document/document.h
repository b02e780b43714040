#pragma once

#include <QObject>
#include <QUndoStack>
#include <filesystem>
#include <functional>
#include <set>

#include "core/pipeline/pipeline.h"

namespace weir::ui {

using Selection = std::set<std::string>;
using Positions = std::map<std::string, Point>;

/// The pipeline that a window edits, with its file, its undo history and the selected nodes.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
    /// Makes one undoable step of what `change` does, unless that is nothing. Nodes that it adds become the selection.
    /// `change` sees a position for every node that has one on the canvas. See ExchangeCommand for `mergeKey`.
    void edit(const QString& title, const std::function<void(Pipeline&)>& change, const std::string& mergeKey = {});
    QUndoStack& history() { return history_; }

    /// The file's position for a node, or else the suggested one.
    [[nodiscard]] std::optional<Point> positionOf(const std::string& id) const;
    /// Places nodes for which the file has no position. This is no edit: the file gets them when the user moves one.
    void suggestPositions(Positions positions);

    [[nodiscard]] const Selection& selection() const { return selection_; }
    void select(Selection ids);

    void reset();
    /// After a failure the document is as it was.
    Status open(const std::filesystem::path& path);
    /// The paths of tests are rewritten if the folder changes.
    Status save(const std::filesystem::path& path);
    /// What save() writes: the very bytes that were opened while the pipeline is the same.
    [[nodiscard]] std::string text() const;
    /// Absolute; empty until the first save.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path folder() const { return path_.parent_path(); }
    [[nodiscard]] bool modified() const { return pipeline_ != saved_.pipeline; }
    /// True once for each change that another program has made to the file.
    bool noticeChangeOnDisk();
    /// Saving would overwrite such a change.
    [[nodiscard]] bool conflicted() const { return conflicted_; }

signals:
    /// Another pipeline was opened. changed() and logicChanged() come first.
    void replaced();
    void changed();
    /// More than positions changed.
    void logicChanged();
    void selectionChanged();
    void fileChanged();

private:
    struct Version {
        Pipeline pipeline;
        std::string text;
    };

    void replace(Version version, std::filesystem::path path);
    void announce(bool logic);

    Pipeline pipeline_;
    Version opened_;
    Version saved_;
    bool conflicted_ = false;
    std::filesystem::path path_;
    Positions suggested_;
    Selection ids_;
    Selection selection_;
    QUndoStack history_;
};

}  // namespace weir::ui
