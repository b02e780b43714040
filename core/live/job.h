#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "core/pipeline/config.h"
#include "core/plan/event.h"

namespace weir {

/// Both overrule the pipeline's `config`.
struct Connection {
    std::string bootstrapServers;        ///< Empty leaves it to the settings, and then to `localhost:9092`.
    std::filesystem::path clientConfig;  ///< A properties file; may be empty.
};

/// A pipeline and the cluster to use it on. The functions that take one block, and make every callback, the journal's
/// too, on the calling thread. Any number may run side by side.
struct LiveJob {
    Pipeline pipeline;
    std::filesystem::path folder;  ///< Of the pipeline's file: its relative paths start there.
    Overrides overrides;
    Connection connection;
    /// Ends the job promptly, even without a broker. That is no error: the result tells how far it got.
    std::stop_token stop;
    Journal* journal = nullptr;
};

/// Finds what is wrong with the settings and the properties file, without connecting.
Status checkClientSettings(const LiveJob& job);

}  // namespace weir
