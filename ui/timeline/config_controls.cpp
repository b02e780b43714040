#include "ui/timeline/config_controls.h"

#include <QLineEdit>
#include <QRegularExpression>
#include <QToolTip>
#include <array>

#include "core/pipeline/config.h"
#include "ui/base/strings.h"

namespace weir::ui {
namespace {

constexpr auto kGuaranteeSetting = "processing.guarantee";
constexpr std::array kByteUnits{"B", "KiB", "MiB", "GiB"};

Result<std::int64_t> parseByteCount(std::string_view text) {
    static const QRegularExpression kSize(R"(^(\d{1,10}(?:\.\d+)?)\s*(?:([kmg])i?)?b?$)");
    const QString typed = toQt(text).trimmed().toLower();
    if (typed == "off") return 0;
    const QRegularExpressionMatch match = kSize.match(typed);
    const auto power = match.hasCaptured(2) ? QString("kmg").indexOf(match.captured(2)) + 1 : 0;
    const double bytes = match.captured(1).toDouble() * std::pow(1024, power);
    if (!match.hasMatch() || bytes > 1e18)
        return fail("'", text, "' is not a size; write one such as 10 MiB, 512 B or off");
    return std::llround(bytes);
}

QString byteCountText(std::int64_t bytes) {
    if (bytes == 0) return "off";
    std::size_t unit = 0;
    for (; unit + 1 < kByteUnits.size() && bytes % 1024 == 0; ++unit) bytes /= 1024;
    return QString::number(bytes) + " " + kByteUnits[unit];
}

}  // namespace

ConfigControls::ConfigControls(Document& document)
    : document_(document),
      cache_(makeAmountBox("statestore.cache.max.bytes", {"off", "256 B", "1 KiB", "1 MiB", "10 MiB", "100 MiB"},
                           parseByteCount)),
      commit_(makeAmountBox("commit.interval.ms", {"100ms", "1s", "2s", "5s", "30s", "5m"}, parseDuration)) {
    guarantee_->setObjectName(kGuaranteeSetting);
    guarantee_->setToolTip(kGuaranteeSetting);
    guarantee_->addItem(tr("At least once"), "at_least_once");
    guarantee_->addItem(tr("Exactly once"), "exactly_once_v2");
    guarantee_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(guarantee_, &QComboBox::activated, this,
            [this] { set(kGuaranteeSetting, guarantee_->currentData().toString().toStdString()); });
    makeRow({guarantee_, makeLabel(tr("Cache"), "muted"), cache_, makeLabel(tr("Commit"), "muted"), commit_}, this);
    connect(&document, &Document::logicChanged, this, &ConfigControls::showConfig);
    showConfig();
}

ComboBox* ConfigControls::makeAmountBox(const char* setting, const QStringList& presets,
                                        Result<std::int64_t> (*parse)(std::string_view)) {
    auto* box = new ComboBox;
    box->setObjectName(setting);
    box->setToolTip(setting);
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->addItems(presets);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance("100 MiB") + 38);
    const auto apply = [this, box, setting, parse] {
        if (const Result<std::int64_t> amount = parse(box->currentText().toStdString())) {
            set(setting, *amount);
        } else {
            QToolTip::showText(box->mapToGlobal(box->rect().bottomLeft()), plainTip(toQt(amount.error().message)));
        }
        showConfig();
    };
    connect(box, &QComboBox::activated, this, apply);
    connect(box->lineEdit(), &QLineEdit::editingFinished, this, [box, apply] {
        if (box->lineEdit()->isModified()) apply();
    });
    return box;
}

void ConfigControls::set(const char* setting, Json value) {
    document_.edit(tr("Change Config"), [&](Pipeline& pipeline) { pipeline.config.set(setting, std::move(value)); });
}

void ConfigControls::showConfig() {
    const Result<Config> config = resolveConfig(document_.pipeline(), {});
    if (!config) return;  // The problems list says why.
    guarantee_->setCurrentIndex(config->guarantee == Guarantee::ExactlyOnce ? 1 : 0);
    for (const auto& [box, text] : {std::pair(cache_, byteCountText(config->cacheBytes)),
                                    std::pair(commit_, toQt(formatDuration(config->commitInterval)))}) {
        box->setCurrentIndex(box->findText(text));
        box->lineEdit()->setText(text);
    }
}

}  // namespace weir::ui
