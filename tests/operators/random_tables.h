#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "tests/operators/run.h"

namespace weir::test {

/// A table of positive numbers. A windowed row's key ends in "@start-end".
using Rows = std::map<std::string, std::int64_t>;

/// A random pipeline of tables and aggregates, its input, and what a batch job over that input gives for each table.
class RandomTables {
public:
    explicit RandomTables(std::uint64_t seed);

    [[nodiscard]] PipelineParts pipeline(int partitions) const;
    [[nodiscard]] const std::string& scenario() const { return scenario_; }
    /// By the topic that each table is written to.
    [[nodiscard]] const std::map<std::string, Rows>& expected() const { return expected_; }

private:
    struct Input {
        std::string key;
        std::int64_t value;  ///< 0 is a tombstone.
        Millis time;
    };
    struct Table {
        std::string id;
        Rows rows;
    };

    std::int64_t below(std::size_t bound) { return static_cast<std::int64_t>(random_() % bound); }
    void writeScenario();
    std::string addNode(std::string_view op, std::string_view settings);
    Table addTable(std::string_view op, std::string_view settings, Rows rows);
    Table anyTable() { return tables_[below(tables_.size())]; }

    Table source(std::size_t topic);
    Table streamAggregate();
    Table windowedAggregate();
    Table cogroup();
    Table filter(const Table& from);
    Table mapValues(const Table& from);
    Table regroup(const Table& from);
    Table join(const Table& left, const Table& right);
    Table foreignKeyJoin(const Table& left, const Table& right);

    std::mt19937_64 random_;
    std::vector<std::vector<Input>> inputs_;
    std::vector<std::string> nodes_;
    std::vector<Table> tables_;
    std::string scenario_;
    std::map<std::string, Rows> expected_;
};

}  // namespace weir::test
