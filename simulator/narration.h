#pragma once

#include <optional>
#include <string>

#include "core/exchange/scenario.h"
#include "core/plan/event.h"

// A run in words.
namespace weir {

/// Something that happened to a record, in terms of pipeline nodes.
struct TraceEntry {
    Event::Kind kind = Event::Kind::Received;
    std::string node;
    std::string from;  ///< With Received: the node that passed the record on; empty at a source.
    std::string key;   ///< As JSON.
    std::string value;
    std::string text;  ///< A sentence for the user, without the node's name.
};

/// The most of a key or value that is shown.
inline constexpr std::size_t kLongestCell = 2'000;

/// Nothing for a record's moves within one pipeline node.
std::optional<TraceEntry> narrate(const Event& event, Arena& arena);

/// Such as "Record "a" arrives in orders" or "Instance 0 crashes".
std::string titleOf(const ScenarioLine& line, const Plan& plan);

}  // namespace weir
