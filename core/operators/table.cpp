#include "core/operators/materialize.h"
#include "core/operators/source.h"

namespace weir {

Operator tableOperator() {
    return {
        {.op = "table",
         .category = Category::Source,
         .summary = "Reads a topic as a table: the latest value of each key.",
         .details =
             "A null value deletes its row, and a null key is dropped. The last offset wins, whatever its timestamp, unless the table has `history`. It always has a store, which is cached unless it is versioned.",
         .inputs = 0,
         .settings = {{.name = "topic",
                       .type = SettingType::Topic,
                       .help = "The topic to read.",
                       .required = true,
                       .example = "customers"},
                      timestampSetting(),
                      historySetting()}},
        [](NodePlanner& node) {
            const Edge source = addExternalSource(node, node.id() + "-source", {node["topic"].text()}, false);
            node.output(addTableWriter(node, node.id(), source, addTableStore(node, source.formats)));
        }};
}

}  // namespace weir
