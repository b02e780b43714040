#include "core/plan/event.h"

#include <array>
#include <utility>

namespace weir {

std::string_view causeText(Cause cause) {
    constexpr std::array<std::string_view, kCauseCount> kTexts{"filtered out",
                                                               "dropped for a null key",
                                                               "dropped for a null value",
                                                               "matched no branch",
                                                               "gave an empty list",
                                                               "not forwarded by the script",
                                                               "found no join partner",
                                                               "sent to no partition",
                                                               "dropped for a negative timestamp",
                                                               "dropped as late",
                                                               "superseded by a newer update",
                                                               "merged in the cache",
                                                               "deleted before any flush",
                                                               "held for later",
                                                               "skipped after an error",
                                                               "sent to dead letters"};
    return kTexts[std::to_underlying(cause)];
}

}  // namespace weir
