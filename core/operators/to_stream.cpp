#include "core/operators/operator.h"

namespace weir {
namespace {

void planToStream(NodePlanner& node) {
    const Edge updates =
        node.add(node.id(), node.table(), processorOf([](Context& context, const Record& record) {
                     context.forward({record.key, record.value, record.timestamp, record.headers, record.origin});
                 }));
    node.output({.node = updates.node,
                 .formats = updates.formats,
                 .topics = updates.topics,
                 .windowClosesAfter = updates.windowClosesAfter});
}

}  // namespace

Operator toStreamOperator() {
    return {
        {.op = "toStream",
         .category = Category::Table,
         .summary = "Turns a table's updates into a stream.",
         .details =
             "Which updates appear depends on the record cache and the commit interval: only each key's final value is certain. A deleted row has a null value."},
        planToStream};
}

}  // namespace weir
