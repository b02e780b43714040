#pragma once

#include "core/operators/operator.h"

// A node that skips errors takes a table's row that it cannot compute as absent. Otherwise that row would fail again as
// the next update's old value, and take the good update with it.
namespace weir {

/// For a row whose error, if it has one, was reported when the row was new.
template <class Compute>
Datum unlessSkipped(bool skipsErrors, const Compute& compute, const Datum& otherwise = {}) {
    try {
        return compute();
    } catch (const RecordError&) {
        if (!skipsErrors) throw;
        return otherwise;
    }
}

/// Calls `use(before, after)` with what `derive(value)` makes of an update's old and new values. If the new one is
/// skipped, the old one is still taken back.
template <class Derive, class Use>
void deriveChange(bool skipsErrors, const Record& update, const Derive& derive, const Use& use) {
    const Datum before = unlessSkipped(skipsErrors, [&] { return derive(update.oldValue); });
    Datum after;
    try {
        after = derive(update.value);
    } catch (const RecordError&) {
        if (skipsErrors && !before.isNull()) use(before, Datum());
        throw;
    }
    use(before, after);
}

/// Adds a table that has no store of its own. `derive(context, record, value)` makes its value from its parent's, and
/// `emit(context, update)` is given its updates.
template <class Derive, class Emit>
Edge addDerivedTable(NodePlanner& node, const Edge& parent, Derive derive, Emit emit) {
    struct View final : TableView {
        View(std::shared_ptr<const TableView> parentView, Derive function, bool skips)
            : above(std::move(parentView)), body(std::move(function)), skipsErrors(skips) {}
        Found find(Context& context, const Datum& key, Millis asOf) const override {
            Found found = above->find(context, key, asOf);
            found.value = unlessSkipped(skipsErrors, [&] { return body(context, Record{.key = key}, found.value); });
            return found;
        }
        void noteGlimpse(Context& context, const Datum& key) const override { above->noteGlimpse(context, key); }
        std::shared_ptr<const TableView> above;
        Derive body;
        bool skipsErrors;
    };
    const auto view = std::make_shared<const View>(parent.view, std::move(derive), node.skipsErrors());
    Edge table = node.add(node.id(), parent, processorOf([view, emit](Context& context, const Record& record) {
                              deriveChange(
                                  view->skipsErrors, record,
                                  [&](const Datum& value) { return view->body(context, record, value); },
                                  [&](const Datum& before, const Datum& after) {
                                      Record update = record.withValue(after);
                                      update.oldValue = before;
                                      emit(context, update);
                                  });
                          }));
    table.view = view;
    return node.takingWithdrawals(std::move(table));
}

}  // namespace weir
