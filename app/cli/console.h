#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "core/engine/tally.h"
#include "core/exchange/record_text.h"

namespace weir::cli {

/// Writes to standard output. A failure shows in finish().
void print(std::string_view text);
/// Writes a line to standard error. Control characters from users' data are shown and not obeyed.
void say(std::string_view line);
/// Says each line of the error, after `file` if one is given, and returns `status`.
int complain(int status, const Error& error, std::string_view file = {});
void sayStops(const Plan& plan, const Tally& tally);
/// `status`, unless standard output could not be written.
int finish(int status);

/// The first SIGINT or SIGTERM asks for a clean stop, and the second ends the process. Call it before any thread
/// starts.
std::stop_token stopOnSignal();

class ConsoleJournal final : public Journal {
public:
    void write(std::string_view line) override { say(line); }
};

/// Prints records as scenario lines.
class RecordPrinter {
public:
    void operator()(const TopicRecord& record);

private:
    std::string line_;
    Arena arena_;
};

}  // namespace weir::cli
