#pragma once

#include "core/operators/operator.h"

// How a table keeps its rows, for the operators that make one.
namespace weir {

SettingSpec historySetting();

/// The store named after the node: cached, or versioned if the node has `history`.
StoreId addTableStore(NodePlanner& node, const Formats& formats);

/// Adds the processor that applies each record to `store` as an update, and returns the table.
Edge addTableWriter(NodePlanner& node, const std::string& name, const Edge& from, StoreId store);

/// Stores a row's new value. Unless the cache holds the update back, sends it on, with `old` if that is wanted.
void publish(Context& context, Store& store, std::string_view rowKey, const Datum& value,
             const std::optional<StoredRow>& old, Millis timestamp, const Record& cause);

}  // namespace weir
