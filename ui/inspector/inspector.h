#pragma once

#include <QScrollArea>

#include "ui/document/analysis.h"

namespace weir::ui {

class Form;

/// The property form of the selected node, or else of the pipeline.
class Inspector : public QScrollArea {
public:
    Inspector(Document& document, const Analysis& analysis);

    /// Puts the cursor in the first required field that is empty. False if there is none.
    bool focusGap();
    /// Likewise, or else in the first field.
    void startEditing();

protected:
    bool focusNextPrevChild(bool next) override;

private:
    void refresh();

    Document& document_;
    const Analysis& analysis_;
    Form* form_ = nullptr;
};

}  // namespace weir::ui
