#include "ui/window/deck.h"

#include "ui/base/widgets.h"

namespace weir::ui {

Deck::Deck() {
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tabs_->setUsesScrollButtons(false);
    QHBoxLayout* row = makeRow({tabs_, controls_}, header_, 2);
    row->setStretch(1, 1);
    row->setAlignment(tabs_, Qt::AlignBottom);
    row->setContentsMargins(4, 0, 8, 0);
    controls_->setContentsMargins(14, 4, 0, 4);
    makeColumn({header_, makeFrame("rule"), pages_}, this, 0)->setStretch(2, 1);
    connect(tabs_, &QTabBar::currentChanged, controls_, &QStackedWidget::setCurrentIndex);
    connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
}

void Deck::addPage(const QString& title, QWidget* page, QWidget* controls) {
    pages_->addWidget(page);
    controls_->addWidget(controls == nullptr ? new QWidget : controls);
    tabs_->addTab(title);
}

void Deck::addTool(QWidget* tool) { header_->layout()->addWidget(tool); }

}  // namespace weir::ui
