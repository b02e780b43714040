#include "ui/document/analysis.h"

namespace weir::ui {

Analysis::Analysis(Document& document) {
    connect(&document, &Document::logicChanged, this, [this, &document] {
        runner_.start([this, pipeline = document.pipeline()](const Job& job) {
            // An empty canvas is a beginning, not a mistake.
            job.post([this, result = pipeline.nodes.empty() ? Compiled() : compile(pipeline)] {
                compiled_ = result;
                emit updated();
            });
        });
    });
}

}  // namespace weir::ui
