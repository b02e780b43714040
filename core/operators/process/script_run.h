#pragma once

#include <vector>

#include "core/expr/script.h"
#include "core/plan/formula.h"

namespace weir {

/// What a `process` node's scripts act on.
struct ScriptSetting {
    struct Target {
        StoreId store;
        std::shared_ptr<const TableView> table;  ///< For `reads`.
        Format keyFormat;
    };

    std::vector<Target> targets;  ///< In the order given to Script::compile.
    Formats output;
};

/// Runs a script on one record or tick. Returns whether it forwarded anything. Failures are RecordErrors that start
/// with `label`.
bool runScript(const Script& script, Sees read, std::string_view label, const ScriptSetting& setting, Context& context,
               const Record& record);

}  // namespace weir
