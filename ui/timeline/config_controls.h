#pragma once

#include "ui/base/widgets.h"
#include "ui/document/document.h"

namespace weir::ui {

/// The guarantee, the cache size and the commit interval, which edit the pipeline's `config`.
class ConfigControls : public QWidget {
public:
    explicit ConfigControls(Document& document);

private:
    ComboBox* makeAmountBox(const char* setting, const QStringList& presets,
                            Result<std::int64_t> (*parse)(std::string_view));
    void set(const char* setting, Json value);
    void showConfig();

    Document& document_;
    ComboBox* guarantee_ = new ComboBox;
    ComboBox* cache_;
    ComboBox* commit_;
};

}  // namespace weir::ui
