#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "simulator/broker.h"
#include "simulator/narration.h"

namespace weir {

/// Follows a whole run, to tell which inputs made an output and what became of an input. Inputs go by their scenario
/// line. Each record and row carries a tag: a step in a graph that leads back to inputs.
class Lineage final : public Observer {
public:
    /// `broker` is the run's. Stories are kept for the lines that `wantsStory` accepts.
    Lineage(const Broker& broker, std::function<bool(std::int64_t line)> wantsStory)
        : broker_(broker), wantsStory_(std::move(wantsStory)) {}

    /// In order. `output` is a position among the broker's.
    [[nodiscard]] std::vector<std::int64_t> inputsOf(std::size_t output) const;
    [[nodiscard]] std::vector<std::size_t> outputsOf(std::int64_t line) const;
    /// Where the record went and why it stopped, a sentence each. With `briefly`, the nodes that only passed it on are
    /// left out.
    [[nodiscard]] std::vector<std::string> storyOf(std::int64_t line, bool briefly = false) const;

    void observe(const Event& event) override;
    void leave() override;
    void observeRow(const RowEvent& event) override;
    void observeClock(std::string_view node, std::int32_t partition) override;
    std::uint32_t tag() override;
    std::uint32_t tagInput(std::int64_t line) override;

private:
    using Tag = std::uint32_t;
    /// An input, or what two earlier steps made together. Tag 0 is nothing.
    struct Step {
        Tag first = 0;
        Tag second = 0;
        std::int64_t line = 0;  ///< The input that set it going.
    };
    /// The work of one node on one record.
    struct Frame {
        Tag base = 0;
        Tag withRows = 0;
        std::int64_t line = 0;
        std::string node;
        bool isScript = false;
        bool hasResult = false;  ///< The rows used so far were for a result that is now out.
    };
    struct Write {
        std::int32_t partition;
        std::int64_t line;
        std::uint64_t order;
    };
    struct Told {
        std::string text;
        bool passing = false;
        std::string missedKey;  ///< A lookup that found nothing, whose reason is known only at the end.
        Write lookup{};
    };
    using Place = std::pair<std::string, std::int32_t>;

    Tag combine(Tag first, Tag second);
    void enter(const Event& event);
    void tell(std::int64_t line, Told told);
    void reopen(const RowEvent& event);
    [[nodiscard]] std::int64_t lineOf(const Event& event) const;
    [[nodiscard]] std::string whyMissed(const Told& told) const;

    const Broker& broker_;
    std::function<bool(std::int64_t)> wantsStory_;
    std::vector<Step> steps_{Step()};
    std::vector<Frame> frames_{Frame()};
    std::map<std::int64_t, Tag> inputs_;
    std::map<Place, absl::flat_hash_map<std::string, Tag>> rows_;  ///< By store and partition, then key.
    std::map<Place, absl::flat_hash_map<std::int64_t, std::int64_t>>
        linesRead_;  ///< By topic and partition, then offset.
    std::map<Place, std::int64_t> clockMovers_;
    absl::flat_hash_map<std::string, std::vector<Write>> writes_;  ///< By store name and key.
    std::map<std::int64_t, std::vector<Told>> stories_;

    std::uint64_t order_ = 0;
    Arena arena_;
};

}  // namespace weir
