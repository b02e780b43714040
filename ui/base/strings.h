#pragma once

#include <QString>
#include <string_view>

namespace weir::ui {

inline QString toQt(std::string_view text) { return QString::fromUtf8(text); }

/// Qt guesses whether a tool tip is HTML, so users' text must go through this.
inline QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

/// For a menu item or a button, where `&` would mark a shortcut.
inline QString plainCaption(QString text) { return text.replace('&', "&&"); }

}  // namespace weir::ui
