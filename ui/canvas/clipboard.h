#pragma once

#include "ui/canvas/canvas.h"

// Nodes travel as the text of a pipeline file, so they can be pasted into another window or an editor.

namespace weir::ui {

void copySelection(Canvas& canvas);
void pasteNodes(Canvas& canvas);
void duplicateSelection(Canvas& canvas);

}  // namespace weir::ui
