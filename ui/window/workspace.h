#pragma once

#include "ui/document/analysis.h"
#include "ui/live/live_session.h"
#include "ui/timeline/simulation.h"

namespace weir::ui {

/// All that a window shows, without the widgets.
struct Workspace {
    Document document;
    ScenarioDocument scenario{document.history()};
    Analysis analysis{document};
    Simulation simulation{document, scenario};
    LiveSession live;
};

}  // namespace weir::ui
