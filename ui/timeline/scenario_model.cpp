#include "ui/timeline/scenario_model.h"

#include <array>

#include "ui/base/row_table.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

constexpr std::array kColumnFields{"ts", "topic", "key", "value"};
constexpr std::array kColumnHeadings{"Time", "Topic", "Key", "Value"};

bool isRecordLine(const Json& line) { return line.isObject() && !line.has("do"); }

}  // namespace

ScenarioModel::ScenarioModel(ScenarioDocument& scenario) : scenario_(scenario) {
    connect(&scenario, &ScenarioDocument::changed, this, [this] {
        beginResetModel();
        endResetModel();
    });
}

void ScenarioModel::setCursor(std::int64_t line, bool applied) {
    cursor_ = line;
    applied_ = applied;
}

int ScenarioModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(scenario_.lineCount());
}

int ScenarioModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : ColumnCount; }

QVariant ScenarioModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return role == Qt::DisplayRole && orientation == Qt::Horizontal ? kColumnHeadings.at(section) : QVariant();
}

Qt::ItemFlags ScenarioModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.isValid() ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

Json ScenarioModel::lineAt(const QModelIndex& index) const {
    return Json::parse(scenario_.line(index.row())).value_or(Json());
}

QString ScenarioModel::shownText(const QModelIndex& index) const {
    const Json line = lineAt(index);
    if (!line.isObject()) return index.column() == ValueColumn ? cellText(scenario_.line(index.row())) : "";
    if (line.has("do")) {
        QStringList words;
        for (const auto& field : line.fields()) words << cellText(field.second.text());
        return index.column() == ValueColumn ? "▸ " + words.join(' ') : "";
    }
    const std::string name = kColumnFields.at(index.column());
    if (index.column() == TimeColumn) return clockText(parseTime(line[name].text()).value_or(kNoTime));
    if (index.column() == TopicColumn) return cellText(line[name].text());
    return cellText(line.has(name + "Base64") ? "base64 " + line[name + "Base64"].text() : line[name].dump());
}

// A record is edited a field at a time, and any other line as a whole.
QVariant ScenarioModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    switch (role) {
        case Qt::DisplayRole: return shownText(index);
        case Qt::ToolTipRole: return plainTip(cellText(scenario_.line(index.row())));
        case Qt::ForegroundRole: return index.row() < cursor_ ? colors().text : colors().faint;
        case Qt::BackgroundRole:
            return applied_ && index.row() + 1 == cursor_ ? colors().soft(colors().success) : QVariant();
        case Qt::EditRole: {
            const Json line = lineAt(index);
            const Json& field = line[kColumnFields.at(index.column())];
            if (!isRecordLine(line)) return toQt(scenario_.line(index.row()));
            return toQt(index.column() >= KeyColumn ? field.dump() : field.text());
        }
        default: return {};
    }
}

bool ScenarioModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const QString text = value.toString();
    // A cell's editor cuts long text short, and that must not be taken for an edit.
    if (role != Qt::EditRole || text == data(index, role).toString() || text.size() >= SHRT_MAX) return false;
    Json line = lineAt(index);
    const bool record = isRecordLine(line);
    Json::Object fields = line.fields();
    const std::string name = kColumnFields.at(index.column());
    auto field = std::ranges::find(fields, name, &Json::Object::value_type::first);
    if (field == fields.end()) field = fields.emplace(field, name, Json());
    field->second = typedDatum(text, index.column() == TopicColumn ? kStringFormat : kJsonFormat);
    if (field->second.isNull() && index.column() < KeyColumn) fields.erase(field);

    // Later, because the edit resets this model while the view is still closing its editor.
    const std::string content = record ? Json(std::move(fields)).dump() : text.toStdString();
    QMetaObject::invokeMethod(
        this,
        [this, row = index.row(), content, before = scenario_.text()] {
            if (scenario_.text() == before) scenario_.replaceLine(row, content);
        },
        Qt::QueuedConnection);
    return true;
}

Json typedDatum(const QString& text, Format format) {
    if (text.isEmpty()) return {};
    const std::string typed = text.toStdString();
    const Json parsed = Json::parse(typed).value_or(typed);
    const bool holdsText = format.type == Format::Type::String || format.type == Format::Type::Bytes;
    return holdsText && !parsed.isString() && !parsed.isNull() ? typed : parsed;
}

}  // namespace weir::ui
