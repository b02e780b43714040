#include <QPainter>

#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/document/edits.h"
#include "ui/inspector/forms.h"

namespace weir::ui {
namespace {

class CategoryTile final : public QWidget {
public:
    explicit CategoryTile(OperatorSpec::Category category) : category_(category) { setFixedSize(24, 24); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        paintCategoryTile(painter, category_, rect());
    }

private:
    OperatorSpec::Category category_;
};

/// The catalog's own Markdown, which is why this one label may show rich text.
QLabel* makeDetails(const OperatorSpec& spec) {
    QLabel* details = makeParagraph(toQt(spec.details));
    details->setTextFormat(Qt::MarkdownText);
    return details;
}

}  // namespace

NodeForm::NodeForm(Document& document, const Node& node)
    : document_(document), node_(node), id_(new QLineEdit(toQt(node.id))), problems_(makeParagraph({}, "error")) {
    static const OperatorSpec kUnknown{.category = OperatorSpec::Category::Sink};
    const OperatorSpec& spec = specOf(node) == nullptr ? kUnknown : *specOf(node);
    Binding binding{.value = node.settings, .commit = std::bind_front(&NodeForm::commit, this)};
    for (const Node& other : document.pipeline().nodes) {
        if (other.id != node.id) binding.nodeIds << toQt(other.id);
    }
    fields_ = new FieldsEditor(spec.settings, std::move(binding), FieldsEditor::Level::Top);
    id_->setObjectName("id");
    id_->setAccessibleName(tr("Node id"));
    id_->setToolTip(tr("The node's id. Its stores and internal topics are named after it."));
    connect(id_, &QLineEdit::editingFinished, this, &NodeForm::rename);

    auto* header = new QWidget;
    makeRow({new CategoryTile(spec.category), makeLabel(toQt(node.op).left(20), "heading"), id_}, header, 8);
    makeColumn({header, makeParagraph(toQt(spec.summary).remove('`')), problems_, makeFrame("rule"), fields_,
                makeDetails(spec), nullptr},
               this, 8);
}

bool NodeForm::isCurrent() const {
    const Node* node = document_.pipeline().find(node_.id);
    return document_.selection() == Selection{node_.id} && node != nullptr && node->op == node_.op &&
           node->settings == node_.settings;
}

void NodeForm::showProblems(const std::vector<Problem>& problems) {
    std::multimap<std::string, QString> own;
    for (const Problem& problem : problems) {
        if (problem.node != node_.id) continue;
        own.emplace(problem.setting,
                    toQt(absl::StrCat(problem.setting, problem.setting.empty() ? "" : ": ", problem.message)));
    }
    problems_->setText(fields_->showProblems(own).join('\n'));
    problems_->setHidden(problems_->text().isEmpty());
}

void NodeForm::rename() {
    const std::string wanted = id_->text().trimmed().toStdString();
    if (wanted == node_.id) return;
    if (const Status allowed = checkNewId(document_.pipeline(), wanted); !allowed) {
        id_->setText(toQt(node_.id));
        problems_->setText(toQt(allowed.error().message));
        problems_->show();
        return;
    }
    const std::string old = std::exchange(node_.id, wanted);
    document_.edit(tr("Rename Node"), [&](Pipeline& pipeline) { renameNode(pipeline, old, wanted); });
}

void NodeForm::commit(const Json& settings, const std::string& path) {
    node_.settings = settings;
    document_.edit(
        tr("Change Setting"), [&](Pipeline& pipeline) { setSettings(pipeline, node_.id, node_.settings); },
        path.empty() ? path : absl::StrCat("node ", node_.id, " ", path));
}

}  // namespace weir::ui
