#pragma once

#include <QString>
#include <filesystem>
#include <vector>

#include "core/base/result.h"

namespace weir::ui {

struct Sample {
    QString name;
    QString note;
};

/// Those built into the program.
std::vector<Sample> samples();

/// Copies the files that the user's own copy of a sample lacks to their data folder. Returns the pipeline's path.
Result<std::filesystem::path> installSample(const QString& name);

}  // namespace weir::ui
