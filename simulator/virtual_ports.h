#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/ports/chooser.h"
#include "core/ports/clock.h"

namespace weir {

struct VirtualClock final : Clock {
    explicit VirtualClock(Millis start) : time(start) {}
    Millis now() override { return time; }
    Millis time;
};

/// SplitMix64, which gives the same numbers with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::size_t below(std::size_t bound) {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return (mixed ^ mixed >> 31) % bound;
    }
    bool oneIn(std::size_t chances) { return below(chances) == 0; }

private:
    std::uint64_t state_;
};

using Schedule = std::vector<std::uint32_t>;

/// Follows a recorded schedule, and past its end takes the plainest option, as it always does with seed 0.
class SeededChooser final : public Chooser {
public:
    explicit SeededChooser(std::uint64_t seed) : plain_(seed == 0), random_(seed) {}
    explicit SeededChooser(Schedule schedule)
        : plain_(true), random_(0), schedule_(std::make_shared<const Schedule>(std::move(schedule))) {}

    std::size_t choose(std::size_t options) override {
        const std::size_t choice = schedule_ && next_ < schedule_->size() ? (*schedule_)[next_++] % options
                                   : plain_                               ? 0
                                                                          : random_.below(options);
        if (recording != nullptr) recording->push_back(static_cast<std::uint32_t>(choice));
        return choice;
    }

    Schedule* recording = nullptr;  ///< If set, gets every choice.

private:
    bool plain_;
    Random random_;
    std::shared_ptr<const Schedule> schedule_;
    std::size_t next_ = 0;
};

}  // namespace weir
