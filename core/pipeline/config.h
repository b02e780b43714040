#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/base/time.h"
#include "core/pipeline/pipeline.h"

namespace weir {

/// `--set NAME=VALUE`, in order.
using Overrides = std::vector<std::pair<std::string, std::string>>;
using Properties = std::map<std::string, std::string>;

enum class Guarantee : std::uint8_t { AtLeastOnce, ExactlyOnce };

struct ErrorPolicy {
    enum class Action : std::uint8_t { Stop, Skip, DeadLetter };
    Action action = Action::Stop;
    std::string topic;  ///< For dead letters.
};

/// A pipeline's `config` with overrides and defaults applied.
struct Config {
    std::string applicationId;
    Guarantee guarantee = Guarantee::ExactlyOnce;
    Millis commitInterval = 100;
    std::int64_t cacheBytes = 10 << 20;
    Millis maxTaskIdle = 0;  ///< -1 never waits for a lagging input.
    enum class OffsetReset : std::uint8_t { Earliest, Latest, None } offsetReset = OffsetReset::Earliest;
    Millis purgeInterval = 30'000;
    Millis extraChangelogRetention = kDay;
    std::int64_t storeMemoryBytes = 128 << 20;
    ErrorPolicy onError;
    std::string stateDirectory;  ///< As written; empty means the user's state folder.
    int threads = 1;
    int replicationFactor = -1;
    Properties topicDefaults;  ///< From `topic.NAME`, for internal topics.
    /// For Kafka clients, as written: `bootstrap.servers`, `security.protocol`, `producer.linger.ms` and the like.
    Properties client;
};

/// An error names the setting, and never repeats a secret.
Result<Config> resolveConfig(const Pipeline& pipeline, const Overrides& overrides);

/// Whether the value of this setting must stay out of files and logs.
bool isSecret(std::string_view name);

/// Reads a setting that validateSettings() has accepted.
ErrorPolicy toErrorPolicy(const Json& setting);

}  // namespace weir
