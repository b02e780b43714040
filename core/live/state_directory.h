#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "core/pipeline/config.h"

namespace weir {

/// `<state.dir>/<application.id>`, locked against other runs for as long as this lives.
class StateDirectory {
public:
    /// Creates it if need be. A relative `state.dir` starts at `folder`.
    static Result<StateDirectory> open(const Config& config, const std::filesystem::path& folder);

    /// Made up once, and the same in every run that uses this directory.
    [[nodiscard]] const std::string& instanceId() const { return instanceId_; }
    [[nodiscard]] std::filesystem::path storesFolder() const { return path_ / "weir-stores"; }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    Status lock();
    /// The content of one of its files, which is `initial` if there was none.
    Result<std::string> readOrCreate(std::string_view name, const std::string& initial) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Close> lock_;
    std::string instanceId_;
};

}  // namespace weir
