#include "core/operators/operator.h"
#include "core/value/json.h"

namespace weir {
namespace {

void planLog(NodePlanner& node) {
    const Edge& input = node.stream();
    const auto log = [message = node.optionalFormula("message", sees::record(input.formats))](Context& context,
                                                                                              const Record& record) {
        Arena& arena = context.arena();
        if (message) {
            const Value said = message->evaluate(context, {record});
            context.log(record, said.is(Kind::String) ? std::string(said.asText())
                                                      : Datum::ofValue(said, kJsonFormat).display(arena));
        } else {
            context.log(record, absl::StrCat(record.key.display(arena), " = ", record.value.display(arena)));
        }
        context.forward(record);
    };
    node.output(node.add(node.id(), input, processorOf(log)));
}

}  // namespace

Operator logOperator() {
    return {{.op = "log",
             .summary = "Writes a line to the log for each record, and passes it on.",
             .details = "The command line logs to standard error.",
             .settings = {optionalExpression("message", "What to write; the key and the value if not stated.",
                                             "'order ' + key")}},
            planLog};
}

}  // namespace weir
