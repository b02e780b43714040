#include "core/kafka/java_settings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <optional>

namespace weir::kafka {
namespace {

constexpr auto kRenamed = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fetch.max.wait.ms", "fetch.wait.max.ms"},
    {"max.request.size", "message.max.bytes"},
    {"metadata.max.age.ms", "topic.metadata.refresh.interval.ms"},
    {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
    {"send.buffer.bytes", "socket.send.buffer.bytes"},
    {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
    {"ssl.keystore.key", "ssl.key.pem"},
    {"ssl.truststore.certificates", "ssl.ca.pem"},
});

constexpr auto kJavaOnly = std::to_array<std::string_view>({
    "default.api.timeout.ms",
    "key.deserializer",
    "key.serializer",
    "max.block.ms",
    "max.poll.records",
    "metric.reporters",
    "socket.connection.setup.timeout.max.ms",
    "ssl.enabled.protocols",
    "ssl.protocol",
    "ssl.truststore.password",
    "value.deserializer",
    "value.serializer",
});
constexpr auto kJavaOnlyPrefixes = std::to_array<std::string_view>({"basic.auth.", "metrics.", "schema.registry."});

std::optional<std::string> take(Properties& settings, const std::string& name) {
    auto entry = settings.extract(name);
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

/// Takes one word of a JAAS entry, which may be in quotes.
std::string takeJaasWord(std::string_view& rest) {
    constexpr std::string_view kSeparators = " \t\r\n=;";
    rest.remove_prefix(std::min(rest.find_first_not_of(kSeparators), rest.size()));
    const bool quoted = rest.starts_with('"') || rest.starts_with('\'');
    const std::string_view ends = quoted ? rest.substr(0, 1) : kSeparators;
    std::string word;
    std::size_t at = quoted ? 1 : 0;
    for (; at < rest.size() && !ends.contains(rest[at]); ++at) {
        if (quoted && rest[at] == '\\' && at + 1 < rest.size()) ++at;
        word += rest[at];
    }
    rest.remove_prefix(std::min(at + 1, rest.size()));
    return word;
}

Status translateJaas(std::string_view entry, Properties& settings) {
    const std::string module = takeJaasWord(entry);
    takeJaasWord(entry);  // `required`
    Properties options;
    for (std::string name; !(name = takeJaasWord(entry)).empty();) options[name] = takeJaasWord(entry);
    const auto copy = [&](const char* option, const char* setting) {
        if (const auto value = take(options, option)) settings[setting] = *value;
    };
    if (module.ends_with(".PlainLoginModule") || module.ends_with(".ScramLoginModule")) {
        copy("username", "sasl.username");
        copy("password", "sasl.password");
    } else if (module.ends_with(".Krb5LoginModule")) {
        copy("principal", "sasl.kerberos.principal");
        copy("keyTab", "sasl.kerberos.keytab");
    } else {
        return fail(
            "sasl.jaas.config: only the Plain, Scram and Krb5 login modules can be read. "
            "Use librdkafka's sasl.* settings instead.");
    }
    return {};
}

bool isPem(std::string_view path, const std::optional<std::string>& type) {
    if (type) return absl::EqualsIgnoreCase(*type, "PEM");
    return absl::EndsWithIgnoreCase(path, ".pem") || absl::EndsWithIgnoreCase(path, ".crt");
}

Status translateStores(Properties& settings) {
    const auto trustType = take(settings, "ssl.truststore.type");
    if (const auto path = take(settings, "ssl.truststore.location")) {
        if (!isPem(*path, trustType)) {
            return fail(
                "ssl.truststore.location: a Java truststore cannot be read. Export it with "
                "`keytool -list -rfc -keystore FILE > ca.pem`, and set ssl.ca.location=ca.pem.");
        }
        settings["ssl.ca.location"] = *path;
    }
    const auto keyType = take(settings, "ssl.keystore.type");
    if (const auto path = take(settings, "ssl.keystore.location")) {
        if (keyType ? absl::EqualsIgnoreCase(*keyType, "JKS") : absl::EndsWithIgnoreCase(*path, ".jks")) {
            return fail(
                "ssl.keystore.location: a JKS keystore cannot be read. Convert it with `keytool "
                "-importkeystore -srckeystore FILE -destkeystore client.p12 -deststoretype PKCS12`.");
        }
        if (isPem(*path, keyType)) {
            settings["ssl.key.location"] = settings["ssl.certificate.location"] = *path;
        } else {
            settings["ssl.keystore.location"] = *path;
        }
    }
    return {};
}

}  // namespace

Result<Properties> translateJavaSettings(Properties settings) {
    std::erase_if(settings, [](const auto& entry) {
        const auto starts = [&](std::string_view prefix) { return entry.first.starts_with(prefix); };
        const bool systemDefault = entry.first.ends_with(".buffer.bytes") && entry.second == "-1";
        return systemDefault || std::ranges::contains(kJavaOnly, entry.first) ||
               std::ranges::any_of(kJavaOnlyPrefixes, starts);
    });
    for (const auto& [java, native] : kRenamed) {
        if (const auto value = take(settings, std::string(java))) settings[std::string(native)] = *value;
    }
    if (const auto memory = take(settings, "buffer.memory")) {
        std::int64_t bytes = 0;
        if (!absl::SimpleAtoi(*memory, &bytes)) return fail("buffer.memory must be a number of bytes.");
        settings["queue.buffering.max.kbytes"] = absl::StrCat(bytes / 1024);
    }
    if (const auto check = settings.find("ssl.endpoint.identification.algorithm");
        check != settings.end() && check->second.empty()) {
        check->second = "none";
    }
    if (const auto jaas = take(settings, "sasl.jaas.config")) WEIR_TRY(translateJaas(*jaas, settings));
    WEIR_TRY(translateStores(settings));
    return settings;
}

}  // namespace weir::kafka
