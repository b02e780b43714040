#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/pipeline/config.h"

namespace weir::kafka {

/// A Follower is a consumer outside the group: it reads changelogs, global tables and captured topics.
enum class Role : std::uint8_t { Admin, Producer, Member, Follower };
inline constexpr std::array kRoles{Role::Admin, Role::Producer, Role::Member, Role::Follower};

/// What the user has set for each of Weir's Kafka clients, in librdkafka's names.
class ClientSettings {
public:
    /// Takes Java's names or librdkafka's, which may follow a prefix such as `producer.`. Refuses what librdkafka
    /// would.
    static Result<ClientSettings> of(const Properties& written);

    [[nodiscard]] const Properties& operator[](Role role) const { return byRole_[static_cast<std::size_t>(role)]; }
    [[nodiscard]] const std::string& bootstrapServers() const { return (*this)[Role::Admin].at("bootstrap.servers"); }
    /// Names that were set, but that Weir must decide itself.
    [[nodiscard]] const std::vector<std::string>& ignored() const { return ignored_; }

private:
    std::array<Properties, kRoles.size()> byRole_;
    std::vector<std::string> ignored_;
};

/// Reads a properties file. An error names the file and the line, and never repeats a secret.
Result<Properties> loadClientConfig(const std::filesystem::path& path);

}  // namespace weir::kafka
