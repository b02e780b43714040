#include "ui/timeline/input_pane.h"

#include "core/value/json.h"
#include "ui/base/strings.h"
#include "ui/inspector/code_editor.h"

namespace weir::ui {
namespace {

constexpr std::size_t kMaxEditableBytes = 1 << 20;

}  // namespace

InputPane::InputPane(ScenarioDocument& scenario, const Analysis& analysis)
    : Pane(tr("Input"), new QWidget),
      scenario_(scenario),
      analysis_(analysis),
      model_(scenario),
      asText_(makeToolButton("text", tr("Edit as JSON Lines"), [this] { showScenario(); })) {
    table_->setObjectName("input");
    table_->setModel(&model_);
    table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
    table_->setPlaceholder(tr("Type a key and a value, and press Enter."));
    text_->setObjectName("scenario text");
    text_->setReadOnly(false);
    text_->setUndoRedoEnabled(false);
    text_->setTabChangesFocus(true);
    highlightCode(text_);
    pages_->addWidget(table_);
    pages_->addWidget(text_);
    makeColumn({pages_, makeEntryRow()}, body(), 2);

    asText_->setObjectName("scenario as text");
    asText_->setCheckable(true);
    QToolButton* more = makeToolButton("more", tr("Scenario"), {});
    more->setMenu(&menu_);
    more->setPopupMode(QToolButton::InstantPopup);
    addTool(asText_);
    addTool(more);
    fillMenu();

    connect(text_, &QPlainTextEdit::textChanged, this, [this] {
        if (std::exchange(shownText_, exactText(*text_)) == shownText_) return;
        scenario_.setText(tr("Edit Scenario"), shownText_.toStdString(), "scenario text");
    });
    connect(&scenario, &ScenarioDocument::fileChanged, this, &InputPane::showScenario);
    connect(&analysis, &Analysis::updated, this, &InputPane::showSources);
    showScenario();
    showSources();
}

QWidget* InputPane::makeEntryRow() {
    topic_->setAccessibleName(tr("Topic"));
    for (const auto& [edit, name] : {std::pair(key_, "key"), std::pair(value_, "value")}) {
        edit->setPlaceholderText(name);
        edit->setObjectName(QString("new ") + name);
        edit->setAccessibleName(name);
        connect(edit, &QLineEdit::returnPressed, this, &InputPane::addRecord);
    }
    value_->setToolTip(tr("Text, or JSON for a topic that holds it. Leave it empty for a null."));
    auto* entry = new QWidget;
    QHBoxLayout* row =
        makeRow({topic_, key_, value_, makeToolButton("add", tr("Add the record"), [this] { addRecord(); })}, entry, 3);
    row->setContentsMargins(2, 0, 0, 2);
    row->setStretchFactor(key_, 2);
    row->setStretchFactor(value_, 3);
    return entry;
}

void InputPane::fillMenu() {
    menu_.addAction(tr("Add a Commit"), this, [this] { scenario_.appendLine(R"({"do": "commit"})"); });
    QMenu* advance = menu_.addMenu(tr("Advance the Clock"));
    for (const char* by : {"100ms", "1s", "30s", "5m", "1h", "1d"}) {
        advance->addAction(
            by, this, [this, by] { scenario_.appendLine(Json(Json::Object{{"do", "advance"}, {"by", by}}).dump()); });
    }
    QAction* remove =
        menu_.addAction(tr("Remove Selected Lines"), QKeySequence::Delete, this, &InputPane::removeSelectedLines);
    remove->setShortcutContext(Qt::WidgetShortcut);
    table_->addAction(remove);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    menu_.addAction(tr("Remove All Lines"), this, [this] { scenario_.setText(tr("Clear Scenario"), ""); });
    menu_.addSeparator();
}

void InputPane::showScenario() {
    const bool named = !scenario_.path().empty() || scenario_.modified();
    setSubtitle(named ? toQt(scenario_.name()) + (scenario_.modified() ? " •" : "") : "");
    asText_->setEnabled(scenario_.text()->size() <= kMaxEditableBytes && isUtf8(*scenario_.text()));
    const bool asText = asText_->isChecked() && asText_->isEnabled();
    pages_->setCurrentIndex(asText ? 1 : 0);
    if (const QString text = asText ? toQt(*scenario_.text()).remove('\r') : shownText_; text != shownText_) {
        const QSignalBlocker notAnEdit(text_);
        text_->setPlainText(text);
        shownText_ = exactText(*text_);
    }
    table_->fitColumns();
}

void InputPane::showSources() {
    const std::shared_ptr<const Plan>& plan = analysis_.compiled().plan;
    if (plan || analysis_.compiled().problems.empty()) sources_.clear();  // They outlast a mistake while typing.
    for (const TopicPlan& topic : plan ? plan->topics : std::vector<TopicPlan>()) {
        if (topic.isInput()) sources_[toQt(topic.name)] = topic.formats;
    }
    const QString chosen = topic_->currentText();
    topic_->clear();
    for (const auto& source : sources_) topic_->addItem(source.first);
    topic_->setCurrentText(chosen);
    topic_->setVisible(sources_.size() > 1);
    table_->setColumnHidden(ScenarioModel::TopicColumn, sources_.size() <= 1);
    table_->fitColumns();
}

void InputPane::showCursor(std::int64_t line, bool applied) {
    model_.setCursor(line, applied);
    if (line > 0 && line <= model_.rowCount())
        table_->scrollTo(model_.index(static_cast<int>(line - 1), ScenarioModel::TimeColumn));
    table_->viewport()->update();
}

void InputPane::addRecord() {
    if (key_->text().isEmpty() && value_->text().isEmpty()) return;
    const Formats formats = sources_.empty() ? Formats() : sources_.at(topic_->currentText());
    Json::Object record{{"key", typedDatum(key_->text(), formats.key)},
                        {"value", typedDatum(value_->text(), formats.value)}};
    if (sources_.size() > 1) record.emplace(record.begin(), "topic", topic_->currentText().toStdString());
    scenario_.appendLine(Json(std::move(record)).dump());
    table_->scrollToBottom();
    key_->clear();
    value_->clear();
    key_->setFocus();
}

void InputPane::removeSelectedLines() {
    const QItemSelection selection = table_->selectionModel()->selection();
    if (selection.isEmpty()) return;
    const int first = std::ranges::min(selection, {}, &QItemSelectionRange::top).top();
    const int last = std::ranges::max(selection, {}, &QItemSelectionRange::bottom).bottom();
    scenario_.removeLines(first, last - first + 1);
}

}  // namespace weir::ui
