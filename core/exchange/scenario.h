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

inline constexpr int kMaxInstances = 64;

/// The settings of an action that not every line needs room for.
struct ActionDetails {
    enum class Stage : std::uint8_t { Now, Changelog, Output, Offsets };

    Json json;  ///< The whole line, with its names in lower case.
    /// The plan from this line on, if the line changes it. The topics of later lines are this plan's.
    std::shared_ptr<const Plan> plan;
    int instance = 0;
    Stage crashAfter = Stage::Now;
    std::optional<std::uint64_t> seed;
    std::optional<std::vector<std::uint32_t>> schedule;
};

/// One line of a scenario, with a record's key and value already in its topic's bytes.
struct ScenarioLine {
    enum class Action : std::uint8_t {
        Send,
        Advance,
        Commit,
        Hold,
        Release,
        Setup,
        Start,
        Stop,
        Crash,
        FailCommit,
        Topic,
        Clean,
        Reset,
        Expect
    };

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
    std::shared_ptr<const ActionDetails> details;  ///< Of every action.

    [[nodiscard]] WireRecord record(Millis wallClock) const {
        return {key, value, headers, timestamp.value_or(wallClock)};
    }
};

/// The partition that a record goes to: the one it states, or its key's. Null keys take turns, by line number.
std::int32_t partitionOf(const ScenarioLine& line, const Plan& plan);

/// Reads an action for `plan`. A pipeline that it names is relative to `folder`.
Result<ScenarioLine> readAction(const Json& json, const Plan& plan, const std::filesystem::path& folder = {});

/// Appends the line as a scenario has it, with its newline. A record must have its timestamp.
void appendScenarioLine(std::string& out, const ScenarioLine& line, const Plan& plan);

/// Reads a scenario line by line, in constant memory. Errors name the file and the line.
class ScenarioReader {
public:
    /// The path `-` is standard input. `plan` must outlive the reader.
    static Result<ScenarioReader> open(const std::filesystem::path& path, const Plan& plan);
    static ScenarioReader ofText(std::string text, const std::string& name, const Plan& plan);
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
