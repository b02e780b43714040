#pragma once

namespace weir::ui {

/// Names and styles the QApplication. Call it once, before the first window.
void setUpApplication();

}  // namespace weir::ui
