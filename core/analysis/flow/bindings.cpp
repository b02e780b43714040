#include "core/analysis/flow/bindings.h"

namespace weir::analysis {

Shape shapeOf(const Format& format) {
    return {.kind = format.type == Format::Type::Double   ? Shape::Kind::Double
                    : format.type == Format::Type::String ? Shape::Kind::Text
                                                          : Shape::Kind::Unknown};
}

Shape received(const Shape& shape, Traits as) {
    constexpr Traits kLocal = kOfState | trait::kCompared | trait::kOwnKey | trait::kFromValue;
    Shape result = shape.marked(as, kLocal);
    if (result.kind == Shape::Kind::Int) result.kind = Shape::Kind::Unknown;
    return result;
}

Scope scopeOf(const Flow& flow) {
    const Shape time{.kind = Shape::Kind::Int, .traits = trait::kFromTime};
    const Shape key{.traits = static_cast<Traits>(trait::kOwnKey | (flow.keyedByTime ? trait::kFromTime : 0))};
    return {.names = {{"key", key},
                      {"value", received(flow.value, trait::kFromValue)},
                      {"ts", time},
                      {"now", time},
                      {"offset", time},
                      {"partition", {.kind = Shape::Kind::Int}},
                      {"window", time.withFields({{"start", time}, {"end", time}})}}};
}

}  // namespace weir::analysis
