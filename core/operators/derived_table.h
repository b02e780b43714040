#pragma once

#include "core/operators/operator.h"

namespace weir {

/// The view of a table that has no store of its own. `derive(context, record, value)` makes its value from its
/// parent's.
template <class Derive>
std::shared_ptr<const TableView> derivedView(std::shared_ptr<const TableView> parent, Derive derive) {
    struct View final : TableView {
        View(std::shared_ptr<const TableView> parentView, Derive function)
            : above(std::move(parentView)), body(std::move(function)) {}
        Found find(Context& context, const Datum& key, Millis asOf) const override {
            Found found = above->find(context, key, asOf);
            found.value = body(context, Record{.key = key}, found.value);
            return found;
        }
        std::shared_ptr<const TableView> above;
        Derive body;
    };
    return std::make_shared<View>(std::move(parent), std::move(derive));
}

/// An update of the parent as an update of such a table.
template <class Derive>
Record derivedUpdate(Context& context, const Record& record, const Derive& derive) {
    Record update = record.withValue(derive(context, record, record.value));
    update.oldValue = derive(context, record, record.oldValue);
    return update;
}

}  // namespace weir
