#include "tests/live/rig.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <QUuid>

#include "core/base/files.h"

namespace weir::test {

Finished finish(QProcess& process) {
    process.closeWriteChannel();
    process.waitForFinished(kLiveTimeoutMs);
    const bool exited = process.state() == QProcess::NotRunning && process.exitStatus() == QProcess::NormalExit &&
                        process.error() != QProcess::FailedToStart;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            (exited ? "" : "(crashed or hung) ") + process.readAllStandardError().toStdString()};
}

std::string testBroker() {
    const std::string address = qgetenv("WEIR_TEST_BOOTSTRAP").toStdString();
    if (address.empty()) qFatal("These tests need a broker: run ./dev test, or name one in WEIR_TEST_BOOTSTRAP.");
    return address;
}

Rig::Rig(std::string_view pipeline)
    : prefix_("t" + QUuid::createUuid().toString(QUuid::Id128).left(10).toStdString() + "-") {
    write("pipeline.weir.json", pipeline);
    overrides = {{"application.id", named("$app")}, {"state.dir", path("state")}};
}

std::string Rig::named(std::string_view text) const { return absl::StrReplaceAll(text, {{"$", prefix_}}); }

std::string Rig::path(std::string_view name) const { return absl::StrCat(folder_.path().toStdString(), "/", name); }

std::string Rig::write(std::string_view name, std::string_view content) const {
    must(writeFileAtomically(path(name), named(content)));
    return path(name);
}

std::unique_ptr<QProcess> Rig::start(const std::string& command, const std::vector<std::string>& arguments) const {
    std::vector<std::string> words{command, path("pipeline.weir.json")};
    if (command != "simulate") words.insert(words.end(), {"--bootstrap-server", bootstrap});
    for (const auto& [name, value] : overrides) words.insert(words.end(), {"--set", absl::StrCat(name, "=", value)});
    words.append_range(arguments);
    QStringList converted;
    for (const std::string& word : words) converted << QString::fromStdString(named(word));
    auto process = std::make_unique<QProcess>();
    process->start(WEIR_BIN_DIR "/weir", converted);
    process->waitForStarted();
    return process;
}

Finished Rig::weir(const std::string& command, const std::vector<std::string>& arguments) const {
    return finish(*start(command, arguments));
}

Finished Rig::produce(std::string_view scenario) const {
    return weir("produce", {"--input", write("input.jsonl", scenario)});
}

std::vector<Json> Rig::records(const std::string& topic) const {
    const Finished captured = weir("capture", {"--topic", topic});
    if (captured.status != 0) QTest::qFail(captured.err.c_str(), __FILE__, __LINE__);
    return parseLines(captured.out);
}

LiveJob Rig::job() const {
    return {.pipeline = must(loadPipeline(path("pipeline.weir.json"))),
            .folder = path(""),
            .overrides = overrides,
            .connection = {bootstrap}};
}

void addGuarantees() {
    QTest::addColumn<QString>("guarantee");
    for (const char* guarantee : {"at_least_once", "exactly_once_v2"}) QTest::newRow(guarantee) << guarantee;
}

std::vector<Json> parseLines(std::string_view text) {
    std::vector<Json> lines;
    for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
        lines.push_back(Json::parse(line).value());
    return lines;
}

std::string keysAndValues(const std::vector<Json>& records) {
    return absl::StrJoin(records, " ", [](std::string* out, const Json& record) {
        absl::StrAppend(out, record["key"].text(), "=", record["value"].text());
    });
}

}  // namespace weir::test
