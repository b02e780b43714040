#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/plan/plan.h"

namespace weir {

struct Problem {
    std::string node;     ///< Empty for a problem of the whole pipeline.
    std::string setting;  ///< The top-level setting at fault, or `from`; may be empty.
    std::string message;  ///< The cause and the remedy.

    /// "node 'x', where: ...".
    [[nodiscard]] std::string text() const;
};

/// What flows out of a node.
struct OutputSummary {
    enum class Kind : std::uint8_t { Stream, Table, GlobalTable };
    Kind kind = Kind::Stream;
    Formats formats;
};

struct Compiled {
    std::shared_ptr<const Plan> plan;  ///< Null if there are problems.
    std::vector<Problem> problems;
    std::map<std::string, OutputSummary> outputs;  ///< By name from outputsOf(), for each node that could be planned.
};

/// Checks a pipeline, compiles its expressions and plans it. Reports every problem that does not follow from another.
Compiled compile(const Pipeline& pipeline, const CompileOptions& options = {});

/// As compile(), with the problems as the lines of one error.
Result<std::shared_ptr<const Plan>> compilePlan(const Pipeline& pipeline, const CompileOptions& options = {});

}  // namespace weir
