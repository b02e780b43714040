#include "ui/canvas/card.h"

#include <array>

#include "ui/base/strings.h"
#include "ui/base/theme.h"
#include "ui/document/edits.h"
#include "ui/document/settings.h"

namespace weir::ui {
namespace {

QString briefText(const Json& value, const SettingSpec& spec) {
    QStringList parts;
    if (spec.type == SettingSpec::Type::List) return toQt(absl::StrCat(spec.name, ": ", value.items().size()));
    for (const auto& field : value.fields()) parts << toQt(field.second.text());
    for (const Json& item : value.items()) parts << toQt(item.text());
    if (parts.isEmpty()) parts << toQt(value.text());
    return parts.join(' ').left(200).simplified();
}

/// The longest of the settings that the operator requires, or else the first of its own that is set.
QString keySettingOf(const Node& node, const OperatorSpec& spec) {
    QString required;
    QString optional;
    for (const SettingSpec& setting : spec.settings) {
        if (!node.settings.has(setting.name) || !isOwnSetting(setting)) continue;
        const QString text = briefText(node.settings[setting.name], setting);
        if (setting.required && text.size() > required.size()) required = text;
        if (optional.isEmpty()) optional = text;
    }
    return required.isEmpty() ? optional : required;
}

QString inputLabel(const OperatorSpec* spec, std::size_t index) {
    if (spec != nullptr && spec->inputs == 2 && index < 2) return index == 0 ? "left" : "right";
    return spec != nullptr && spec->inputs == 1 && index == 0 ? "" : QString::number(index + 1);
}

bool inRows(const std::vector<Card::Port>& ports) { return !ports.empty() && !ports.back().label.isEmpty(); }

double portHeight(const std::vector<Card::Port>& ports, std::size_t index) {
    return inRows(ports) ? kCardHeadHeight + (static_cast<double>(index) + 0.4) * kPortRowHeight : kCardHeadHeight / 2;
}

void addPlanMarks(const Plan& plan, const std::map<std::string, Card*>& cards) {
    for (const StorePlan& store : plan.stores) {
        if (cards.contains(store.owner)) cards.at(store.owner)->stores << toQt(store.spec.name);
    }
    for (const TopicPlan& topic : plan.topics) {
        if (topic.role != TopicPlan::Role::Repartition || topic.source == kNoNode) continue;
        const std::string& owner = plan.nodes[topic.source].owner;
        if (cards.contains(owner)) cards.at(owner)->repartitionTopics << toQt(topic.shortName);
    }
}

}  // namespace

QRectF Card::rect() const {
    const std::size_t rows = std::max(inRows(inputs) ? inputs.size() : 0, inRows(outputs) ? outputs.size() : 0);
    return {0, 0, kCardWidth, kCardHeadHeight + static_cast<double>(rows) * kPortRowHeight};
}

QPointF Card::inputPoint(std::size_t index) const { return {0, portHeight(inputs, index)}; }

QPointF Card::outputPoint(std::size_t index) const { return {kCardWidth, portHeight(outputs, index)}; }

Card cardOf(const Node& node) {
    Card card{.id = node.id, .op = toQt(node.op), .note = toQt(node.settings["note"].text()).left(1000)};
    const OperatorSpec* spec = specOf(node);
    if (spec != nullptr) {
        card.category = spec->category;
        card.keySetting = keySettingOf(node, *spec);
    }
    for (const std::string& input : inputPorts(node))
        card.inputs.push_back({input, inputLabel(spec, card.inputs.size())});
    for (const std::string& output : outputPorts(node)) {
        card.outputs.push_back({output, toQt(output).mid(toQt(node.id).size() + 1)});
    }
    return card;
}

std::vector<Card> cardsOf(const Pipeline& pipeline, const Compiled& compiled) {
    std::vector<Card> cards;
    cards.reserve(pipeline.nodes.size());
    std::map<std::string, Card*> byId;
    for (const Node& node : pipeline.nodes) {
        Card& card = cards.emplace_back(cardOf(node));
        byId.emplace(node.id, &card);
        for (auto* ports : {&card.inputs, &card.outputs}) {
            for (Card::Port& port : *ports) {
                if (compiled.outputs.contains(port.link)) port.carries = compiled.outputs.at(port.link);
            }
        }
    }
    for (const Problem& problem : compiled.problems) {
        if (byId.contains(problem.node)) byId.at(problem.node)->problems << toQt(problem.text());
    }
    if (compiled.plan) addPlanMarks(*compiled.plan, byId);
    return cards;
}

QString flowText(const OutputSummary& flow) {
    constexpr std::array kKinds{"stream", "table", "global table"};
    return toQt(absl::StrCat(kKinds[std::to_underlying(flow.kind)], " of ", flow.formats.key.name(), " → ",
                             flow.formats.value.name()));
}

QColor flowColor(const std::optional<OutputSummary>& flow) {
    if (!flow) return colors().faint;
    return std::array{colors().muted, colors().table, colors().globalTable}[std::to_underlying(flow->kind)];
}

}  // namespace weir::ui
