#pragma once

#include <QString>

#include "simulator/playback.h"
#include "ui/base/theme.h"

namespace weir::ui {

/// Longer outputs are compared by their length alone.
inline constexpr std::size_t kMaxComparedRecords = 50'000;

struct Verdict {
    Tone tone = Tone::Muted;
    QString headline;
    QString details;
};

/// How two finished runs differ, in the order of values within each topic, key and window.
/// Partitions and timestamps are left out, since the test driver has one partition and another clock.
Verdict compareRuns(const RunView& testDriver, const RunView& production);

}  // namespace weir::ui
