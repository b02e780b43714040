#include "simulator/lineage.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/value/pack.h"

namespace weir {
namespace {

constexpr std::size_t kLongestStory = 200;

std::string storeKey(const RowEvent& event) { return absl::StrCat(event.store->name, "/", event.userKey); }

}  // namespace

Lineage::Tag Lineage::tagInput(std::int64_t line) {
    steps_.push_back({.line = line});
    return inputs_[line] = static_cast<Tag>(steps_.size() - 1);
}

Lineage::Tag Lineage::combine(Tag first, Tag second) {
    if (first == 0 || second == 0 || first == second) return std::max(first, second);
    steps_.push_back({first, second, steps_[first].line});
    return static_cast<Tag>(steps_.size() - 1);
}

Lineage::Tag Lineage::tag() {
    frames_.back().hasResult = true;
    return frames_.back().withRows;
}

void Lineage::leave() {
    if (frames_.size() > 1) frames_.pop_back();
}

std::int64_t Lineage::lineOf(const Event& event) const {
    const Origin& origin = event.record->origin;
    const auto read = origin.topic == kNoTopic
                          ? linesRead_.end()
                          : linesRead_.find({event.plan->topics[origin.topic].name, origin.partition});
    return read != linesRead_.end() && read->second.contains(origin.offset) ? read->second.at(origin.offset) : 0;
}

void Lineage::enter(const Event& event) {
    const PlanNode& node = event.plan->nodes[event.node];
    const Tag given = event.from == kNoNode ? event.tag : tag();
    if (event.from == kNoNode) frames_.resize(1);
    if (event.from == kNoNode && event.kind == Event::Kind::Received) {
        const Origin& origin = event.record->origin;
        const TopicPlan& topic = event.plan->topics[origin.topic];
        const bool again =
            !linesRead_[{topic.name, origin.partition}].insert_or_assign(origin.offset, steps_[given].line).second;
        if (again && !event.plan->groups[topic.group].global)
            tell(steps_[given].line, {absl::StrCat(node.owner, ": reads it again from ", topic.shortName,
                                                   ", because it had not been committed")});
    }
    const bool isScript = !node.stores.empty() && event.plan->pipeline.find(node.owner)->op == "process";
    frames_.push_back({given, given, lineOf(event), node.owner, isScript});
}

void Lineage::tell(std::int64_t line, Told told) {
    if (line == 0 || !wantsStory_(line) || stories_[line].size() > kLongestStory) return;
    stories_[line].push_back(stories_[line].size() == kLongestStory ? Told{"and more"} : std::move(told));
}

void Lineage::observe(const Event& event) {
    if (event.kind == Event::Kind::Received || event.kind == Event::Kind::Punctuated) enter(event);
    const std::int64_t line = lineOf(event);
    const bool toldAsMiss = event.kind == Event::Kind::Stopped && event.cause == Cause::NoPartner;
    const std::optional<TraceEntry> entry = line != 0 && wantsStory_(line) ? narrate(event, arena_) : std::nullopt;
    if (!entry) return;
    std::string text = absl::StrCat(entry->node, ": ", entry->text);
    if (event.kind == Event::Kind::Received && event.from == kNoNode)
        absl::StrAppend(&text, " from partition ", event.record->origin.partition);
    if (event.kind == Event::Kind::Stopped &&
        (event.cause == Cause::MergedInCache || event.cause == Cause::Superseded) && frames_.back().line != line &&
        frames_.back().line != 0) {
        absl::StrAppend(&text, "; line ", frames_.back().line, " replaced it");
    }
    if (const auto mover = clockMovers_.find({entry->node, event.partition});
        event.kind == Event::Kind::Stopped && event.cause == Cause::Late && mover != clockMovers_.end()) {
        absl::StrAppend(&text, text.ends_with('.') ? "" : ".", " Line ", mover->second, " moved the clock.");
    }
    const bool internal = event.kind == Event::Kind::Sent && !broker_.topics()[broker_.find(event.detail)].external;
    tell(line, {std::move(text),
                !toldAsMiss && (event.kind == Event::Kind::Received || event.kind == Event::Kind::Cached || internal)});
}

void Lineage::observeClock(std::string_view node, std::int32_t partition) {
    clockMovers_[{std::string(node), partition}] = frames_.back().line;
}

void Lineage::reopen(const RowEvent& event) {
    auto& rows = rows_[{event.store->name, event.partition}];
    if (rows.empty() || event.store->changelog == kNoTopic) return;
    // What was aborted has gone. A row that the changelog no longer has keeps its last known tag.
    broker_.topics()[broker_.find(event.userKey)].partitions[event.partition].log.forEach([&](const WireRecord&
                                                                                                  record) {
        const Arena::Scope oneRecord(arena_);
        rows[event.store->layout == StoreSpec::Layout::Versioned ? pack(arena_, *record.key, kNever - record.timestamp)
                                                                 : *record.key] = record.tag;
    });
}

void Lineage::observeRow(const RowEvent& event) {
    Frame& frame = frames_.back();
    auto& rows = rows_[{event.store->name, event.partition}];
    const auto found = event.key ? rows.find(*event.key) : rows.end();
    const Tag row = found == rows.end() ? 0 : found->second;
    switch (event.access) {
        case RowAccess::Use:
        case RowAccess::Miss:
            // An operator makes each result from its own rows. A script may keep what it has read.
            if (std::exchange(frame.hasResult, false) && !frame.isScript) frame.withRows = frame.base;
            if (event.access == RowAccess::Use) frame.withRows = combine(frame.withRows, row);
            if (event.access == RowAccess::Miss && wantsStory_(frame.line)) {
                const std::string key =
                    abbreviate(Datum::ofBytes(event.userKey, event.store->formats.key.inner()).display(arena_));
                tell(frame.line, {absl::StrCat(frame.node, ": looks for ", key, " in ", event.store->name),
                                  false,
                                  storeKey(event),
                                  {event.partition, frame.line, ++order_}});
            }
            break;
        case RowAccess::Write:
        case RowAccess::Delete:
            // An operator's buffer forgets a record just before it sends it on.
            if (!event.store->holdsBack || event.access == RowAccess::Write) rows[*event.key] = tag();
            if (!event.store->opaque && event.access == RowAccess::Write)
                writes_[storeKey(event)].push_back({event.partition, frame.line, ++order_});
            break;
        case RowAccess::Resume: frames_.push_back({row, row, steps_[row].line, frame.node}); break;
        case RowAccess::Leave: leave(); break;
        case RowAccess::Open: reopen(event); break;
    }
}

std::string Lineage::whyMissed(const Told& told) const {
    const auto found = writes_.find(told.missedKey);
    if (found == writes_.end()) return ": it is absent, and never arrives";
    const std::vector<Write>& writes = found->second;
    const auto here = [&](const Write& write) { return write.partition == told.lookup.partition; };
    const auto later = std::ranges::find_if(
        writes, [&](const Write& write) { return here(write) && write.order > told.lookup.order; });
    if (later != writes.end()) return absl::StrCat(": it is not there yet, and comes later, with line ", later->line);
    if (std::ranges::any_of(writes, here))
        return ": it came earlier, but is deleted or does not match this record's time";
    return absl::StrCat(": line ", writes[0].line, " put it on partition ", writes[0].partition,
                        ", and this record is on partition ", told.lookup.partition);
}

std::vector<std::string> Lineage::storyOf(std::int64_t line, bool briefly) const {
    const auto story = stories_.find(line);
    if (story == stories_.end()) return {"no task has read it"};
    std::vector<std::string> sentences;
    for (const Told& told : story->second) {
        if (!briefly || !told.passing)
            sentences.push_back(told.missedKey.empty() ? told.text : told.text + whyMissed(told));
    }
    return sentences;
}

std::vector<std::int64_t> Lineage::inputsOf(std::size_t output) const {
    std::vector<std::int64_t> lines;
    absl::flat_hash_set<Tag> seen{0};
    for (std::vector<Tag> open{broker_.output(output).record.tag}; !open.empty();) {
        const Tag next = open.back();
        open.pop_back();
        if (!seen.insert(next).second) continue;
        steps_[next].first == 0 ? lines.push_back(steps_[next].line)
                                : void(open.insert(open.end(), {steps_[next].first, steps_[next].second}));
    }
    std::ranges::sort(lines);
    return lines;
}

std::vector<std::size_t> Lineage::outputsOf(std::int64_t line) const {
    std::vector<std::size_t> outputs;
    const auto input = inputs_.find(line);
    if (input == inputs_.end()) return outputs;
    std::vector<bool> follows(steps_.size());
    follows[input->second] = true;
    for (std::size_t step = input->second + 1; step < steps_.size(); ++step)
        follows[step] = follows[steps_[step].first] || follows[steps_[step].second];
    for (std::size_t output = 0; output < broker_.outputCount(); ++output) {
        if (follows[broker_.output(output).record.tag]) outputs.push_back(output);
    }
    return outputs;
}

}  // namespace weir
