#pragma once

#include <QStringList>
#include <QWidget>
#include <functional>

#include "core/pipeline/operator_spec.h"

namespace weir::ui {

/// What an editor works on.
struct Binding {
    /// Such as `window.size`. It names the widget, and edits in a row at one path are undone together.
    std::string path;
    Json value;
    /// Called only for the user's changes, with the new value (null to unset) and the path of the field that changed.
    std::function<void(const Json& value, const std::string& path)> commit;
    QStringList nodeIds;  ///< That a setting may refer to.
};

/// An editor for any type of setting. It never changes a part of the value that it does not show.
QWidget* makeEditor(const SettingSpec& spec, Binding binding);

}  // namespace weir::ui
