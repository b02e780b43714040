#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <memory>
#include <string>
#include <vector>

#include "core/live/job.h"
#include "core/pipeline/json.h"
#include "tests/support/suite.h"

namespace weir::test {

/// Generous for a busy machine, yet shorter than a group's session timeout, so that waiting one out fails a test.
inline constexpr int kLiveTimeoutMs = 40'000;

/// For steps that only set a test up.
template <class T, class Failure>
T must(std::expected<T, Failure> result) {
    if (!result) qFatal("%s", result.error().message.c_str());
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

struct Finished {
    int status = -1;  ///< -1 if it crashed or did not end.
    std::string out;
    std::string err;
};

Finished finish(QProcess& process);

/// The address in WEIR_TEST_BOOTSTRAP.
std::string testBroker();

/// A pipeline with an application id, topics and a state folder of its own on the test broker.
class Rig {
public:
    /// `$` in any text that a rig is given stands for its prefix.
    explicit Rig(std::string_view pipeline);

    [[nodiscard]] std::string named(std::string_view text) const;
    [[nodiscard]] std::string path(std::string_view name) const;
    /// Returns its path.
    std::string write(std::string_view name, std::string_view content) const;

    /// Starts `weir COMMAND PIPELINE ARGUMENTS` on the broker. The process is killed when the pointer goes.
    [[nodiscard]] std::unique_ptr<QProcess> start(const std::string& command,
                                                  const std::vector<std::string>& arguments = {}) const;
    [[nodiscard]] Finished weir(const std::string& command, const std::vector<std::string>& arguments = {}) const;
    [[nodiscard]] Finished produce(std::string_view scenario) const;
    [[nodiscard]] Finished drain() const { return weir("run", {"--until-drained"}); }
    /// What `weir capture` prints.
    [[nodiscard]] std::vector<Json> records(const std::string& topic) const;
    /// The same job, for the library.
    [[nodiscard]] LiveJob job() const;

    Overrides overrides;
    std::string bootstrap = testBroker();

private:
    QTemporaryDir folder_;
    std::string prefix_;
};

/// Gives a test a row for each guarantee, in the column `guarantee`.
void addGuarantees();

std::vector<Json> parseLines(std::string_view text);
/// "a=1 b=2".
std::string keysAndValues(const std::vector<Json>& records);

}  // namespace weir::test

/// Fails the test with what the program said, unless it ended with this status.
#define WEIR_VERIFY_EXIT(finished, expected)                     \
    do {                                                         \
        const ::weir::test::Finished& ended = (finished);        \
        QVERIFY2(ended.status == (expected), ended.err.c_str()); \
    } while (false)
