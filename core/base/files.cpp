#include "core/base/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace weir {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

std::string lastError() { return std::generic_category().message(errno); }

}  // namespace

Result<std::string> readFile(const fs::path& path, std::size_t maxBytes) {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string content;
    std::array<char, 1 << 16> block{};
    while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (content.size() > maxBytes) {
            return fail(path.string(), ": the file is larger than the limit of ", maxBytes >> 20,
                        " MiB. Check that it is the right file.");
        }
    }
    if (!file || std::ferror(file.get()) != 0) {
        return fail(path.string(), ": cannot read the file: ", lastError(), ". Check the path.");
    }
    return content;
}

Status writeFileAtomically(const fs::path& path, std::string_view content) {
    std::error_code ignored;
    const fs::file_status existing = fs::status(path, ignored);
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const bool inPlace = fs::exists(existing) && !fs::is_regular_file(existing);
    const fs::path target = fs::is_regular_file(existing) ? fs::canonical(path, ignored) : path;
    const fs::path draft = inPlace ? target : fs::path(absl::StrCat(target.string(), ".", getpid(), ".tmp"));
    const File file(std::fopen(draft.c_str(), "wb"));
    if (file && fs::is_regular_file(existing)) fs::permissions(draft, existing.permissions(), ignored);
    if (file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
        std::fflush(file.get()) == 0 &&
        (inPlace || (fsync(fileno(file.get())) == 0 && std::rename(draft.c_str(), target.c_str()) == 0))) {
        return {};
    }
    const std::string cause = lastError();
    if (!inPlace) fs::remove(draft, ignored);
    return fail(path.string(), ": cannot write the file: ", cause, ". Choose another place.");
}

}  // namespace weir
