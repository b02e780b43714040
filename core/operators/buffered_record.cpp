#include "core/operators/buffered_record.h"

#include "core/value/pack.h"

namespace weir {

std::string_view BufferedRecord::encode(Context& context) const {
    constexpr std::int32_t kNull = -1, kSameAsPrior = -2;
    const auto sizeOf = [](Bytes bytes) { return bytes ? static_cast<std::int32_t>(bytes->size()) : kNull; };
    std::int32_t headerCount = 0;
    forEachHeader(headers, [&](std::string_view, Bytes) { ++headerCount; });
    const std::string_view topic = context.topicName(origin.topic);
    return pack(context.arena(), timestamp, origin.offset, sizeOf(topic), topic, origin.partition, headerCount, headers,
                sizeOf(priorValue), priorValue.value_or(""), priorValue ? kSameAsPrior : kNull, sizeOf(value),
                value.value_or(""), bufferTime);
}

BufferedRecord BufferedRecord::decode(std::string_view bytes, const Context& context) {
    ByteReader reader(bytes);
    BufferedRecord record{.timestamp = reader.number<Millis>()};
    record.origin.offset = reader.number<std::int64_t>();
    record.origin.topic = context.plan().findTopic(reader.sized().value_or(""));
    record.origin.partition = reader.number<std::int32_t>();
    const auto headerCount = reader.number<std::int32_t>();
    const std::string_view fromHeaders = reader.rest();
    for (std::int64_t i = 0; i < 2 * std::int64_t{headerCount} && reader.ok(); ++i) reader.sized();
    record.headers = fromHeaders.substr(0, fromHeaders.size() - reader.rest().size());
    record.priorValue = reader.sized();
    reader.sized();
    record.value = reader.sized();
    record.bufferTime = reader.number<Millis>();
    if (!reader.ok())
        throw RecordError(
            "its store holds something other than buffered records. Give the node a new id, so that it starts with new state.");
    return record;
}

}  // namespace weir
