#include "simulator/comparison.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/exchange/record_fields.h"
#include "core/value/json.h"

namespace weir {
namespace {

using Field = RecordFields::Name;

constexpr std::size_t kMostDifferencesShown = 5;

struct Line {
    RecordFields fields;
    std::string_view text;
    std::int64_t number;
};

Result<std::vector<Line>> readLines(JsonLines& file, Arena& arena) {
    std::vector<Line> lines;
    while (true) {
        WEIR_ASSIGN(const Value object, file.next(arena));
        if (object.isNull()) return lines;
        const auto fields = RecordFields::of(object);
        if (!fields) return file.refuse(fields.error().message);
        lines.push_back({*fields, arena.copy(file.text()), file.number()});
    }
}

/// One text for equal values, however their times are spelt or their fields ordered.
std::string canonical(Value value, bool isTime) {
    std::string text;
    if (value.is(Kind::Map)) {
        std::map<std::string_view, std::string> fields;
        for (const auto& [name, item] : value.asMap()) fields[name.asText()] = canonical(item, isTime);
        return fields.empty() ? "null" : absl::StrCat("{", absl::StrJoin(fields, ",", absl::PairFormatter(":")), "}");
    }
    if (const auto time = isTime ? timeFromJson(value) : fail("")) return absl::StrCat(*time);
    std::ignore = appendJson(text, value);
    return text;
}

std::string canonical(const Line& line, Field field) {
    return canonical(line.fields[field], field == Field::Ts || field == Field::Window);
}

std::string identity(const Line& line, const std::vector<Field>& fields) {
    std::string text;
    for (const Field field : fields) absl::StrAppend(&text, canonical(line, field), " ");
    return text;
}

void keepFinalValues(std::vector<Line>& lines) {
    std::set<std::string> seen;
    std::vector<Line> last;
    for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
        const bool deletes = line->fields.has(Field::Value) && line->fields[Field::Value].isNull();
        if (seen.insert(identity(*line, {Field::Topic, Field::Key, Field::KeyBase64, Field::Window})).second &&
            !deletes)
            last.push_back(*line);
    }
    lines.assign(last.rbegin(), last.rend());
}

bool matches(const Line& expected, const Line& actual) {
    const auto same = [&](Field field) {
        if (!expected.fields.has(field)) return true;
        if (field == Field::Ts || field == Field::Window || field == Field::Headers)
            return canonical(expected, field) == canonical(actual, field);
        return actual.fields.has(field) && equal(expected.fields[field], actual.fields[field]);
    };
    return std::ranges::all_of(std::array{Field::Topic, Field::Partition, Field::Key, Field::KeyBase64, Field::Window,
                                          Field::Value, Field::ValueBase64, Field::Ts, Field::Headers},
                               same);
}

/// The fields that the expected lines can be grouped by.
std::vector<Field> groupingOf(const std::vector<Line>& expected) {
    std::vector<Field> fields;
    if (std::ranges::all_of(expected, [](const Line& line) { return line.fields.has(Field::Topic); }))
        fields.push_back(Field::Topic);
    if (std::ranges::all_of(expected, [](const Line& line) {
            return line.fields.has(Field::Key) || line.fields.has(Field::KeyBase64);
        }))
        fields.insert(fields.end(), {Field::Key, Field::KeyBase64});
    return fields;
}

}  // namespace

Result<std::string> compareOutput(JsonLines& expected, JsonLines& actual, bool finalValuesOnly) {
    Arena arena;
    WEIR_ASSIGN(std::vector<Line> wanted, readLines(expected, arena));
    WEIR_ASSIGN(std::vector<Line> got, readLines(actual, arena));
    if (finalValuesOnly) {
        keepFinalValues(wanted);
        keepFinalValues(got);
    }
    const std::vector<Field> grouping = groupingOf(wanted);
    // Where any expected line of a key leaves its window out, that key's windows form one sequence.
    std::set<std::string> windowless;
    for (const Line& line : wanted) {
        if (!line.fields.has(Field::Window)) windowless.insert(identity(line, grouping));
    }
    std::map<std::string, std::array<std::vector<const Line*>, 2>> groups;
    for (const std::size_t side : {0, 1}) {
        for (const Line& line : side == 0 ? wanted : got) {
            const std::string key = identity(line, grouping);
            groups[windowless.contains(key) ? key : key + canonical(line, Field::Window)][side].push_back(&line);
        }
    }
    std::vector<std::string> differences;
    for (const auto& [key, sides] : groups) {
        const auto [want, have] =
            std::ranges::mismatch(sides[0], sides[1], [](const Line* a, const Line* b) { return matches(*a, *b); });
        const auto shown = [](const Line* line) { return abbreviate(line->text, 300); };
        if (want != sides[0].end()) {
            differences.push_back(
                absl::StrCat("line ", (*want)->number, " expects ", shown(*want),
                             have == sides[1].end() ? ", which is missing" : ", and got " + shown(*have)));
        } else if (have != sides[1].end()) {
            differences.push_back(absl::StrCat("extra record ", shown(*have)));
        }
    }
    if (const std::size_t count = differences.size(); count > kMostDifferencesShown) {
        differences.resize(kMostDifferencesShown);
        differences.push_back(absl::StrCat("and differences in ", counted(count - kMostDifferencesShown, "more key")));
    }
    return absl::StrJoin(differences, "\n");
}

}  // namespace weir
