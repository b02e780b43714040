#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/config.h"

namespace weir::cli {

/// Exit statuses.
inline constexpr int kSuccess = 0, kFailed = 1, kUnusable = 2;

/// The command line, for whichever command it names.
struct Arguments {
    std::string pipeline;
    std::string oldPipeline;
    bool strict = false;
    std::vector<std::string> pipelines;
    Overrides overrides;
    bool json = false;
    std::string format;
    std::string input;
    bool testDriver = false;
    std::optional<std::uint64_t> seed;
    std::optional<int> instances;
    bool trace = false;
    std::vector<std::string> explain;  ///< An empty entry asks for everything.
    std::optional<std::size_t> runs;
    std::string save;
    std::string junit;
    std::string bootstrapServers;
    std::string clientConfig;
    bool untilDrained = false;
    std::vector<std::string> topics;
    bool follow = false;
};

// Each returns the exit status.
int checkCommand(const Arguments& arguments);
int diffCommand(const Arguments& arguments);
int describeCommand(const Arguments& arguments);
int operatorsCommand(const Arguments& arguments);
int simulateCommand(const Arguments& arguments);
int exploreCommand(const Arguments& arguments);
int testCommand(const Arguments& arguments);
int runCommand(const Arguments& arguments);
int produceCommand(const Arguments& arguments);
int captureCommand(const Arguments& arguments);

}  // namespace weir::cli
