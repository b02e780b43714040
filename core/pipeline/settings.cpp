#include "core/pipeline/settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "core/base/text.h"

namespace weir {
namespace {

Status checkCharacters(std::string_view name, std::string_view what, std::string_view punctuation,
                       std::size_t longest) {
    const auto allowed = [&](char c) {
        return absl::ascii_isalnum(static_cast<unsigned char>(c)) || punctuation.contains(c);
    };
    if (!name.empty() && name.size() <= longest && name != "." && name != ".." && std::ranges::all_of(name, allowed))
        return {};
    return fail("'", abbreviate(name), "' is not a valid ", what, ". Use 1 to ", longest,
                " ASCII letters, digits or any of ", punctuation);
}

}  // namespace

Result<Millis> toDuration(const Json& setting) { return parseDuration(setting.text()); }

Result<Format> toFormat(const Json& setting) {
    const std::string name = setting.isObject() ? setting["type"].text() : setting.text();
    const bool windowed = setting.isObject() && (name == "windowed" || name == "session");
    for (const auto& [field, value] : setting.fields()) {
        if (field == "type" || (windowed && (field == "inner" || field == "size"))) continue;
        if (name == "avro" || field == "subject")
            return fail(
                "Avro and Schema Registry framing are not supported. Use 'bytes' to pass such records through.");
        return fail("a format has no field '", abbreviate(field), "'. Remove it.");
    }
    if (windowed) {
        WEIR_ASSIGN(Format format, setting.has("inner") ? toFormat(setting["inner"]) : kStringFormat);
        if (format.windowed()) return fail("a windowed format cannot hold another. Give it a plain 'inner' format.");
        format.windowing = name == "session" ? Format::Windowing::Session : Format::Windowing::Time;
        if (name == "windowed" && setting.has("size")) {
            WEIR_ASSIGN(format.windowSize, toDuration(setting["size"]));
        }
        return format;
    }
    if (!std::ranges::contains(Format::kTypeNames, name)) {
        const std::vector<std::string> names(Format::kTypeNames.begin(), Format::kTypeNames.end());
        return fail("'", abbreviate(name), "' is not a format. Use one of ", absl::StrJoin(names, ", "), ".",
                    suggestion(name, names));
    }
    return Format{.type = toChoice<Format::Type>(name, Format::kTypeNames)};
}

Status checkName(std::string_view name) { return checkCharacters(name, "name", "-_", 150); }
Status checkTopicName(std::string_view name) { return checkCharacters(name, "topic name", "-_.", 249); }

}  // namespace weir
