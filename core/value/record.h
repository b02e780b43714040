#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include "core/value/format.h"
#include "core/value/headers.h"

namespace weir {

/// One record cannot be processed. Thrown only inside a task, which applies the node's `onError`.
class RecordError : public std::exception {
public:
    explicit RecordError(std::string cause) : cause_(std::move(cause)) {}
    [[nodiscard]] const char* what() const noexcept override { return cause_.c_str(); }

private:
    std::string cause_;
};

/// A key or value with its format. It holds bytes, a value or both, and makes the other when first asked.
/// The format must outlive it. Conversions throw RecordError.
class Datum {
public:
    Datum() = default;  ///< Null.
    static Datum ofBytes(Bytes bytes, const Format& format) {
        Datum datum;
        if (!bytes) return datum;
        datum.format_ = &format;
        datum.bytes_ = *bytes;
        datum.hasBytes_ = true;
        return datum;
    }
    /// An optional stands for its content, or for null.
    static Datum ofValue(Value value, const Format& format);

    [[nodiscard]] bool isNull() const { return format_ == nullptr; }
    [[nodiscard]] bool hasBytes() const { return hasBytes_; }
    /// Of a windowed key, the inner key.
    [[nodiscard]] Value value(Arena& arena) const {
        if (value_.isNull() && !isNull()) decode(arena);
        return value_;
    }
    [[nodiscard]] Bytes bytes(Arena& arena) const {
        if (isNull()) return std::nullopt;
        if (!hasBytes_) encode(arena);
        return bytes_;
    }
    /// The bytes in another format. A window is kept if both formats have one.
    [[nodiscard]] Bytes bytesAs(const Format& format, Arena& arena) const {
        return isNull() || format == *format_ ? bytes(arena) : transcode(format, arena);
    }
    [[nodiscard]] std::optional<Window> window() const { return isNull() ? std::nullopt : format_->windowOf(bytes_); }

    /// True if `result` is this very value in this format, so that an expression has changed nothing.
    [[nodiscard]] bool holds(Value result, const Format& format) const {
        return !result.isNull() && result.identical(value_) && format == *format_;
    }
    /// As it would be after a trip through a topic, which is how a computed key is taken.
    [[nodiscard]] Datum converted(Arena& arena) const { return isNull() ? *this : ofBytes(bytes(arena), *format_); }

    /// For people: JSON where it can be, and never an exception.
    [[nodiscard]] std::string display(Arena& arena) const;

private:
    void decode(Arena& arena) const;
    void encode(Arena& arena) const;
    [[nodiscard]] std::string_view transcode(const Format& format, Arena& arena) const;

    const Format* format_ = nullptr;
    mutable std::string_view bytes_;
    mutable Value value_;
    mutable bool hasBytes_ = false;
};

/// A position in Plan::topics. Topics that are first named at run time follow those.
using TopicId = std::int32_t;
inline constexpr TopicId kNoTopic = -1;

/// The input record that a task was processing when something happened. A punctuator has none.
struct Origin {
    TopicId topic = kNoTopic;
    std::int32_t partition = -1;
    std::int64_t offset = -1;
};

/// A join of tables reads rows that still wait in the cache. If such a row is gone again before the flush, no update
/// follows, and the join would keep a result made from it for good.
enum class Glimpse : std::uint8_t {
    None,
    Seen,       ///< A join has used a value that this update replaced in the cache.
    Withdrawn,  ///< Likewise, and the table has not changed: this is for joins, and no other node gets it.
};

/// What passes between processors. It is valid only during the call that it is given to.
struct Record {
    Datum key;
    Datum value;
    Millis timestamp = kNoTime;
    Headers headers;
    Origin origin;
    Datum oldValue;      ///< On a table's edge, if a node below asked for old values.
    bool latest = true;  ///< False for an out-of-order update of a versioned table.
    Glimpse glimpse = Glimpse::None;

    [[nodiscard]] Record withValue(const Datum& replacement) const {
        Record changed = *this;
        changed.value = replacement;
        return changed;
    }
};

}  // namespace weir
