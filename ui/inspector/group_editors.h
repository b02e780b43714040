#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <map>

#include "ui/inspector/editors.h"

namespace weir::ui {

/// An editor that is made of others, and makes them anew when its shape changes.
class GroupEditor : public QWidget {
protected:
    GroupEditor(SettingSpec spec, Binding binding);

    [[nodiscard]] const SettingSpec& spec() const { return spec_; }
    [[nodiscard]] const Json& value() const { return binding_.value; }
    void commit(Json value, const std::string& path);
    /// Commits a value of another shape, and rebuilds.
    void reshape(Json value);
    /// For an editor of a part. An empty `name` binds the whole under this editor's own path.
    [[nodiscard]] Binding bind(const std::string& name, Json part, decltype(Binding::commit) onChange) const;
    void rebuild();
    virtual void build(QVBoxLayout& column) = 0;

private:
    SettingSpec spec_;
    Binding binding_;
    QWidget* body_ = nullptr;
};

/// The fields of an object, each with its name. At the top of a form they also show their help and their problems.
class FieldsEditor final : public GroupEditor {
public:
    enum class Level : std::uint8_t { Top, Nested };

    FieldsEditor(std::vector<SettingSpec> fields, Binding binding, Level level);
    /// By field name. Returns those that belong to no field on show.
    QStringList showProblems(const std::multimap<std::string, QString>& problems);
    /// The first required field that is empty, or else the topic of a node with no settings. May be null.
    [[nodiscard]] QWidget* firstGap() const;

private:
    void build(QVBoxLayout& column) override;
    void addField(QVBoxLayout& column, const SettingSpec& field);
    void addStrayField(QVBoxLayout& column, const std::string& name);
    void setField(const std::string& name, const Json& part, const std::string& path);

    Level level_;
    std::map<std::string, QWidget*> editors_;
    std::map<std::string, QLabel*> problems_;
};

/// An object that may be absent.
class ObjectEditor final : public GroupEditor {
public:
    ObjectEditor(const SettingSpec& spec, Binding binding) : GroupEditor(spec, std::move(binding)) { rebuild(); }

private:
    void build(QVBoxLayout& column) override;
};

class ListEditor final : public GroupEditor {
public:
    ListEditor(const SettingSpec& spec, Binding binding) : GroupEditor(spec, std::move(binding)) { rebuild(); }

private:
    void build(QVBoxLayout& column) override;
    QWidget* makeItem(std::size_t index);
};

/// An object whose field names are the user's.
class NamedEditor final : public GroupEditor {
public:
    NamedEditor(const SettingSpec& spec, Binding binding) : GroupEditor(spec, std::move(binding)) { rebuild(); }

private:
    void build(QVBoxLayout& column) override;
    QWidget* makeEntry(std::size_t index);
    [[nodiscard]] bool hasName(const std::string& name) const;
};

}  // namespace weir::ui
