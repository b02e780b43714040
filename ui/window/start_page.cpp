#include "ui/window/start_page.h"

#include <QFileInfo>
#include <ranges>

#include "ui/base/strings.h"
#include "ui/base/widgets.h"
#include "ui/document/samples.h"

namespace weir::ui {
namespace {

/// The File menu has them all.
constexpr std::size_t kSamplesOnShow = 3;
constexpr int kRecentOnShow = 4;

QWidget* makeSampleCard(const Sample& sample, Files& files) {
    QPushButton* card = makeButton({}, "card", [&files, name = sample.name] { files.openSample(name); });
    card->setObjectName(sample.name);
    card->setAccessibleName(sample.name);
    QVBoxLayout* column = makeColumn({makeLabel(sample.name, "heading"), makeParagraph(sample.note), nullptr}, card, 4);
    column->setContentsMargins(14, 11, 14, 8);
    const int width = card->fontMetrics().averageCharWidth() * 38;
    card->setFixedSize(width, std::max(column->heightForWidth(width), card->fontMetrics().height() * 6));
    return card;
}

}  // namespace

StartPage::StartPage(QWidget& canvas, const Document& document, Files& files) : files_(files) {
    setObjectName("start page");
    QLabel* title = makeLabel(tr("What will your topology really emit?"), "heading");
    title->setFont(scaled(font(), 1.6));
    QVBoxLayout* column = makeColumn(
        {title, makeLabel(tr("Drag a source in from the left, double-click the canvas, or open a sample."), "muted")},
        this);
    QHBoxLayout* cards = makeRow({}, nullptr, 10);
    for (const Sample& sample : samples() | std::views::take(kSamplesOnShow))
        cards->addWidget(makeSampleCard(sample, files));
    column->addSpacing(10);
    column->addLayout(cards);

    auto* centre = new QGridLayout(&canvas);
    centre->setSizeConstraint(QLayout::SetNoConstraint);
    centre->addWidget(this, 0, 0, Qt::AlignCenter);
    connect(&document, &Document::changed, this, [this, &document] { setVisible(document.pipeline().nodes.empty()); });
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    if (recent_ != nullptr) retire(recent_);
    recent_ = new QWidget;
    QHBoxLayout* row =
        makeRow({makeButton(tr("Open a pipeline…"), "link", [this] { files_.choosePipeline(); })}, recent_, 18);
    const QStringList paths = Files::recent().mid(0, kRecentOnShow);
    if (!paths.isEmpty()) row->addWidget(makeLabel(tr("Recent:"), "muted"));
    for (const QString& path : paths) {
        QPushButton* link =
            makeButton(QFileInfo(path).baseName().left(24), "link", [this, path] { files_.open(path.toStdString()); });
        link->setToolTip(plainTip(path));
        row->addWidget(link);
    }
    row->addStretch();
    layout()->addWidget(recent_);
}

}  // namespace weir::ui
