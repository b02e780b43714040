#pragma once

#include <optional>

#include "core/plan/formula.h"

namespace weir {

/// How records combine into an aggregate. A null `agg` means that there is none yet. Results point at `format`.
struct Fold {
    enum class Kind : std::uint8_t { Count, Reduce, Aggregate };

    Kind kind = Kind::Count;
    Format format;
    std::optional<Formula> initial;
    std::optional<Formula> adder;
    std::optional<Formula> subtractor;
    std::optional<Formula> merger;

    /// Null for a reduce.
    [[nodiscard]] Datum start(Context& context, const Record& record) const;
    [[nodiscard]] Datum add(Context& context, const Record& record, const Datum& value, const Datum& agg) const;
    [[nodiscard]] Datum subtract(Context& context, const Record& record, const Datum& value, const Datum& agg) const;
    /// Of two sessions.
    [[nodiscard]] Datum merge(Context& context, const Record& record, const Datum& left, const Datum& right) const;

private:
    [[nodiscard]] Datum counted(Context& context, const Datum& agg, std::int64_t change) const;
};

}  // namespace weir
