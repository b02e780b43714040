#pragma once

#include <QStackedWidget>
#include <QTabBar>

namespace weir::ui {

/// Tabbed pages, each of which may have controls in the rest of the tabs' row.
class Deck : public QWidget {
public:
    Deck();

    void addPage(const QString& title, QWidget* page, QWidget* controls = nullptr);
    /// Stays at the end of the row, whatever the page.
    void addTool(QWidget* tool);
    void setTitle(QWidget* page, const QString& title) { tabs_->setTabText(pages_->indexOf(page), title); }
    void turnTo(QWidget* page) { tabs_->setCurrentIndex(pages_->indexOf(page)); }
    [[nodiscard]] QWidget* page() const { return pages_->widget(tabs_->currentIndex()); }
    [[nodiscard]] const QTabBar* tabs() const { return tabs_; }

private:
    QTabBar* tabs_ = new QTabBar;
    QStackedWidget* controls_ = new QStackedWidget;
    QStackedWidget* pages_ = new QStackedWidget;
    QWidget* header_ = new QWidget;
};

}  // namespace weir::ui
