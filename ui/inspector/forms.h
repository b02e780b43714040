#pragma once

#include <QLineEdit>

#include "core/analysis/compile.h"
#include "ui/document/document.h"
#include "ui/inspector/group_editors.h"

namespace weir::ui {

/// Edits a copy of a part of the document, and commits each change at once.
class Form : public QWidget {
public:
    /// False once the selection, or anything but this form, has changed what it should show.
    [[nodiscard]] virtual bool isCurrent() const = 0;
    virtual void showProblems(const std::vector<Problem>& problems) = 0;
    /// The first required field that is empty, if there is one.
    [[nodiscard]] virtual QWidget* firstGap() const { return nullptr; }
};

class NodeForm final : public Form {
public:
    NodeForm(Document& document, const Node& node);

    [[nodiscard]] bool isCurrent() const override;
    void showProblems(const std::vector<Problem>& problems) override;
    [[nodiscard]] QWidget* firstGap() const override { return fields_->firstGap(); }

private:
    void rename();
    void commit(const Json& settings, const std::string& path);

    Document& document_;
    Node node_;
    QLineEdit* id_;
    QLabel* problems_;
    FieldsEditor* fields_ = nullptr;
};

/// The pipeline's name, topics and config.
class PipelineForm final : public Form {
public:
    explicit PipelineForm(Document& document);

    [[nodiscard]] bool isCurrent() const override;
    void showProblems(const std::vector<Problem>& problems) override;

private:
    QWidget* makeTopicsEditor();
    QWidget* makeTopicEditor(const std::string& topic);
    void commit(const std::string& path);

    Document& document_;
    Pipeline shown_;  ///< Without nodes and layout.
    std::set<std::string> topics_;
    QLabel* problems_;
};

}  // namespace weir::ui
