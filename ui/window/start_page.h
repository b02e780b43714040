#pragma once

#include <QWidget>

#include "ui/window/files.h"

namespace weir::ui {

/// What an empty canvas shows: how to begin, the samples and recent files. The canvas around it stays in use.
class StartPage : public QWidget {
public:
    StartPage(QWidget& canvas, const Document& document, Files& files);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Files& files_;
    QWidget* recent_ = nullptr;
};

}  // namespace weir::ui
