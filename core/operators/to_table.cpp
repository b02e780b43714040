#include "core/operators/materialize.h"

namespace weir {

Operator toTableOperator() {
    return {
        {.op = "toTable",
         .category = Category::Table,
         .summary = "Takes a stream's records as updates of a table.",
         .details =
             "A re-keyed stream is repartitioned first. Otherwise it behaves as `table` does, and always has a store.",
         .settings = {historySetting()}},
        [](NodePlanner& node) {
            const Edge input = node.repartitionIfRekeyed(node.id(), node.stream());
            node.output(addTableWriter(node, node.id(), input, addTableStore(node, input.formats)));
        }};
}

}  // namespace weir
