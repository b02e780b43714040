#include "core/exchange/json_lines.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>

#include "core/base/text.h"
#include "core/value/json.h"

namespace weir {

Result<JsonLines> JsonLines::open(const std::filesystem::path& path) {
    auto file = std::make_unique<std::ifstream>(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    if (!*file)
        return fail(path.string(), ": cannot read the file: ", std::generic_category().message(errno),
                    ". Check the path.");
    return JsonLines(std::move(file), path == "-" ? "standard input" : path.string());
}

JsonLines JsonLines::ofText(std::string text, std::string name) {
    return {std::make_unique<std::istringstream>(std::move(text)), std::move(name)};
}

Result<bool> JsonLines::readLine() {
    ++number_;
    std::size_t size = 0;
    while (true) {
        input_->getline(buffer_.data() + size, static_cast<std::streamsize>(buffer_.size() - size));
        size += static_cast<std::size_t>(input_->gcount()) - (input_->good() ? 1 : 0);
        if (input_->bad())
            return fail(name_, ": cannot read the file: ", std::generic_category().message(errno), ". Check the path.");
        if (input_->good() || input_->eof()) break;
        if (buffer_.size() >= kMaxLineBytes)
            return refuse(absl::StrCat("it is longer than the limit of ", kMaxLineBytes >> 20,
                                       " MiB. Put one record on each line."));
        buffer_.resize(2 * buffer_.size());
        input_->clear();
    }
    line_ = {buffer_.data(), size};
    return size > 0 || input_->good();
}

Result<bool> JsonLines::nextText() {
    while (true) {
        WEIR_ASSIGN(const bool more, readLine());
        if (!more) return false;
        absl::ConsumePrefix(&line_, "\xEF\xBB\xBF");
        line_ = absl::StripAsciiWhitespace(line_);
        if (!line_.empty()) return true;
    }
}

Result<Value> JsonLines::next(Arena& arena) {
    WEIR_ASSIGN(const bool more, nextText());
    if (!more) return Value();
    const Result<Value> object = parseJson(line_, arena);
    if (object && object->is(Kind::Map)) return object;
    return refuse(absl::StrCat(object ? "not a JSON object" : object.error().message,
                               R"(. Put one object on each line, in UTF-8, such as {"key": "a", "value": 1}.)"));
}

Status pickFields(Value object, std::span<const std::string_view> names, std::span<const Value*> found) {
    std::ranges::fill(found, nullptr);
    for (const MapEntry& field : object.asMap()) {
        const std::string_view name = field.key.asText();
        const auto known = std::ranges::find_if(names, [&](std::string_view each) {
            return each.size() == name.size() && absl::EqualsIgnoreCase(each, name);
        });
        if (known == names.end()) {
            const std::string near = suggestion(name, std::vector<std::string>(names.begin(), names.end()));
            return fail("'", abbreviate(name), "' is not a field here.",
                        near.empty() ? " Use " + absl::StrJoin(names, ", ") + "." : near);
        }
        if (std::exchange(found[static_cast<std::size_t>(known - names.begin())], &field.value) != nullptr)
            return fail("'", *known, "' is given twice. Remove one.");
    }
    return {};
}

}  // namespace weir
