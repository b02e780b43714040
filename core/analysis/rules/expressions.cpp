// Hazards inside one expression or script.
#include "core/analysis/rules/rules.h"

namespace weir::analysis {

std::optional<Warning> nullRead(const NodeFacts& facts, const Plan& /*plan*/) {
    const std::optional<NullRead>& found = facts.findings.nullRead;
    // A node's own policy says what is to become of such records.
    const bool handled =
        !facts["onError"].isNull() && toErrorPolicy(facts["onError"]).action != ErrorPolicy::Action::Stop;
    if (!found || handled) return std::nullopt;
    constexpr std::array kWhen{"", "for a tombstone", "when a join finds no partner", "when there is no row yet",
                               "where an expression makes it so"};
    return Warning{
        absl::StrCat(quote(found->read), " fails if `", found->subject, "` is null, which it is ",
                     kWhen[std::to_underlying(found->why)], "."),
        absl::StrCat("Test `", found->subject, " != null` first, here or in a filter above, or read a field as `",
                     found->subject, ".?name.orValue(…)`.")};
}

std::optional<Warning> intDivision(const NodeFacts& facts, const Plan& /*plan*/) {
    if (!facts.findings.division) return std::nullopt;
    return Warning{
        absl::StrCat(quote(*facts.findings.division),
                     " drops the fraction whenever both sides are ints, as JSON numbers without a point are."),
        "Write double(a) / b for a fraction, or int(a / b) if a whole number is meant."};
}

}  // namespace weir::analysis
