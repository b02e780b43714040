#include "core/pipeline/config.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>

#include "core/base/text.h"
#include "core/pipeline/settings.h"

namespace weir {
namespace {

/// Kafka Streams settings that change no result and that Weir has no use for.
constexpr std::string_view kIgnored =
    "acceptable.recovery.lag application.server buffered.records.per.partition built.in.metrics.version "
    "default.dsl.store dsl.store.format dsl.store.suppliers.class enable.metrics.push enable.transactional.statestores "
    "ensure.explicit.internal.resource.naming group.protocol log.summary.interval.ms max.poll.records max.warmup.replicas "
    "metric.reporters metrics.num.samples metrics.recording.level metrics.sample.window.ms num.standby.replicas poll.ms "
    "probing.rebalance.interval.ms rocksdb.config.setter state.cleanup.delay.ms statestore.uncommitted.max.bytes "
    "task.timeout.ms topology.optimization upgrade.from";
constexpr std::string_view kClient =
    "acks batch.size bootstrap.servers buffer.memory client.id client.rack compression.type connections.max.idle.ms "
    "delivery.timeout.ms fetch.max.bytes fetch.max.wait.ms fetch.min.bytes group.instance.id heartbeat.interval.ms linger.ms "
    "max.block.ms max.partition.fetch.bytes max.poll.interval.ms max.request.size metadata.max.age.ms receive.buffer.bytes "
    "reconnect.backoff.max.ms reconnect.backoff.ms request.timeout.ms retries retry.backoff.ms security.protocol "
    "send.buffer.bytes session.timeout.ms transaction.timeout.ms";
constexpr std::string_view kClientPrefixes =
    "admin. consumer. global.consumer. main.consumer. producer. restore.consumer. sasl. ssl.";
constexpr std::string_view kSecretParts = "password secret jaas.config key.pem keystore.key user.info token.value";

std::vector<std::string> words(std::string_view list) { return absl::StrSplit(list, ' '); }

/// Takes settings out of the given ones, so that what is left is for clients or unknown. Keeps the first error.
class Reader {
public:
    explicit Reader(Properties given) : given_(std::move(given)) {}

    std::optional<std::string> take(const std::string& name) {
        known_.push_back(name);
        auto taken = given_.extract(name);
        return taken ? std::optional(std::string(absl::StripAsciiWhitespace(taken.mapped()))) : std::nullopt;
    }
    void text(const std::string& name, std::string& target) { target = take(name).value_or(target); }
    template <class Integer>
    void number(const std::string& name, Integer& target, Integer least) {
        const auto given = take(name);
        if (given && (!absl::SimpleAtoi(*given, &target) || target < least)) {
            refuse(name, absl::StrCat("'", abbreviate(*given), "' is not a whole number from ", least, "."));
        }
    }
    void duration(const std::string& name, Millis& target, bool mayBeOff = false) {
        const auto given = take(name);
        if (!given) return;
        const Result<Millis> read = mayBeOff && *given == "-1" ? -1 : parseDuration(*given);
        read ? void(target = *read) : refuse(name, read.error().message);
    }
    template <class Enum>
    void choice(const std::string& name, Enum& target, std::string_view names) {
        const auto given = take(name);
        if (!given) return;
        const std::string lower = absl::AsciiStrToLower(*given);
        if (!std::ranges::contains(words(names), lower)) {
            refuse(name, absl::StrCat("'", abbreviate(*given), "' is not one of: ", names, ".",
                                      suggestion(lower, words(names))));
        }
        target = toChoice<Enum>(lower, words(names));
    }
    void errorPolicy(const std::string& name, ErrorPolicy& target) {
        const auto given = take(name);
        if (!given) return;
        const Json setting = Json::parse(*given).value_or(absl::AsciiStrToLower(*given));
        target = toErrorPolicy(setting);
        if (setting.string() != "stop" && setting.string() != "skip" && !checkTopicName(target.topic)) {
            refuse(name, R"(must be stop, skip or {"deadLetter": "TOPIC"}.)");
        }
    }
    void sortTheRest(Config& config) {
        for (const auto& [name, value] : given_) {
            const auto starts = [&](const std::string& prefix) { return name.starts_with(prefix); };
            if (name.starts_with("topic.")) {
                config.topicDefaults[name.substr(name.find('.') + 1)] = value;
            } else if (std::ranges::contains(words(kClient), name) ||
                       std::ranges::any_of(words(kClientPrefixes), starts)) {
                config.client[name] = value;
            } else if (name.contains("serde") || name.contains("exception.handler") ||
                       name.contains("timestamp.extractor")) {
                refuse(
                    name,
                    "names a Java class. Remove it: formats go in 'topics', and nodes take 'onError' and 'timestamp'.");
            } else if (!std::ranges::contains(words(kIgnored), name)) {
                known_.append_range(words(kClient));
                const std::string near = suggestion(name, known_);
                refuse(name,
                       "is not a setting." +
                           (near.empty() ? " If it is for a Kafka client, put 'consumer.' or 'producer.' before it."
                                         : near));
                return;
            }
        }
    }
    void refuse(std::string_view name, std::string_view cause) {
        if (status) status = fail(abbreviate(name), ": ", cause);
    }

    Status status;

private:
    Properties given_;
    std::vector<std::string> known_;
};

/// A transaction lasts a commit interval, so its timeout must be longer.
void fitTransactionTimeout(Config& config, Reader& reader) {
    constexpr Millis kUsualTimeout = 10'000;
    if (config.guarantee != Guarantee::ExactlyOnce) return;
    for (const char* name : {"producer.transaction.timeout.ms", "transaction.timeout.ms"}) {
        if (!config.client.contains(name)) continue;
        if (parseDuration(config.client[name]).value_or(0) < config.commitInterval) {
            reader.refuse(name, "is shorter than commit.interval.ms, so every transaction would time out. Raise it.");
        }
        return;
    }
    if (2 * config.commitInterval > kUsualTimeout) {
        config.client["producer.transaction.timeout.ms"] = absl::StrCat(config.commitInterval + kUsualTimeout);
    }
}

}  // namespace

bool isSecret(std::string_view name) {
    return std::ranges::any_of(words(kSecretParts), [&](const std::string& part) { return name.contains(part); });
}

ErrorPolicy toErrorPolicy(const Json& setting) {
    if (setting.isObject()) return {ErrorPolicy::Action::DeadLetter, setting["deadLetter"].text()};
    return {setting.string() == "skip" ? ErrorPolicy::Action::Skip : ErrorPolicy::Action::Stop, {}};
}

Result<Config> resolveConfig(const Pipeline& pipeline, const Overrides& overrides) {
    Properties given;
    for (const auto& [name, value] : pipeline.config.fields()) {
        if (isSecret(name))
            return fail(
                abbreviate(name),
                ": a secret must not be kept in a pipeline file. Put it in the file that --client-config names.");
        if (!value.isNull()) given[name] = value.text();
    }
    for (const auto& [name, value] : overrides) given[name] = value;

    Reader reader(std::move(given));
    Config config{.applicationId = pipeline.name};
    reader.text("application.id", config.applicationId);
    reader.choice("processing.guarantee", config.guarantee, "at_least_once exactly_once_v2");
    if (config.guarantee == Guarantee::AtLeastOnce) config.commitInterval = 30'000;
    reader.duration("commit.interval.ms", config.commitInterval);
    reader.number<std::int64_t>("cache.max.bytes.buffering", config.cacheBytes, 0);
    reader.number<std::int64_t>("statestore.cache.max.bytes", config.cacheBytes, 0);
    reader.duration("max.task.idle.ms", config.maxTaskIdle, true);
    for (const char* prefix : {"", "consumer.", "main.consumer."}) {
        reader.choice(absl::StrCat(prefix, "auto.offset.reset"), config.offsetReset, "earliest latest none");
    }
    reader.duration("repartition.purge.interval.ms", config.purgeInterval);
    reader.duration("windowstore.changelog.additional.retention.ms", config.extraChangelogRetention);
    reader.number<std::int64_t>("weir.store.memory.max.bytes", config.storeMemoryBytes, 0);
    reader.errorPolicy("weir.on.error", config.onError);
    reader.text("state.dir", config.stateDirectory);
    reader.number("num.stream.threads", config.threads, 1);
    reader.number("replication.factor", config.replicationFactor, -1);
    reader.sortTheRest(config);
    fitTransactionTimeout(config, reader);
    WEIR_TRY(reader.status);

    if (config.applicationId.empty())
        return fail("name: is missing. Name the pipeline; that is also its application.id.");
    if (const Status name = checkTopicName(config.applicationId); !name) {
        return fail("name: the application id starts the names of internal topics, and ", name.error().message);
    }
    return config;
}

}  // namespace weir
