#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/ports/cluster.h"

namespace weir {

/// A simulated group with a cooperative, sticky assignor: a partition moves only after its owner has given it up.
class ConsumerGroup {
public:
    void join(int member, const std::vector<TopicPartition>& leads);
    /// Its partitions are free at once, whether it left cleanly or was fenced.
    void leave(int member);
    [[nodiscard]] bool empty() const { return members_.empty(); }

    /// The member's next change, once. It counts as made when answer() is called.
    std::optional<Rebalance> nextChange(int member);
    void answer(int member);

    std::map<TopicPartition, Position> offsets;

private:
    static constexpr int kNobody = -1;
    struct Slot {
        int owner = kNobody;
        int target = kNobody;
    };
    struct Member {
        std::vector<TopicPartition> leads;  ///< Sorted.
        std::optional<Rebalance> asked;
        bool hasNews = true;
        bool greeted = false;  ///< It has had its first assignment, which may be empty.
    };

    void reassign();

    std::map<TopicPartition, Slot> slots_;
    std::map<int, Member> members_;
};

}  // namespace weir
