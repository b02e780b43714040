#pragma once

#include <cstdint>
#include <vector>

#include "core/base/time.h"

namespace weir {

/// A queue of the earliest time. Kafka Streams has no rule for ties but the layout of Java's binary heap, which this
/// has too.
class JavaHeap {
public:
    struct Item {
        Millis time;
        std::int32_t id;
    };

    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] Millis earliest() const { return empty() ? kNever : items_[0].time; }

    void push(Item item) {
        std::size_t at = items_.size();
        items_.push_back(item);
        for (; at > 0 && item.time < items_[(at - 1) / 2].time; at = (at - 1) / 2) items_[at] = items_[(at - 1) / 2];
        items_[at] = item;
    }

    Item pop() {
        const Item top = items_[0], moved = items_.back();
        items_.pop_back();
        std::size_t at = 0;
        for (std::size_t child = 1; child < items_.size(); at = child, child = 2 * at + 1) {
            if (child + 1 < items_.size() && items_[child + 1].time < items_[child].time) ++child;
            if (moved.time <= items_[child].time) break;
            items_[at] = items_[child];
        }
        if (!items_.empty()) items_[at] = moved;
        return top;
    }

private:
    std::vector<Item> items_;
};

}  // namespace weir
