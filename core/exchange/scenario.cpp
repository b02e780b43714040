#include "core/exchange/scenario.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/exchange/record_fields.h"
#include "core/exchange/record_text.h"
#include "core/exchange/scenario_places.h"
#include "core/value/json.h"

namespace weir {
namespace {

using Action = ScenarioLine::Action;
using Field = RecordFields::Name;

std::string textOf(Value value) {
    std::string text;
    if (!appendScalarText(text, value)) std::ignore = appendJson(text, value);
    return text;
}

template <class T>
Result<T> about(std::string_view field, Result<T> result) {
    if (result) return result;
    return fail(field, ": ", result.error().message);
}

bool hasDouble(Value value) {
    if (value.is(Kind::List)) return std::ranges::any_of(value.asList(), hasDouble);
    return value.is(Kind::Map) ? std::ranges::any_of(value.asMap(), hasDouble, &MapEntry::value)
                               : value.is(Kind::Double);
}

/// Such a number would change on its way through an int or a double.
bool hasVeryLongNumber(std::string_view line) {
    constexpr int kDigitsThatSurvive = 17;
    int digits = 0;
    bool fraction = false;
    for (const char c : line) {
        fraction = c == '.' || (fraction && absl::ascii_isdigit(static_cast<unsigned char>(c)));
        digits = absl::ascii_isdigit(static_cast<unsigned char>(c)) ? digits + 1 : c == '.' ? digits : 0;
        if (digits > kDigitsThatSurvive + (fraction ? 0 : 1)) return true;
    }
    return false;
}

Status decodeBase64(Value text, OwnedBytes& bytes) {
    if (text.is(Kind::String) && absl::Base64Unescape(text.asText(), &bytes.emplace())) return {};
    return fail("bytes are written as base64 text, and this is not.");
}

}  // namespace

Result<Millis> timeFromJson(Value time) {
    const bool whole =
        time.is(Kind::Double) && std::abs(time.asDouble()) < 1e18 && time.asDouble() == std::round(time.asDouble());
    WEIR_ASSIGN(const Millis millis, time.is(Kind::Int) ? time.asInt()
                                     : whole            ? static_cast<Millis>(time.asDouble())
                                                        : parseTime(textOf(time)));
    if (millis > kLatestTime) return fail(millis, " is too far in the future. Write milliseconds since 1970.");
    return millis;
}

struct ScenarioReader::State {
    State(JsonLines source, const Plan& readFor, std::filesystem::path directory)
        : lines(std::move(source)), folder(std::move(directory)) {
        use(readFor);
    }

    void use(const Plan& next) {
        plan = &next;
        const std::vector<std::string> sources = sourceTopics(next);
        onlySource = sources.size() == 1 ? next.findTopic(sources[0]) : kNoTopic;
    }

    Status readDatum(const RecordFields& fields, Field plain, Field raw, const Format& format, OwnedBytes& bytes) {
        const std::string_view name = RecordFields::kNames[plain];
        if (!fields[raw].isNull()) {
            if (!fields[plain].isNull())
                return fail("it has both ", name, " and ", RecordFields::kNames[raw], ". Remove one.");
            return about(RecordFields::kNames[raw], decodeBase64(fields[raw], bytes));
        }
        if (fields[plain].isNull()) {
            bytes.reset();
            return {};
        }
        if (format.type == Format::Type::Bytes) return about(name, decodeBase64(fields[plain], bytes));
        if (!bytes) bytes.emplace();
        if (format.type == Format::Type::Json && hasDouble(fields[plain]) && hasVeryLongNumber(lines.text())) {
            bytes->clear();
            appendMinifiedJson(*bytes, rawJsonField(lines.text(), name, arena));
            if (!bytes->empty()) return {};
        }
        const auto encoded = format.encode(fields[plain], arena);
        if (!encoded)
            return fail(name, ": ", encoded.error().message, ". Change it, or the topic's ", name,
                        " format under 'topics'.");
        bytes->assign(*encoded);
        return {};
    }

    Status readWindow(const RecordFields& fields, const Format& format, ScenarioLine& line) {
        if (!format.windowed() || fields[Field::Key].isNull()) return {};
        std::array<const Value*, 2> bounds{};
        if (fields[Field::Window].is(Kind::Map))
            WEIR_TRY(about("window",
                           pickFields(fields[Field::Window], std::array<std::string_view, 2>{"start", "end"}, bounds)));
        if (bounds[0] == nullptr || (bounds[1] == nullptr && format.windowing == Format::Windowing::Session)) {
            return fail(R"(window: the topic's keys are windowed. Add "window": {"start": ..., "end": ...}.)");
        }
        WEIR_ASSIGN(const Millis start, about("window", timeFromJson(*bounds[0])));
        WEIR_ASSIGN(const Millis end, bounds[1] != nullptr ? about("window", timeFromJson(*bounds[1])) : start);
        line.key = format.withWindow(*line.key, {start, end}, arena);
        return {};
    }

    Status readRecord(Value object, ScenarioLine& line) {
        WEIR_ASSIGN(const RecordFields fields, RecordFields::of(object));
        if (!fields.has(Field::Key) && !fields.has(Field::Value) && !fields.has(Field::KeyBase64) &&
            !fields.has(Field::ValueBase64)) {
            return fail(R"(it is neither a record nor an action. Give it "key" and "value", or "do".)");
        }
        if (fields[Field::Topic].isNull() && onlySource == kNoTopic)
            return fail("topic: is missing. Say which of ", abbreviate(absl::StrJoin(sourceTopics(*plan), ", "), 200),
                        " the record is for.");
        WEIR_ASSIGN(line.topic, fields[Field::Topic].isNull() ? onlySource
                                                              : topicNamed(*plan, textOf(fields[Field::Topic]), false));
        const TopicPlan& topic = plan->topics[line.topic];
        const Formats formats = topic.isInput() ? topic.formats : shownFormats(*plan, topic.name);
        if (!fields[Field::Partition].isNull()) WEIR_TRY(readPartition(*plan, textOf(fields[Field::Partition]), line));
        WEIR_TRY(readDatum(fields, Field::Key, Field::KeyBase64, formats.key, line.key));
        WEIR_TRY(readDatum(fields, Field::Value, Field::ValueBase64, formats.value, line.value));
        WEIR_TRY(readWindow(fields, formats.key, line));
        WEIR_ASSIGN(line.headers, about("headers", headersFromMap(fields[Field::Headers], arena)));
        if (!fields[Field::Ts].isNull()) {
            WEIR_ASSIGN(line.timestamp, about("ts", timeFromJson(fields[Field::Ts])));
        }
        line.arrival = line.timestamp;
        if (!fields[Field::At].isNull()) {
            WEIR_ASSIGN(line.arrival, about("at", timeFromJson(fields[Field::At])));
        }
        return {};
    }

    Status readActionLine(ScenarioLine& line) {
        WEIR_ASSIGN(line, Json::parse(lines.text()).and_then([&](const Json& json) {
            return readAction(json, *plan, folder);
        }));
        if (line.action == Action::Setup && linesRead > 1) return fail("setup must be the first line. Move it there.");
        if (line.details->plan) use(*plans.emplace_back(line.details->plan));
        return {};
    }

    JsonLines lines;
    std::filesystem::path folder;
    const Plan* plan = nullptr;
    std::vector<std::shared_ptr<const Plan>> plans;  ///< That lines have brought in.
    TopicId onlySource = kNoTopic;
    std::int64_t linesRead = 0;
    Arena arena;
};

ScenarioReader::ScenarioReader(std::unique_ptr<State> state) : state_(std::move(state)) {}
ScenarioReader::ScenarioReader(ScenarioReader&& other) noexcept = default;
ScenarioReader& ScenarioReader::operator=(ScenarioReader&& other) noexcept = default;
ScenarioReader::~ScenarioReader() = default;

Result<ScenarioReader> ScenarioReader::open(const std::filesystem::path& path, const Plan& plan) {
    WEIR_ASSIGN(JsonLines lines, JsonLines::open(path));
    return ScenarioReader(std::make_unique<State>(std::move(lines), plan, path.parent_path()));
}

ScenarioReader ScenarioReader::ofText(std::string text, const std::string& name, const Plan& plan) {
    return ScenarioReader(std::make_unique<State>(JsonLines::ofText(std::move(text), name), plan,
                                                  std::filesystem::path(name).parent_path()));
}

Result<bool> ScenarioReader::next(ScenarioLine& line) {
    const Arena::Scope oneLine(state_->arena);
    WEIR_ASSIGN(const Value object, state_->lines.next(state_->arena));
    if (object.isNull()) return false;
    const auto verb = std::ranges::find_if(object.asMap(), [](const MapEntry& field) {
        return field.key.asText().size() == 2 && absl::EqualsIgnoreCase(field.key.asText(), "do");
    });
    const bool isRecord = verb == object.asMap().end();
    line = isRecord ? ScenarioLine{.key = std::move(line.key), .value = std::move(line.value)} : ScenarioLine();
    ++state_->linesRead;
    const Status read = isRecord ? state_->readRecord(object, line) : state_->readActionLine(line);
    line.number = state_->lines.number();
    if (!read) return state_->lines.refuse(read.error().message);
    return true;
}

Result<std::vector<ScenarioLine>> ScenarioReader::readAll() {
    std::vector<ScenarioLine> lines;
    while (true) {
        WEIR_ASSIGN(const bool more, next(lines.emplace_back()));
        if (!more) break;
    }
    lines.pop_back();
    return lines;
}

void appendScenarioLine(std::string& out, const ScenarioLine& line, const Plan& plan) {
    if (line.action != Action::Send) {
        absl::StrAppend(&out, line.details->json.dump(), "\n");
        return;
    }
    Arena arena;
    const TopicPlan& topic = plan.topics[line.topic];
    appendRecordLine(out, {topic.name, partitionOf(line, plan), topic.formats, line.record(kNoTime)}, arena);
    if (line.arrival && line.arrival != line.timestamp)
        out.insert(out.size() - 2, absl::StrCat(",\"at\":", *line.arrival));
}

std::int32_t partitionOf(const ScenarioLine& line, const Plan& plan) {
    const TopicPlan& topic = plan.topics[line.topic];
    if (line.partition) return *line.partition;
    if (!line.key) return static_cast<std::int32_t>(std::max<std::int64_t>(line.number - 1, 0) % topic.partitions);
    return partitionFor(topic.partitioner, topic.formats.key.innerBytes(*line.key), topic.partitions);
}

}  // namespace weir
