#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/plan/plan.h"
#include "core/ports/wire.h"

namespace weir {

/// A record in its place. It owns nothing.
struct TopicRecord {
    std::string_view topic;
    std::int32_t partition = 0;
    Formats formats;
    WireRecord record;
};

/// The formats in which to show a topic: as the pipeline writes it, or else as it reads it.
Formats shownFormats(const Plan& plan, std::string_view topic);

/// Appends a scenario line and its newline. Bytes that do not fit their format go as `keyBase64` or `valueBase64`.
void appendRecordLine(std::string& out, const TopicRecord& record, Arena& arena);

/// A record as the cells of a table. Keys, values and headers are JSON.
struct RecordText {
    std::string topic;
    std::int32_t partition = 0;
    std::string key;
    std::optional<Window> window;
    std::string value;
    Millis timestamp = kNoTime;
    std::string headers;  ///< Empty if there are none.

    bool operator==(const RecordText&) const = default;
};

RecordText toText(const TopicRecord& record);

}  // namespace weir
