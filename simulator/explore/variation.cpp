#include "simulator/explore/variation.h"

#include <algorithm>

namespace weir {
namespace {

class Varier {
public:
    Varier(const Trial& base, Judge& judge, Random& random) : trial(base), judge_(judge), random_(random) {}

    Trial trial;

    void addCommits() {
        const std::size_t most = std::min<std::size_t>(trial.lines.size(), 64);
        for (std::size_t count = random_.below(most + 1); count > 0; --count) insert(0, {{"do", "commit"}});
    }

    void addBacklog() {
        const Plan& plan = judge_.plan();
        std::vector<const TopicPlan*> read;
        for (const TopicPlan& topic : plan.topics) {
            if (topic.group >= 0) read.push_back(&topic);
        }
        Json::Object place;
        if (!random_.oneIn(5)) {
            const TopicPlan& topic = *read[random_.below(read.size())];
            place.emplace_back("topic", topic.shortName);
            if (topic.partitions > 1 && !random_.oneIn(3))
                place.emplace_back("partition",
                                   static_cast<int>(random_.below(static_cast<std::size_t>(topic.partitions))));
        }
        const auto with = [&](const char* verb) {
            Json::Object fields{{"do", verb}};
            fields.append_range(place);
            return fields;
        };
        const std::size_t held = random_.oneIn(3) ? insertAt(0, with("hold")) : insert(0, with("hold"));
        if (!random_.oneIn(3)) insert(held + 1, with("release"));
    }

    void addFault() {
        const int instance =
            static_cast<int>(random_.below(static_cast<std::size_t>(trial.instances) + (random_.oneIn(4) ? 1 : 0)));
        const auto on = [&](const char* verb) { return Json::Object{{"do", verb}, {"instance", instance}}; };
        Json::Object fault = on(std::array{"crash", "crash", "crash", "stop", "start", "failCommit"}[random_.below(6)]);
        const std::string verb = fault[0].second.string();
        if (verb == "crash" && random_.oneIn(3)) fault.emplace_back("disk", "lost");
        if (verb == "crash" && !random_.oneIn(3))
            fault.emplace_back("after", std::array{"changelog", "output", "offsets"}[random_.below(3)]);
        if (verb == "failCommit") fault.emplace_back("applied", random_.oneIn(2));
        const std::size_t at = insert(0, std::move(fault));
        if ((verb == "crash" || verb == "stop") && !random_.oneIn(4))
            random_.oneIn(2) ? insertAt(at + 1, on("start")) : insert(at + 1, on("start"));
    }

private:
    std::size_t insertAt(std::size_t at, Json::Object action) {
        trial.lines.insert(trial.lines.begin() + static_cast<std::ptrdiff_t>(at), judge_.action(std::move(action)));
        return at;
    }
    std::size_t insert(std::size_t earliest, Json::Object action) {
        return insertAt(earliest + random_.below(trial.lines.size() + 1 - earliest), std::move(action));
    }

    Judge& judge_;
    Random& random_;
};

}  // namespace

Trial vary(const Trial& base, Judge& judge, Random& random, bool faults) {
    // None, a few entries, a few dozen, and Kafka Streams' default.
    constexpr std::array<std::int64_t, 5> kCacheSizes{0, 200, 500, 3000, 10 << 20};
    Varier varier(base, judge, random);
    // Each kind of change is off in some runs, or the common ones would hide the rare.
    if (random.oneIn(2)) varier.trial.cacheBytes = kCacheSizes[random.below(kCacheSizes.size())];
    if (random.oneIn(2)) varier.trial.seed = 1 + random.below(1U << 30);
    if (faults && random.oneIn(2)) varier.trial.instances = 2 + static_cast<int>(random.below(3));
    if (random.oneIn(2)) varier.addCommits();
    for (std::size_t count = random.oneIn(2) ? 1 + random.below(3) : 0; count > 0; --count) varier.addBacklog();
    for (std::size_t count = faults ? 1 + random.below(5) : 0; count > 0; --count) varier.addFault();
    return varier.trial;
}

}  // namespace weir
