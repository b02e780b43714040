#pragma once

#include "core/analysis/compile.h"
#include "core/analysis/hazards.h"
#include "ui/base/job_runner.h"
#include "ui/document/document.h"

namespace weir::ui {

/// Compiles the document after each edit, off the UI thread.
class Analysis : public QObject {
    Q_OBJECT

public:
    explicit Analysis(Document& document);

    /// Of the latest pipeline that has been compiled, which may be an edit behind while busy().
    [[nodiscard]] const Compiled& compiled() const { return compiled_; }
    [[nodiscard]] const std::vector<Hazard>& hazards() const { return hazards_; }
    [[nodiscard]] bool busy() const { return runner_.busy(); }

signals:
    void updated();

private:
    Compiled compiled_;
    std::vector<Hazard> hazards_;
    JobRunner runner_;
};

}  // namespace weir::ui
