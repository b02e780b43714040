#pragma once

#include <string_view>

#include "core/plan/processor.h"

namespace weir {

/// A record that waits in a store, as Kafka Streams writes it to the changelog of a suppress or grace buffer.
struct BufferedRecord {
    Millis timestamp = kNoTime;
    Origin origin;
    Headers headers;
    Bytes priorValue;  ///< The key's value from before it was buffered.
    Bytes value;
    Millis bufferTime = 0;

    [[nodiscard]] std::string_view encode(Context& context) const;
    /// Points into `bytes`. Throws RecordError if they are something else.
    static BufferedRecord decode(std::string_view bytes, const Context& context);

    /// `formats` must outlive the result.
    [[nodiscard]] Record toRecord(std::string_view key, const Formats& formats) const {
        return {
            Datum::ofBytes(key, formats.key),         Datum::ofBytes(value, formats.value), timestamp, headers, origin,
            Datum::ofBytes(priorValue, formats.value)};
    }
};

}  // namespace weir
