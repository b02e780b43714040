#include "simulator/narration.h"

#include "core/base/text.h"

namespace weir {
namespace {

std::string sentence(const Event& event, const std::string& record) {
    switch (event.kind) {
        case Event::Kind::Received: return absl::StrCat(event.from == kNoNode ? "reads " : "receives ", record);
        case Event::Kind::Stopped:
            return absl::StrCat(record, ": ", causeText(event.cause),
                                event.cause == Cause::MergedInCache ? ", so it will never be sent on" : "",
                                event.detail.empty() ? "" : ": ", event.detail);
        case Event::Kind::Cached: return absl::StrCat(record, " waits in the cache");
        case Event::Kind::Flushed: return absl::StrCat("flushes ", record, " from the cache");
        case Event::Kind::Sent: return absl::StrCat("writes ", record, " to ", event.detail);
        case Event::Kind::Logged: return absl::StrCat("logs: ", abbreviate(event.detail, kLongestCell));
        case Event::Kind::Punctuated: break;
    }
    return absl::StrCat("punctuates at ", formatTime(event.record->timestamp));
}

std::string crashText(const ActionDetails& details) {
    constexpr std::array kWhen{" crashes", " is to crash in its next commit, having written only its changelogs",
                               " is to crash in its next commit, having written its output but not its offsets",
                               " is to crash just after its next commit"};
    return absl::StrCat(kWhen[std::to_underlying(details.crashAfter)],
                        details.json["disk"].string() == "lost" ? ", and its disk is lost" : "");
}

}  // namespace

std::optional<TraceEntry> narrate(const Event& event, Arena& arena) {
    const Plan& plan = *event.plan;
    const Record& record = *event.record;
    const std::string& node = plan.nodes[event.node].owner;
    const std::string from = event.from == kNoNode ? "" : plan.nodes[event.from].owner;
    if (event.kind == Event::Kind::Received &&
        (event.from == kNoNode ? !plan.topics[record.origin.topic].isInput() : from == node))
        return std::nullopt;
    const Arena::Scope oneEvent(arena);
    TraceEntry entry{event.kind, node, from, abbreviate(record.key.display(arena), kLongestCell),
                     abbreviate(record.value.display(arena), kLongestCell)};
    const std::optional<Window> window =
        event.from == kNoNode && event.kind == Event::Kind::Received ? std::nullopt : record.key.window();
    entry.text = sentence(
        event, absl::StrCat(abbreviate(entry.key), window ? absl::StrCat(" from ", formatTime(window->start)) : "",
                            " = ", abbreviate(entry.value)));
    return entry;
}

std::string titleOf(const ScenarioLine& line, const Plan& plan) {
    using Action = ScenarioLine::Action;
    const std::string topic = absl::StrCat(line.topic == kNoTopic ? "all inputs" : plan.topics[line.topic].shortName,
                                           line.partition ? absl::StrCat(", partition ", *line.partition) : "");
    const std::string instance = absl::StrCat("Instance ", line.details ? line.details->instance : 0);
    switch (line.action) {
        case Action::Advance: return "The clock advances by " + formatDuration(line.by);
        case Action::Commit: return "Commit";
        case Action::Hold: return "Hold " + topic;
        case Action::Release: return "Release " + topic;
        case Action::Setup: return "Set-up";
        case Action::Start: return instance + " starts";
        case Action::Stop: return instance + " stops";
        case Action::Crash: return instance + crashText(*line.details);
        case Action::FailCommit: return instance + " will not learn the outcome of its next commit";
        case Action::Topic: return "Alter " + topic;
        case Action::Clean: return "Retention and compaction run";
        case Action::Reset: return "The application is reset";
        case Action::Expect: return "Check";
        case Action::Send: break;
    }
    Arena arena;
    return absl::StrCat("Record ",
                        abbreviate(Datum::ofBytes(line.key, plan.topics[line.topic].formats.key).display(arena)),
                        " arrives in ", topic);
}

}  // namespace weir
