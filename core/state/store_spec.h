#pragma once

#include <cstdint>
#include <string>

#include "core/value/record.h"

namespace weir {

/// A position in Plan::stores.
using StoreId = std::int32_t;

enum class RowAccess : std::uint8_t {
    Use,   ///< What is written or forwarded next is made from this row too.
    Miss,  ///< A join looked for this key, and found nothing.
    Write,
    Delete,
    Resume,  ///< What follows goes on with the work that wrote this row.
    Leave,   ///< Ends that.
    Open,    ///< The store starts again from its changelog.
};

/// What a store is, apart from its content. Its keys and values are those of its changelog in Kafka Streams.
struct StoreSpec {
    enum class Layout : std::uint8_t {
        KeyValue,
        Window,     ///< The key is followed by an int64 time and an int32 sequence number.
        Session,    ///< The key is followed by the int64 end and start.
        Versioned,  ///< Each record's timestamp makes a version of its key.
    };

    std::string name;
    Layout layout = Layout::KeyValue;
    Formats formats;        ///< For a windowed aggregate, the key format is windowed.
    Millis retention = 0;   ///< How far behind the store's clock reads reach, in all layouts but KeyValue.
    Millis keptLonger = 0;  ///< How much longer than that rows must stay.
    bool scanned = false;   ///< Ranges are read: of keys, or of one key's times.
    /// Rows are also read in time order. In the KeyValue layout, a row's time is the int64 that ends its value.
    bool indexedByTime = false;
    bool cached = false;
    bool sendsOldValues = false;
    bool opaque = false;     ///< An operator's own bookkeeping, which `formats` does not describe.
    bool holdsBack = false;  ///< Its rows are records that wait for stream time.
    bool logsHeaders = false;
    bool keepsDuplicates = false;  ///< No key is ever written twice, so the changelog is not compacted.
    TopicId changelog = kNoTopic;
};

}  // namespace weir
