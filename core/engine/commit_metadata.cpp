#include "core/engine/commit_metadata.h"

#include <absl/strings/escaping.h>

#include "core/base/bytes.h"

namespace weir {
namespace {

constexpr std::uint8_t kVersion = 2;

}  // namespace

std::string CommitMetadata::encode() const {
    std::string bytes;
    appendBigEndian(bytes, kVersion);
    appendBigEndian(bytes, partitionTime);
    if (!clocks.empty()) appendBigEndian(bytes, static_cast<std::int32_t>(clocks.size()));
    for (const auto& [name, reading] : clocks) {
        appendSized(bytes, name);
        appendBigEndian(bytes, reading);
    }
    return absl::Base64Escape(bytes);
}

CommitMetadata CommitMetadata::decode(std::string_view text) {
    std::string bytes;
    if (!absl::Base64Unescape(text, &bytes)) return {};
    ByteReader reader(bytes);
    const auto version = reader.number<std::uint8_t>();
    CommitMetadata read{reader.number<Millis>()};
    for (auto count = reader.rest().empty() ? 0 : reader.number<std::int32_t>(); count > 0 && reader.ok(); --count) {
        const std::string name(reader.sized().value_or(""));
        read.clocks[name] = reader.number<Millis>();
    }
    return reader.ok() && version >= 1 && version <= kVersion && read.partitionTime <= kLatestTime ? read
                                                                                                   : CommitMetadata();
}

}  // namespace weir
