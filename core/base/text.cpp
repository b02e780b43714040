#include "core/base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace weir {
namespace {

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> beforeLast(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        beforeLast.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], beforeLast[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
    constexpr std::size_t kLongestName = 256;
    if (name.size() > kLongestName) return {};
    const std::string wanted = absl::AsciiStrToLower(name);
    const std::string* nearest = nullptr;
    std::size_t least = std::clamp<std::size_t>(name.size() / 3, 1, 3) + 1;
    for (const std::string& candidate : candidates) {
        if (candidate.empty() ||
            std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size()) >= least)
            continue;
        if (const std::size_t distance = editDistance(wanted, absl::AsciiStrToLower(candidate)); distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest == nullptr ? std::string() : absl::StrCat(" Did you mean '", *nearest, "'?");
}

std::string abbreviate(std::string_view text, std::size_t maxBytes) {
    if (text.size() <= maxBytes) return std::string(text);
    while (maxBytes > 0 && (static_cast<unsigned char>(text[maxBytes]) & 0xC0) == 0x80) --maxBytes;
    return absl::StrCat(text.substr(0, maxBytes), "…");
}

std::string counted(std::size_t count, std::string_view noun) {
    return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace weir
