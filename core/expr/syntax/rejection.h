#pragma once

#include <exception>
#include <expected>
#include <type_traits>
#include <utility>

#include "core/expr/syntax/syntax.h"

namespace weir::cel {

/// Carries the first error out of a recursive parse or compilation. It never passes catchRejection().
struct Rejection : std::exception {
    explicit Rejection(CompileError cause) : error(std::move(cause)) {}
    CompileError error;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(Position at, const Parts&... parts) {
    throw Rejection({absl::StrCat(parts...), at.line, at.column});
}

template <class Work>
std::expected<std::invoke_result_t<Work>, CompileError> catchRejection(Work work) {
    try {
        return work();
    } catch (Rejection& rejection) {
        return std::unexpected(std::move(rejection.error));
    }
}

}  // namespace weir::cel
