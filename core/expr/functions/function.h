#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/expr/operations.h"

namespace weir::cel {

/// One call of a function. The arguments have the kinds that its signature states; a receiver is the first.
struct Call {
    Evaluation& run;
    Position at;
    std::span<const Value> arguments;
    const void* prepared;  ///< See Definition::prepare. May be null.

    Value operator[](std::size_t index) const { return arguments[index]; }
    [[nodiscard]] std::string_view text(std::size_t index) const { return arguments[index].asText(); }
    /// As text(), for an argument that is read in full, which is charged.
    [[nodiscard]] std::string_view scanned(std::size_t index) const {
        run.scan(text(index));
        return text(index);
    }
    [[nodiscard]] std::int64_t intOr(std::size_t index, std::int64_t absent) const {
        return index < arguments.size() ? arguments[index].asInt() : absent;
    }
    template <class... Parts>
    [[nodiscard]] Value fail(const Parts&... parts) const {
        return run.fail(at, parts...);
    }
};

/// An argument in the form in which a function works with it.
struct Prepared {
    std::shared_ptr<const void> data;
    std::size_t steps = 0;  ///< What it took to make.
};

/// Functions are pure. One that exhausts the budget may return anything: its result is not used.
struct Definition {
    /// As in `<string>.indexOf(string, int?)` or `math.least(number...)`. Kinds may be joined by `|`; `number` and
    /// `any` stand for several.
    std::string_view signature;
    Value (*apply)(const Call&);
    /// The cost of a call on small arguments.
    std::size_t steps = 4;
    /// Digests the second argument, once, if it is a constant string. An error is a compile error.
    Result<Prepared> (*prepare)(std::string_view) = nullptr;
};

/// A definition with its signature parsed.
struct Function {
    Definition definition;
    std::string_view name;
    bool isMethod = false;
    std::size_t fewestArguments = 0;
    std::size_t mostArguments = 0;
    std::vector<std::uint16_t> kinds;  ///< A bit for each Kind, by argument. The last entry serves any further ones.

    [[nodiscard]] bool accepts(std::span<const Value> arguments) const {
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            if ((kinds[std::min(at, kinds.size() - 1)] >> static_cast<int>(arguments[at].kind()) & 1) == 0)
                return false;
        }
        return true;
    }
};

/// Every function. Overloads share a name.
std::span<const Function> functions();

std::span<const Definition> conversionFunctions();
std::span<const Definition> stringFunctions();
std::span<const Definition> formatFunctions();
std::span<const Definition> collectionFunctions();
std::span<const Definition> mathFunctions();
std::span<const Definition> regexFunctions();
std::span<const Definition> timeFunctions();

/// This thread's buffer for libraries that write to a std::string, emptied. Valid until the function returns.
std::string& scratchText();
/// A string in the arena.
Value copyText(Evaluation& run, std::string_view text);
/// What `string(value)` gives for a bool, a number, a time or a type, in scratchText().
std::string_view scalarText(Evaluation& run, Value value);

inline Value ofSize(std::size_t size) { return Value::ofInt(static_cast<std::int64_t>(size)); }

}  // namespace weir::cel
