#include "core/pipeline/config.h"
#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/document/settings.h"
#include "ui/inspector/forms.h"

namespace weir::ui {
namespace {

auto formPartOf(auto& pipeline) {
    return std::tie(pipeline.name, pipeline.config, pipeline.topics, pipeline.otherFields);
}

/// A secret that is typed in never reaches the document. Its name does, so that the check says where it belongs.
Json withoutNewSecrets(const Json& edited, const Json& before) {
    Json::Object fields = edited.fields();
    for (auto& [name, value] : fields) {
        if (isSecret(name) && value != before[name]) value = "";
    }
    return fields;
}

}  // namespace

PipelineForm::PipelineForm(Document& document)
    : document_(document), topics_(topicsOf(document.pipeline())), problems_(makeParagraph({}, "error")) {
    formPartOf(shown_) = formPartOf(document.pipeline());
    const auto editor = [this](const SettingSpec& spec, Json value, std::function<void(const Json&)> store) {
        return makeEditor(spec, {spec.name, std::move(value),
                                 [this, store = std::move(store)](const Json& changed, const std::string& path) {
                                     store(changed);
                                     commit(path);
                                 }});
    };
    QWidget* name = editor({.name = "name"}, shown_.name, [this](const Json& value) { shown_.name = value.text(); });
    name->setToolTip(tr("The default application.id, which is also the consumer group."));
    QWidget* note = editor({.name = "note", .example = "what it is for"}, shown_.otherFields["note"],
                           [this](const Json& value) { shown_.otherFields.set("note", value); });
    QWidget* config =
        editor({.name = "config", .type = SettingSpec::Type::Named, .fields = {{.name = "value"}}}, shown_.config,
               [this](const Json& value) { shown_.config = withoutNewSecrets(value, shown_.config); });
    makeColumn(
        {makeLabel(tr("Pipeline"), "heading"), name, note, problems_, makeFrame("rule"),
         makeLabel(tr("Topics"), "heading"), makeTopicsEditor(), makeFrame("rule"), makeLabel(tr("Config"), "heading"),
         makeParagraph(tr("Kafka Streams' own settings. Passwords belong in a client config file, on the Live tab.")),
         config, nullptr},
        this, 7);
}

QWidget* PipelineForm::makeTopicsEditor() {
    if (topics_.empty()) return makeParagraph(tr("Topics appear here once a node reads or writes them."));
    auto* chooser = new ComboBox;
    chooser->setObjectName("topics");
    chooser->setAccessibleName(tr("Topic"));
    for (const std::string& topic : topics_) chooser->addItem(toQt(topic));
    auto* editor = new QWidget;
    QVBoxLayout* column = makeColumn({chooser, makeTopicEditor(*topics_.begin())}, editor);
    connect(chooser, &QComboBox::currentTextChanged, this, [this, column](const QString& topic) {
        retire(column->itemAt(1)->widget());
        column->addWidget(makeTopicEditor(topic.toStdString()));
    });
    return editor;
}

QWidget* PipelineForm::makeTopicEditor(const std::string& topic) {
    const auto onChange = [this, topic](const Json& settings, const std::string& path) {
        shown_.topics.set(topic, settings.fields().empty() ? Json() : settings);
        commit(path);
    };
    return new FieldsEditor(topicSettingSpecs(), {"topics." + topic, shown_.topics[topic], onChange},
                            FieldsEditor::Level::Nested);
}

void PipelineForm::commit(const std::string& path) {
    document_.edit(tr("Change Pipeline"), [&](Pipeline& pipeline) { formPartOf(pipeline) = formPartOf(shown_); }, path);
}

bool PipelineForm::isCurrent() const {
    const Pipeline& pipeline = document_.pipeline();
    return document_.selection().size() != 1 && formPartOf(shown_) == formPartOf(pipeline) &&
           topics_ == topicsOf(pipeline);
}

void PipelineForm::showProblems(const std::vector<Problem>& problems) {
    QStringList lines;
    for (const Problem& problem : problems) {
        if (problem.node.empty()) lines << toQt(problem.text());
    }
    problems_->setText(lines.join('\n'));
    problems_->setHidden(lines.isEmpty());
}

}  // namespace weir::ui
