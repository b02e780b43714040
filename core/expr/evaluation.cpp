#include "core/expr/evaluation.h"

#include "core/base/text.h"
#include "core/value/json.h"

namespace weir::cel {
namespace {

constexpr std::size_t kStepsPerFailure = 8;
constexpr std::size_t kStepsPerScannedRow = 1000;
constexpr std::size_t kBytesPerScannedRow = 256;

std::string describeLimit(Evaluation::Limit limit) {
    if (limit == Evaluation::Limit::Depth)
        return absl::StrCat("a value is nested deeper than the limit of ", kMaxValueDepth, "; keep it flatter");
    if (limit == Evaluation::Limit::Size) {
        return absl::StrCat("the values outgrew the size budget of ", Budget().bytes >> 20,
                            " MiB; build less, or avoid copying a growing value in a loop");
    }
    return absl::StrCat("the work outgrew the budget of ", Budget().steps / 1'000'000,
                        " million steps; nest fewer loops, or look items up in a map or a store");
}

}  // namespace

bool Evaluation::refuse(Limit limit) {
    if (!exhausted()) {
        limit_ = limit;
        stepsLeft_ = -1;
    }
    return false;
}

void Evaluation::allowForScan(std::size_t rows, std::size_t bytes) {
    if (exhausted() || rows <= writes_) return;
    const std::size_t earning = rows - writes_;
    if (earning > allowedRows_) {
        stepsLeft_ += static_cast<std::int64_t>((earning - allowedRows_) * kStepsPerScannedRow);
        allowedRows_ = earning;
    }
    if (const std::size_t wanted = earning * (2 * bytes / rows + kBytesPerScannedRow); wanted > allowedBytes_) {
        ceiling_ += wanted - allowedBytes_;
        allowedBytes_ = wanted;
    }
}

Value Evaluation::overBudget(Position at) {
    if (refusedAt_.line == 0) refusedAt_ = at;
    return Value::ofError(nullptr);
}

Value Evaluation::failWith(const Failure& failure) {
    if (!spend(kStepsPerFailure)) return overBudget(failure.at);
    return Value::ofError(std::construct_at(arena.allocate<Failure>(1).data(), failure));
}

Value Evaluation::failWithText(Position at, std::string_view message) {
    spend(message.size());
    return failWith({.at = at, .text = arena.copy(message)});
}

Error Evaluation::explain(Value result, bool withLine) const {
    Position at = refusedAt_.line == 0 ? Position() : refusedAt_;
    std::string message;
    if (exhausted()) {
        message = describeLimit(limit_);
    } else {
        const auto& failure = *static_cast<const Failure*>(result.asError());
        at = failure.at;
        message = failure.describe != nullptr ? failure.describe(failure) : std::string(failure.text);
    }
    return {absl::StrCat(withLine ? absl::StrCat("line ", at.line, ", ") : "", "column ", at.column, ": ", message)};
}

std::string describeKind(Value value) {
    const bool bare = value.isNull() || value.is(Kind::Bytes);
    const bool vowel = value.is(Kind::Int) || value.is(Kind::Optional);
    return absl::StrCat(bare ? "" : vowel ? "an " : "a ", kindName(value.kind()));
}

std::string describeValue(Value value) {
    if (value.is(Kind::String)) return absl::StrCat("'", abbreviate(value.asText(), 60), "'");
    std::string text;
    return appendScalarText(text, value) ? text : describeKind(value);
}

}  // namespace weir::cel
