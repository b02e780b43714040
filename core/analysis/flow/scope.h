#pragma once

#include <string_view>

#include "core/analysis/flow/shape.h"
#include "core/expr/syntax/syntax.h"

namespace weir::analysis {

/// The text of `syntax` in the `source` that it was parsed from.
inline std::string_view textOf(const cel::Syntax& syntax, std::string_view source) {
    return source.substr(syntax.begin, syntax.end - syntax.begin);
}

/// If `syntax` is `x == null` or `x != null`, in either order: x.
const cel::Syntax* testedForNull(const cel::Syntax& syntax);

/// What is known at one place in an expression or script.
struct Scope {
    /// By variable, or by the text of a store's `get` call that has been tested.
    std::map<std::string, Shape, std::less<>> names;
    Traits conditions = 0;   ///< What decided that this place is reached.
    bool rowAbsent = false;  ///< It is reached only if a row of state was not there.

    /// Learns that `condition` came out as `truth`.
    void assume(const cel::Syntax& condition, bool truth, std::string_view source);
    /// Learns that a variable, a chain of its fields or a call gives no null. A chain says nothing of its start,
    /// because reading that is what may fail.
    void assumeNotNull(const cel::Syntax& path, std::string_view source);
    /// Keeps what also holds in `other`, which is another way to this place.
    void meet(const Scope& other);

private:
    void assumeNull(const cel::Syntax& path, std::string_view source);
    void assumeOptionalsFilled(const cel::Syntax& syntax, std::string_view source);
};

}  // namespace weir::analysis
