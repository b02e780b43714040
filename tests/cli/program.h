#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "tests/support/suite.h"

namespace weir::test {

struct Ended {
    int status = -1;  ///< -1 if it crashed or did not end.
    std::string out;
    std::string err;
};

/// Runs `weir` in the root of the checkout.
inline Ended runWeir(const std::vector<std::string>& arguments, std::string_view input = {}) {
    QStringList words;
    for (const std::string& argument : arguments) words << QString::fromStdString(argument);
    QProcess process;
    process.setWorkingDirectory(WEIR_SOURCE_DIR);
    process.start(WEIR_BIN_DIR "/weir", words);
    process.write(input.data(), static_cast<qint64>(input.size()));
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(60'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

inline std::string contentOf(const std::filesystem::path& path) {
    return readFile(WEIR_SOURCE_DIR / path, 1 << 24).value();
}

class Scratch {
public:
    /// Returns the file's path.
    std::string write(const char* name, std::string_view content) const {
        std::string path = folder_.filePath(name).toStdString();
        writeFileAtomically(path, content).value();
        return path;
    }

private:
    QTemporaryDir folder_;
};

}  // namespace weir::test

/// Fails the test with all that the program printed, unless it ended with this status.
#define WEIR_VERIFY_STATUS(ended, expected)                                          \
    do {                                                                             \
        const ::weir::test::Ended& checked = (ended);                                \
        QVERIFY2(checked.status == (expected), (checked.out + checked.err).c_str()); \
    } while (false)
