#pragma once

#include "core/operators/aggregate/windows.h"

// The planning that count, reduce, aggregate and cogroup share.
namespace weir {

/// An aggregate's store, and the way that it is windowed.
struct AggregateStore {
    StoreId id;
    std::optional<Windows> windows;
};

AggregateStore addAggregateStore(NodePlanner& node, const Formats& formats, const std::optional<Windows>& windows);
/// Adds the processor that folds a stream, already on its keys' partitions, into the store.
Edge addStreamAggregator(NodePlanner& node, const std::string& name, const Edge& from, const AggregateStore& store,
                         Fold fold);
Edge asAggregateTable(NodePlanner& node, const Edge& edge, const AggregateStore& store);
/// Reads `initial` and `merge`.
void compileInitialAndMerge(NodePlanner& node, const Formats& grouped, const std::optional<Windows>& windows,
                            Fold& fold);

/// Plans the whole aggregate of a table.
void planRegroup(NodePlanner& node, Fold fold);

}  // namespace weir
