#include "app/cli/console.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "app/cli/commands.h"

namespace weir::cli {

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void say(std::string_view line) {
    std::string shown;
    for (const char c : line) {
        static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? shown += absl::CHexEscape({&c, 1}) : shown += c;
    }
    shown += '\n';
    std::fflush(stdout);
    std::fwrite(shown.data(), 1, shown.size(), stderr);
}

int complain(int status, const Error& error, std::string_view file) {
    for (const std::string_view line : absl::StrSplit(error.message, '\n'))
        say(absl::StrCat("error: ", file, file.empty() ? "" : ": ", line));
    return status;
}

void sayStops(const Plan& plan, const Tally& tally) {
    for (const std::string& line : describeStops(plan, tally)) say("  " + line);
}

int finish(int status) {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    return complain(
        kFailed, {"standard output could not be written, so the result is incomplete. Check the space on that disk."});
}

std::stop_token stopOnSignal() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        sigwait(&signals, &received);
        std::_Exit(128 + received);
    }).detach();
    return source.get_token();
}

void RecordPrinter::operator()(const TopicRecord& record) {
    line_.clear();
    appendRecordLine(line_, record, arena_);
    print(line_);
}

}  // namespace weir::cli
