#include "core/kafka/client_settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include <algorithm>

#include "core/base/files.h"
#include "core/kafka/handles.h"
#include "core/kafka/java_settings.h"
#include "core/kafka/properties.h"

namespace weir::kafka {
namespace {

constexpr std::size_t kMaxFileBytes = 1 << 20;

struct Prefix {
    std::string_view text;
    Role role;
};

/// Later ones overrule earlier ones.
constexpr auto kPrefixes = std::to_array<Prefix>({
    {"admin.", Role::Admin},
    {"producer.", Role::Producer},
    {"consumer.", Role::Member},
    {"consumer.", Role::Follower},
    {"main.consumer.", Role::Member},
    {"global.consumer.", Role::Follower},
    {"restore.consumer.", Role::Follower},
});

/// The guarantees rest on these.
constexpr auto kReserved = std::to_array<std::string_view>({
    "acks",
    "allow.auto.create.topics",
    "auto.offset.reset",
    "delivery.report.only.error",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "enable.idempotence",
    "enable.partition.eof",
    "group.id",
    "group.protocol",
    "partition.assignment.strategy",
    "request.required.acks",
    "transactional.id",
});

bool hasPrefix(std::string_view name) {
    return std::ranges::any_of(kPrefixes, [&](const Prefix& prefix) { return name.starts_with(prefix.text); });
}

Properties settingsFor(Role role, const Properties& written) {
    Properties own{{"bootstrap.servers", "localhost:9092"}};
    for (const auto& [name, value] : written) {
        if (!hasPrefix(name)) own[name] = value;
    }
    for (const Prefix& prefix : kPrefixes) {
        for (const auto& [name, value] : written) {
            if (prefix.role == role && name.starts_with(prefix.text)) own[name.substr(prefix.text.size())] = value;
        }
    }
    return own;
}

/// Anything else may be a piece of a secret that lost its line continuation.
bool looksLikeName(std::string_view name) {
    const auto plain = [](char c) { return absl::ascii_islower(c) || c == '.' || c == '_'; };
    return std::ranges::all_of(name, plain) && (name.contains('.') || name == "debug" || name == "retries");
}

}  // namespace

Result<ClientSettings> ClientSettings::of(const Properties& written) {
    ClientSettings settings;
    for (const Role role : kRoles) {
        Properties& own = settings.byRole_[static_cast<std::size_t>(role)];
        WEIR_ASSIGN(own, translateJavaSettings(settingsFor(role, written)));
        for (const std::string_view name : kReserved) {
            const auto entry = own.extract(std::string(name));
            const bool agrees = !entry || (name == "acks" && (entry.mapped() == "all" || entry.mapped() == "-1"));
            if (!agrees && !std::ranges::contains(settings.ignored_, name)) settings.ignored_.emplace_back(name);
        }
        if (role != Role::Member) own.erase("group.instance.id");
        // In a consumer it would only have to agree with the fetch sizes.
        if (role != Role::Producer) own.erase("message.max.bytes");
        WEIR_TRY(makeConf(own));
    }
    return settings;
}

Result<Properties> loadClientConfig(const std::filesystem::path& path) {
    WEIR_ASSIGN(const std::string text, readFile(path, kMaxFileBytes));
    if (text.contains('\0')) return fail(path.string(), " is not UTF-8 text. Save it as UTF-8.");
    const std::vector<Property> properties = parseProperties(text);
    Properties written;
    for (const Property& property : properties) {
        // The type of a key store decides how its location is read.
        if (property.name.ends_with("store.type")) written[property.name] = property.value;
    }
    const Properties storeTypes = written;
    for (const auto& [name, value, line] : properties) {
        Properties alone = storeTypes;
        written[name] = alone[name] = value;
        const auto accepted = ClientSettings::of(alone);
        if (accepted) continue;
        return fail(path.string(), ":", line, ": ",
                    looksLikeName(name)
                        ? accepted.error().message
                        : "this is not a client setting. If it continues the line above, end that with a backslash.");
    }
    return written;
}

}  // namespace weir::kafka
