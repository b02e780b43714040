#pragma once

#include <QFrame>
#include <QLineEdit>
#include <QListWidget>
#include <functional>

#include "core/pipeline/operator_spec.h"

namespace weir::ui {

/// The catalog with a search box: a side panel, or a pop-up at the pointer.
class OperatorPalette : public QFrame {
    Q_OBJECT

public:
    using Filter = std::function<bool(const OperatorSpec&)>;

    explicit OperatorPalette(QWidget* parent = nullptr, Filter offered = {});
    /// The palette deletes itself when it closes.
    void popUp(QPoint screenPoint);

signals:
    /// By Enter or a double click.
    void chosen(const weir::OperatorSpec& spec);
    void dragged(const weir::OperatorSpec& spec, QPoint screenPoint);
    void dropped(const weir::OperatorSpec& spec, QPoint screenPoint);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fill();
    void choose(const QListWidgetItem* item);
    bool handleKey(QKeyEvent& key, const QObject* watched);
    bool handleMouse(const QMouseEvent& mouse);

    Filter offered_;
    QLineEdit* search_ = new QLineEdit;
    QListWidget* list_ = new QListWidget;
    const OperatorSpec* pressed_ = nullptr;
};

}  // namespace weir::ui
