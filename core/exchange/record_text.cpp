#include "core/exchange/record_text.h"

#include <absl/strings/escaping.h>

#include "core/value/json.h"

namespace weir {
namespace {

/// False, with nothing appended, if the bytes do not fit the format or JSON cannot say them.
bool appendDecoded(std::string& out, Bytes bytes, const Format& format, Arena& arena) {
    const Result<Value> value = bytes ? format.decode(*bytes, arena) : Value();
    const std::size_t start = out.size();
    if (value && bytes && format.type == Format::Type::Json) {
        appendMinifiedJson(out, format.innerBytes(*bytes));
    } else if (!value || !appendJson(out, *value)) {
        out.resize(start);
        return false;
    }
    return true;
}

bool appendField(std::string& out, std::string_view name, Bytes bytes, const Format& format, Arena& arena) {
    const std::size_t start = out.size();
    out.append(",\"").append(name).append("\":");
    if (appendDecoded(out, bytes, format, arena)) return true;
    out.resize(start);
    absl::StrAppend(&out, ",\"", name, "Base64\":\"", absl::Base64Escape(*bytes), "\"");
    return false;
}

}  // namespace

Formats shownFormats(const Plan& plan, std::string_view topic) {
    const TopicId id = plan.findTopic(topic);
    return id == kNoTopic ? plan.unlistedOutput.value_or(Formats())
                          : plan.topics[id].output.value_or(plan.topics[id].formats);
}

void appendRecordLine(std::string& out, const TopicRecord& record, Arena& arena) {
    const Arena::Scope oneLine(arena);
    const WireRecord& wire = record.record;
    appendJsonString(out += "{\"topic\":", record.topic);
    absl::StrAppend(&out, ",\"partition\":", record.partition);
    if (appendField(out, "key", wire.key, record.formats.key, arena) && wire.key && record.formats.key.windowed()) {
        const Window window = *record.formats.key.windowOf(*wire.key);
        absl::StrAppend(&out, ",\"window\":{\"start\":", window.start, ",\"end\":", window.end, "}");
    }
    appendField(out, "value", wire.value, record.formats.value, arena);
    absl::StrAppend(&out, ",\"ts\":", wire.timestamp);
    if (!wire.headers.empty()) std::ignore = appendJson(out += ",\"headers\":", headersToMap(wire.headers, arena));
    out += "}\n";
}

RecordText toText(const TopicRecord& record) {
    Arena arena;
    const WireRecord& wire = record.record;
    RecordText text{.topic = std::string(record.topic), .partition = record.partition, .timestamp = wire.timestamp};
    if (!appendDecoded(text.key, wire.key, record.formats.key, arena)) {
        text.key = Datum::ofBytes(wire.key, record.formats.key).display(arena);
    } else if (wire.key) {
        text.window = record.formats.key.windowOf(*wire.key);
    }
    if (!appendDecoded(text.value, wire.value, record.formats.value, arena))
        text.value = Datum::ofBytes(wire.value, record.formats.value).display(arena);
    if (!wire.headers.empty()) std::ignore = appendJson(text.headers, headersToMap(wire.headers, arena));
    return text;
}

}  // namespace weir
