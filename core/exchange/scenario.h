#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/plan/plan.h"
#include "core/ports/wire.h"

namespace weir {

/// The wall clock of a scenario that gives no time: 2024-01-01T00:00:00Z.
inline constexpr Millis kDefaultStartTime = 1'704'067'200'000;

/// One line of a scenario, with a record's key and value already in its topic's bytes.
struct ScenarioLine {
    enum class Action : std::uint8_t { Send, Advance, Commit, Hold, Release };

    Action action = Action::Send;
    std::int64_t number = 0;  ///< In the file, from 1.
    TopicId topic = kNoTopic;
    std::optional<std::int32_t> partition;
    OwnedBytes key;
    OwnedBytes value;
    std::string headers;
    std::optional<Millis> timestamp;  ///< Unset means the wall clock.
    std::optional<Millis> arrival;    ///< `at`, or else `ts`.
    Millis by = 0;

    [[nodiscard]] WireRecord record(Millis wallClock) const {
        return {key, value, headers, timestamp.value_or(wallClock)};
    }
};

/// The partition that a record goes to: the one it states, or its key's. Null keys take turns, by line number.
std::int32_t partitionOf(const ScenarioLine& line, const Plan& plan);

/// Reads a scenario line by line, in constant memory. Errors name the file and the line.
class ScenarioReader {
public:
    /// The path `-` is standard input. `plan` must outlive the reader.
    static Result<ScenarioReader> open(const std::filesystem::path& path, const Plan& plan);
    static ScenarioReader ofText(std::string text, std::string name, const Plan& plan);
    ScenarioReader(ScenarioReader&& other) noexcept;
    ScenarioReader& operator=(ScenarioReader&& other) noexcept;
    ~ScenarioReader();

    /// Fills `line`, reusing its memory. False at the end.
    Result<bool> next(ScenarioLine& line);
    Result<std::vector<ScenarioLine>> readAll();

private:
    struct State;
    explicit ScenarioReader(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace weir
