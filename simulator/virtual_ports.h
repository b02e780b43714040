#pragma once

#include <cstdint>

#include "core/ports/chooser.h"
#include "core/ports/clock.h"

namespace weir {

struct VirtualClock final : Clock {
    explicit VirtualClock(Millis start) : time(start) {}
    Millis now() override { return time; }
    Millis time;
};

/// Seed 0 always takes the plainest option. Others follow SplitMix64, which is the same with every standard library.
class SeededChooser final : public Chooser {
public:
    explicit SeededChooser(std::uint64_t seed) : plain_(seed == 0), state_(seed) {}

    std::size_t choose(std::size_t options) override {
        if (plain_) return 0;
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return (mixed ^ mixed >> 31) % options;
    }

private:
    bool plain_;
    std::uint64_t state_;
};

}  // namespace weir
