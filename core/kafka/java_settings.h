#pragma once

#include "core/pipeline/config.h"

namespace weir::kafka {

/// Gives one client's settings librdkafka's names, and drops those that only concern Java. Names that librdkafka
/// knows pass through. An error never repeats a value.
Result<Properties> translateJavaSettings(Properties settings);

}  // namespace weir::kafka
