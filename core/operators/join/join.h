#pragma once

#include "core/operators/operator.h"

namespace weir {

enum class JoinType : std::uint8_t { Inner, Left, Outer };

/// What all kinds of join share. Results point at `format`.
struct Joiner {
    JoinType type;
    Formula value;
    Format format;

    [[nodiscard]] Datum join(Context& context, const Record& record, const Datum& left, const Datum& right) const {
        return value.value(context, {.record = record, .left = &left, .right = &right}, format);
    }
    /// For the processor of one side.
    [[nodiscard]] Datum joinFrom(bool isLeft, Context& context, const Record& record, const Datum& own,
                                 const Datum& other) const {
        return isLeft ? join(context, record, own, other) : join(context, record, other, own);
    }
    [[nodiscard]] bool keepsUnmatched(bool isLeft) const {
        return type == JoinType::Outer || (type == JoinType::Left && isLeft);
    }
};

void planStreamStreamJoin(NodePlanner& node, const Joiner& joiner);
/// With a table or a global table.
void planLookupJoin(NodePlanner& node, const Joiner& joiner);
void planTableTableJoin(NodePlanner& node, const Joiner& joiner);
void planForeignKeyJoin(NodePlanner& node, const Joiner& joiner);

}  // namespace weir
