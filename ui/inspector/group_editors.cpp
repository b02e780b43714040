#include "ui/inspector/group_editors.h"

#include <QLineEdit>

#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/document/settings.h"

namespace weir::ui {
namespace {

bool isGroup(const SettingSpec& spec) { return !spec.fields.empty(); }

bool needsFullWidth(const SettingSpec& spec) {
    return isGroup(spec) || spec.type == SettingSpec::Type::Expression || spec.type == SettingSpec::Type::Script;
}

/// A framed item of a list or a map.
QWidget* boxed(std::initializer_list<QWidget*> header, QWidget* content) {
    QFrame* frame = makeFrame("group");
    QVBoxLayout* column = makeColumn({}, frame, 3);
    column->setContentsMargins(6, 5, 6, 6);
    if (header.size() > 0) column->addLayout(makeRow(header, nullptr, 2));
    column->addWidget(content);
    return frame;
}

void addLink(QVBoxLayout& column, const QString& text, const std::string& name, std::function<void()> onClick) {
    QPushButton* link = makeButton(text, "link", std::move(onClick));
    link->setIcon(icon(name.starts_with("add") ? "add" : "remove", Tone::Accent));
    link->setObjectName(toQt(name));
    column.addWidget(link, 0, Qt::AlignLeft);
}

}  // namespace

GroupEditor::GroupEditor(SettingSpec spec, Binding binding) : spec_(std::move(spec)), binding_(std::move(binding)) {
    makeColumn({}, this);
}

void GroupEditor::commit(Json value, const std::string& path) {
    binding_.value = std::move(value);
    binding_.commit(binding_.value, path);
}

void GroupEditor::reshape(Json value) {
    commit(std::move(value), {});
    rebuild();
}

Binding GroupEditor::bind(const std::string& name, Json part, decltype(Binding::commit) onChange) const {
    const char* dot = name.empty() || binding_.path.empty() ? "" : ".";
    return {binding_.path + dot + name, std::move(part), std::move(onChange), binding_.nodeIds};
}

void GroupEditor::rebuild() {
    if (body_ != nullptr) retire(body_);
    body_ = new QWidget;
    build(*makeColumn({}, body_, 4));
    layout()->addWidget(body_);
}

FieldsEditor::FieldsEditor(std::vector<SettingSpec> fields, Binding binding, Level level)
    : GroupEditor({.fields = std::move(fields)}, std::move(binding)), level_(level) {
    rebuild();
}

void FieldsEditor::build(QVBoxLayout& column) {
    editors_.clear();
    problems_.clear();
    bool shared = false;
    for (const SettingSpec& field : spec().fields) {
        if (field.name == "from" || !(appliesTo(field, value()) || value().has(field.name))) continue;
        if (level_ == Level::Top && !isOwnSetting(field) && !std::exchange(shared, true) && column.count() > 0) {
            column.addWidget(makeFrame("rule"));
            column.addSpacing(6);
        }
        addField(column, field);
    }
    for (const auto& entry : value().fields()) {
        if (!std::ranges::contains(spec().fields, entry.first, &SettingSpec::name)) addStrayField(column, entry.first);
    }
}

void FieldsEditor::addField(QVBoxLayout& column, const SettingSpec& field) {
    const bool prominent = level_ == Level::Top && isOwnSetting(field);
    QLabel* label = makeLabel(toQt(field.name), prominent ? "heading" : "muted");
    QWidget* editor = makeEditor(field, bind(field.name, value()[field.name],
                                             [this, name = field.name](const Json& part, const std::string& path) {
                                                 setField(name, part, path);
                                             }));
    editors_[field.name] = editor;
    label->setToolTip(plainTip(toQt(field.help)));
    if (!isGroup(field)) editor->setToolTip(label->toolTip());
    if ((prominent && field.type != SettingSpec::Type::Flag) || needsFullWidth(field)) {
        column.addLayout(makeColumn({label, editor}, nullptr, 3));
    } else {
        label->setMinimumWidth(label->fontMetrics().horizontalAdvance("valueFormat") + 2);
        QHBoxLayout* row = makeRow({label});
        row->addWidget(editor, 1);
        column.addLayout(row);
    }
    if (level_ == Level::Top) {
        column.addWidget(problems_[field.name] = makeParagraph({}, "error"));
        problems_[field.name]->hide();
    }
    if (prominent) {
        column.addWidget(makeParagraph(toQt(field.help).remove('`')));
        column.addSpacing(6);
    }
}

void FieldsEditor::addStrayField(QVBoxLayout& column, const std::string& name) {
    auto* text = new ElidedLabel("error");
    text->setLine(toQt(name + ": " + value()[name].dump()));
    column.addLayout(makeRow({text, makeToolButton("remove", tr("Remove this unknown setting"), [this, name] {
                                  Json object = value();
                                  object.set(name, {});
                                  reshape(std::move(object));
                              })}));
}

// Choosing another type removes the fields that only the old one had, and starts those that the new one needs.
void FieldsEditor::setField(const std::string& name, const Json& part, const std::string& path) {
    Json object = value();
    object.set(name, part);
    const auto switches = [&](const SettingSpec& field) {
        return appliesTo(field, object) != appliesTo(field, value());
    };
    if (std::ranges::none_of(spec().fields, switches)) return commit(std::move(object), path);
    for (const SettingSpec& field : spec().fields) {
        if (switches(field) && !appliesTo(field, object)) object.set(field.name, {});
    }
    reshape(withStarters(std::move(object), spec().fields));
    editors_.at(name)->setFocus();
}

QStringList FieldsEditor::showProblems(const std::multimap<std::string, QString>& problems) {
    std::map<QLabel*, QStringList> lines;
    for (const auto& [name, message] : problems)
        lines[problems_.contains(name) ? problems_.at(name) : nullptr] << message;
    for (const auto& [name, label] : problems_) {
        label->setText(lines[label].join('\n'));
        label->setVisible(!lines[label].isEmpty());
    }
    return lines[nullptr];
}

QWidget* FieldsEditor::firstGap() const {
    for (const SettingSpec& field : spec().fields) {
        if (field.required && !isGroup(field) && !value().has(field.name) && editors_.contains(field.name)) {
            return editors_.at(field.name);
        }
    }
    const bool startsWithTopic = !spec().fields.empty() && namesTopics(spec().fields.front());
    return startsWithTopic && value().fields().empty() ? editors_.at(spec().fields.front().name) : nullptr;
}

void ObjectEditor::build(QVBoxLayout& column) {
    if (value().isNull())
        return addLink(column, tr("Add"), "add " + spec().name, [this] { reshape(starterValue(spec())); });
    const auto onChange = [this](const Json& object, const std::string& path) { commit(object, path); };
    column.addWidget(
        boxed({}, new FieldsEditor(spec().fields, bind({}, value(), onChange), FieldsEditor::Level::Nested)));
    if (!spec().required) addLink(column, tr("Remove"), "remove " + spec().name, [this] { reshape({}); });
}

void ListEditor::build(QVBoxLayout& column) {
    for (std::size_t index = 0; index < value().items().size(); ++index) column.addWidget(makeItem(index));
    if (holdsWiring(spec())) return column.addWidget(makeParagraph(tr("Draw a wire to this node to add one.")));
    addLink(column, tr("Add"), "add " + spec().name, [this] {
        Json::Array items = value().items();
        items.push_back(starterItem(spec(), items));
        reshape(std::move(items));
    });
}

QWidget* ListEditor::makeItem(std::size_t index) {
    const auto onChange = [this, index](const Json& item, const std::string& path) {
        Json::Array items = value().items();
        items[index] = item;
        commit(std::move(items), path);
    };
    const auto remove = [this, index] {
        Json::Array items = value().items();
        items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
        reshape(items.empty() ? Json() : Json(std::move(items)));
    };
    const auto raise = [this, index] {
        Json::Array items = value().items();
        std::swap(items[index], items[index - 1]);
        reshape(std::move(items));
    };
    const Json& item = value().items()[index];
    auto* title = new ElidedLabel;
    title->setLine(toQt(absl::StrCat(index + 1, item.has("from") ? ": from " : "", item["from"].text())));
    QToolButton* up = makeToolButton("up", tr("Move up"), raise);
    up->setEnabled(index > 0);
    return boxed(
        {title, up, makeToolButton("remove", tr("Remove"), remove)},
        new FieldsEditor(spec().fields, bind(std::to_string(index), item, onChange), FieldsEditor::Level::Nested));
}

bool NamedEditor::hasName(const std::string& name) const {
    return std::ranges::contains(value().fields(), name, &Json::Object::value_type::first);
}

void NamedEditor::build(QVBoxLayout& column) {
    for (std::size_t index = 0; index < value().fields().size(); ++index) column.addWidget(makeEntry(index));
    addLink(column, tr("Add"), "add " + spec().name, [this] {
        std::string name = "name";
        for (int number = 2; hasName(name); ++number) name = absl::StrCat("name", number);
        Json::Object entries = value().fields();
        entries.emplace_back(name, isGroup(spec().fields[0]) ? starterValue(spec().fields[0]) : Json(""));
        reshape(std::move(entries));
        auto* added = findChildren<QLineEdit*>("entry name").last();
        added->setFocus();
        added->selectAll();
    });
}

QWidget* NamedEditor::makeEntry(std::size_t index) {
    const auto& [name, part] = value().fields()[index];
    auto* nameEdit = new QLineEdit(toQt(name));
    nameEdit->setObjectName("entry name");
    nameEdit->setCursorPosition(0);
    connect(nameEdit, &QLineEdit::editingFinished, nameEdit, [this, nameEdit, index] {
        Json::Object entries = value().fields();
        const std::string wanted = nameEdit->text().trimmed().toStdString();
        if (wanted.empty() || hasName(wanted)) return nameEdit->setText(toQt(entries[index].first));
        entries[index].first = wanted;
        commit(std::move(entries), {});
    });
    const auto onChange = [this, index](const Json& changed, const std::string& path) {
        Json::Object entries = value().fields();
        entries[index].second = changed.isNull() ? Json("") : changed;
        commit(std::move(entries), path);
    };
    const auto remove = [this, index] {
        Json::Object entries = value().fields();
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
        reshape(entries.empty() ? Json() : Json(std::move(entries)));
    };
    const SettingSpec& entry = spec().fields[0];
    Binding binding = bind(name, part, onChange);
    QWidget* editor = entry.type == SettingSpec::Type::Object
                          ? new FieldsEditor(entry.fields, std::move(binding), FieldsEditor::Level::Nested)
                          : makeEditor(entry, std::move(binding));
    return boxed({nameEdit, makeToolButton("remove", tr("Remove"), remove)}, editor);
}

}  // namespace weir::ui
