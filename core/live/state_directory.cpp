#include "core/live/state_directory.h"

#include <absl/strings/ascii.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

#include "core/base/files.h"

namespace weir {
namespace {

namespace fs = std::filesystem;

/// Raise it when what is kept in the stores' database changes its meaning.
constexpr std::string_view kFormatVersion = "1";

Result<fs::path> stateRoot(const Config& config, const fs::path& folder) {
    if (!config.stateDirectory.empty()) return folder / config.stateDirectory;
    if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
        return fs::path(state) / "weir";
    if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0')
        return fs::path(home) / ".local/state/weir";
    return fail("There is no home folder to keep state in. Set state.dir.");
}

std::string randomId() {
    std::random_device random;
    std::string id;
    for (int part = 0; part < 3; ++part) absl::StrAppend(&id, absl::Hex(random(), absl::kZeroPad8));
    return id;
}

}  // namespace

Result<StateDirectory> StateDirectory::open(const Config& config, const fs::path& folder) {
    const std::string& name = config.applicationId;
    if (name.empty() || name == "." || name == ".." || name.contains('/')) {
        return fail("application.id '", name, "' cannot name a folder. Use letters, digits, '.', '_' and '-'.");
    }
    WEIR_ASSIGN(const fs::path root, stateRoot(config, folder));
    StateDirectory directory;
    directory.path_ = root / name;
    WEIR_TRY(directory.lock());
    WEIR_ASSIGN(const std::string version, directory.readOrCreate("weir-format", std::string(kFormatVersion)));
    WEIR_ASSIGN(directory.instanceId_, directory.readOrCreate("weir-instance", randomId()));
    const std::string& id = directory.instanceId_;
    if (version != kFormatVersion || id.empty() || !std::ranges::all_of(id, absl::ascii_isalnum)) {
        return fail("The state in ", directory.path_.string(),
                    " is damaged, or from another version of Weir. "
                    "Delete that folder: it is restored from the changelogs.");
    }
    return directory;
}

Status StateDirectory::lock() {
    std::error_code error;
    // The stores hold copies of records, which are not for other users.
    if (fs::create_directories(path_, error)) fs::permissions(path_, fs::perms::owner_all, error);
    if (!error) lock_.reset(std::fopen((path_ / "weir.lock").c_str(), "ae"));
    if (!lock_) {
        return fail("Cannot keep state in ", path_.string(), ": ", error ? error.message() : std::strerror(errno),
                    ". Set state.dir to a folder that you may write.");
    }
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0) return {};
    if (errno != EWOULDBLOCK) return fail("Cannot lock ", path_.string(), ": ", std::strerror(errno), ".");
    return fail("Another run is using ", path_.string(), ". Stop it, or give this one a state.dir of its own.");
}

Result<std::string> StateDirectory::readOrCreate(std::string_view name, const std::string& initial) const {
    const fs::path file = path_ / name;
    if (std::error_code error; !fs::exists(file, error)) WEIR_TRY(writeFileAtomically(file, initial + "\n"));
    WEIR_ASSIGN(const std::string content, readFile(file, 200));
    return std::string(absl::StripAsciiWhitespace(content));
}

}  // namespace weir
