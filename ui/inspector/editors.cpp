#include "ui/inspector/editors.h"

#include <QCheckBox>
#include <QLineEdit>

#include "core/pipeline/pipeline.h"
#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/inspector/code_editor.h"
#include "ui/inspector/group_editors.h"

namespace weir::ui {
namespace {

using Type = SettingSpec::Type;

constexpr auto kUnset = "(default)";

QString exampleOf(const SettingSpec& spec) { return spec.example.empty() ? "" : "e.g. " + toQt(spec.example); }

QString joinedText(const Json& value, const QString& separator) {
    QStringList parts;
    for (const Json& item : value.items()) parts << toQt(item.text());
    return value.isArray() ? parts.join(separator) : toQt(value.text());
}

Json listOf(const QStringList& parts) {
    Json::Array items;
    for (const QString& part : parts) items.emplace_back(part.toStdString());
    return items;
}

/// Text that does not fit the type is kept as text, for compile() to explain.
Json typedValue(Type type, const QString& text, const Json& original) {
    const QString trimmed = type == Type::Text ? text : text.trimmed();
    if (trimmed.isEmpty()) return {};
    if (type == Type::Texts || type == Type::Topics) {
        QStringList parts = trimmed.split(',', Qt::SkipEmptyParts);
        for (QString& part : parts) part = part.trimmed();
        if (parts.size() != 1 || original.isArray()) return listOf(parts);
        return parts[0].toStdString();
    }
    if (type == Type::Count || type == Type::Duration || type == Type::Format || original.isNumber() ||
        original.isBool()) {
        const Result<Json> parsed = Json::parse(trimmed.toStdString());
        if (parsed && (parsed->isNumber() || parsed->isBool() || parsed->isObject())) return *parsed;
    }
    return trimmed.toStdString();
}

QWidget* lineEditor(const SettingSpec& spec, const Binding& binding) {
    auto* edit = new QLineEdit;
    edit->setMaxLength(static_cast<int>(kMaxPipelineBytes));
    edit->setText(joinedText(binding.value, ", "));
    edit->setCursorPosition(0);
    edit->setPlaceholderText(exampleOf(spec));
    const auto commit = [edit, type = spec.type, binding] {
        if (type != Type::Name || edit->isModified())
            binding.commit(typedValue(type, edit->text(), binding.value), binding.path);
    };
    // Wires follow a name, so half of one must not be committed.
    if (spec.type == Type::Name) {
        QObject::connect(edit, &QLineEdit::editingFinished, edit, commit);
    } else {
        QObject::connect(edit, &QLineEdit::textEdited, edit, commit);
    }
    return edit;
}

QWidget* choiceEditor(const SettingSpec& spec, const Binding& binding) {
    auto* box = new ComboBox;
    const bool typed = spec.type == Type::Format || spec.type == Type::Duration;
    if (!spec.required) box->addItem(typed ? "" : kUnset);
    for (const std::string& choice : spec.choices) box->addItem(toQt(choice));
    if (spec.type == Type::Node) box->addItems(binding.nodeIds);
    const QString current = toQt(binding.value.text());
    if (!current.isEmpty() && box->findText(current) < 0) box->addItem(current);
    box->setCurrentIndex(current.isEmpty() && !spec.required ? 0 : box->findText(current));
    if (typed) {
        box->setEditable(true);
        box->setCompleter(nullptr);
        box->lineEdit()->setPlaceholderText(spec.type == Type::Format ? kUnset : exampleOf(spec));
    }
    QObject::connect(box, &QComboBox::currentTextChanged, box, [type = spec.type, binding](const QString& text) {
        binding.commit(text == kUnset ? Json() : typedValue(type, text, {}), binding.path);
    });
    return box;
}

QWidget* codeEditor(const SettingSpec& spec, const Binding& binding) {
    using enum CodeEditor::Content;
    const bool script = spec.type == Type::Script;
    auto* edit = new CodeEditor(script ? Script : spec.type == Type::Expression ? Expression : Prose);
    edit->setPlaceholderText(exampleOf(spec));
    edit->setPlainText(joinedText(binding.value, "\n"));
    // Highlighting signals a change too.
    QObject::connect(edit, &CodeEditor::textChanged, edit, [edit, script, binding, last = exactText(*edit)]() mutable {
        const QString text = exactText(*edit);
        if (std::exchange(last, text) == text) return;
        const Json value = script && text.contains('\n') ? listOf(text.split('\n')) : Json(text.toStdString());
        binding.commit(text.isEmpty() ? Json() : value, binding.path);
    });
    return edit;
}

QWidget* flagEditor(const Binding& binding) {
    auto* box = new QCheckBox;
    box->setChecked(binding.value.boolean());
    QObject::connect(box, &QCheckBox::toggled, box,
                     [binding](bool on) { binding.commit(on ? Json(true) : Json(), binding.path); });
    return box;
}

QWidget* errorPolicyEditor(const Binding& binding) {
    const QString deadLetter = "deadLetter";
    auto* action = new ComboBox;
    action->addItems({kUnset, "stop", "skip", deadLetter});
    action->setCurrentText(binding.value.isObject() ? deadLetter : toQt(binding.value.text()));
    auto* topic = new QLineEdit(toQt(binding.value["deadLetter"].text()));
    topic->setPlaceholderText("topic");
    auto* editor = new QWidget;
    makeColumn({action, topic}, editor, 3);
    editor->setFocusProxy(action);
    topic->setVisible(binding.value.isObject());
    const auto commit = [=] {
        const bool toTopic = action->currentText() == deadLetter;
        topic->setVisible(toTopic);
        binding.commit(toTopic ? Json::Object{{"deadLetter", topic->text().trimmed().toStdString()}}
                       : action->currentIndex() == 0 ? Json()
                                                     : Json(action->currentText().toStdString()),
                       binding.path);
    };
    QObject::connect(action, &QComboBox::currentTextChanged, editor, commit);
    QObject::connect(topic, &QLineEdit::textEdited, editor, commit);
    return editor;
}

QWidget* editorFor(const SettingSpec& spec, Binding binding) {
    switch (spec.type) {
        case Type::Expression:
        case Type::Script: return codeEditor(spec, binding);
        case Type::Choice:
        case Type::Format:
        case Type::Node: return choiceEditor(spec, binding);
        case Type::Duration: return spec.choices.empty() ? lineEditor(spec, binding) : choiceEditor(spec, binding);
        case Type::Flag: return flagEditor(binding);
        case Type::ErrorPolicy: return errorPolicyEditor(binding);
        case Type::Object: return new ObjectEditor(spec, std::move(binding));
        case Type::List: return new ListEditor(spec, std::move(binding));
        case Type::Named: return new NamedEditor(spec, std::move(binding));
        default: return spec.name == "note" ? codeEditor(spec, binding) : lineEditor(spec, binding);
    }
}

}  // namespace

QWidget* makeEditor(const SettingSpec& spec, Binding binding) {
    const QString path = toQt(binding.path);
    QWidget* editor = editorFor(spec, std::move(binding));
    editor->setObjectName(path);
    editor->setAccessibleName(toQt(spec.name));
    return editor;
}

}  // namespace weir::ui
