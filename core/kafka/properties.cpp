#include "core/kafka/properties.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

namespace weir::kafka {
namespace {

bool continues(std::string_view line) {
    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    return backslashes % 2 == 1;
}

std::string unescape(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\\' || at + 1 == text.size()) {
            plain += text[at];
            continue;
        }
        const char code = text[++at];
        const std::size_t length = code == 'u' ? 6 : 2;
        std::string decoded;
        if (std::string_view("tnrfu").contains(code) && absl::CUnescape(text.substr(at - 1, length), &decoded)) {
            plain += decoded;
            at += length - 2;
        } else {
            plain += code;
        }
    }
    return plain;
}

Property split(std::string_view entry, int line) {
    const std::size_t end = std::min(entry.find_first_of("=: \t"), entry.size());
    std::string_view value = absl::StripAsciiWhitespace(entry.substr(end));
    if (value.starts_with('=') || value.starts_with(':')) value = absl::StripAsciiWhitespace(value.substr(1));
    return {unescape(entry.substr(0, end)), unescape(value), line};
}

}  // namespace

std::vector<Property> parseProperties(std::string_view text) {
    std::vector<Property> properties;
    std::string entry;
    int number = 0;
    int first = 0;
    for (std::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
        ++number;
        line = absl::StripAsciiWhitespace(line);
        if (entry.empty()) {
            if (line.empty() || line.starts_with('#') || line.starts_with('!')) continue;
            first = number;
        }
        entry += line;
        if (continues(line)) {
            entry.pop_back();
        } else {
            properties.push_back(split(entry, first));
            entry.clear();
        }
    }
    if (!entry.empty()) properties.push_back(split(entry, first));
    return properties;
}

}  // namespace weir::kafka
