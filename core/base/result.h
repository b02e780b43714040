#pragma once

#include <absl/strings/str_cat.h>

#include <expected>
#include <string>
#include <utility>

namespace weir {

/// A failure in words for the user: the cause and, where there is one, the remedy.
struct Error {
    std::string message;
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

template <class... Parts>
[[nodiscard, gnu::cold]] std::unexpected<Error> fail(const Parts&... parts) {
    return std::unexpected(Error{absl::StrCat(parts...)});
}

}  // namespace weir

/// Returns the error of a `std::expected` to the caller, if it has one.
#define WEIR_TRY(expression)                                  \
    do {                                                      \
        if (auto tried = (expression); !tried) [[unlikely]]   \
            return std::unexpected(std::move(tried).error()); \
    } while (false)

#define WEIR_JOIN_TOKENS(a, b) a##b
#define WEIR_TEMPORARY(line) WEIR_JOIN_TOKENS(assigned, line)

/// As WEIR_TRY, and moves the value into `target`, which may be a declaration.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define WEIR_ASSIGN(target, expression)                                      \
    auto WEIR_TEMPORARY(__LINE__) = (expression);                            \
    if (!WEIR_TEMPORARY(__LINE__)) [[unlikely]]                              \
        return std::unexpected(std::move(WEIR_TEMPORARY(__LINE__)).error()); \
    target = *std::move(WEIR_TEMPORARY(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)
