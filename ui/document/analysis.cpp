#include "ui/document/analysis.h"

namespace weir::ui {

Analysis::Analysis(Document& document) {
    connect(&document, &Document::logicChanged, this, [this, &document] {
        runner_.start([this, pipeline = document.pipeline()](const Job& job) {
            // An empty canvas is a beginning, not a mistake.
            const Compiled result = pipeline.nodes.empty() ? Compiled() : compile(pipeline);
            job.post([this, result, found = result.plan ? findHazards(pipeline, *result.plan) : std::vector<Hazard>()] {
                compiled_ = result;
                hazards_ = found;
                emit updated();
            });
        });
    });
}

}  // namespace weir::ui
