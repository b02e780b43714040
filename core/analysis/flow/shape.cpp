#include "core/analysis/flow/shape.h"

namespace weir::analysis {
namespace {

constexpr int kMostWeight = 64;

}  // namespace

Shape Shape::field(std::string_view name) const {
    if (fields) {
        if (const auto found = fields->find(name); found != fields->end()) return found->second;
    }
    return {.traits = static_cast<Traits>(traits & (trait::kInherited | trait::kKept))};
}

Shape Shape::withFields(Fields all) const {
    Shape map = *this;
    map.weight = 1;
    for (auto entry = all.begin(); entry != all.end();) {
        const bool fits = map.weight + entry->second.weight <= kMostWeight;
        if (fits) map.weight += entry->second.weight;
        entry = fits ? std::next(entry) : all.erase(entry);
    }
    map.fields = std::make_shared<const Fields>(std::move(all));
    return map;
}

Shape Shape::orNull(Null why) const {
    Shape result = *this;
    if (why != Null::Never) result.null = why;
    return result;
}

Shape Shape::notNull() const {
    Shape result = *this;
    result.null = Null::Never;
    return result;
}

Shape Shape::marked(Traits set, Traits clear) const {
    Shape result = *this;
    result.traits = static_cast<Traits>((traits & ~clear) | set);
    if (!fields) return result;
    Fields all;
    for (const auto& [name, shape] : *fields) all.emplace(name, shape.marked(set, clear));
    return result.withFields(std::move(all));
}

Shape either(const Shape& a, const Shape& b) {
    if (a.kind == Shape::Kind::OnlyNull || b.kind == Shape::Kind::OnlyNull) {
        Shape result = a.kind == Shape::Kind::OnlyNull ? b.orNull(a.null) : a.orNull(b.null);
        result.traits |= (a.traits | b.traits) & trait::kGated;
        return result;
    }
    const auto sequence = [](const Shape& shape) { return shape.kind == Shape::Kind::List; };
    const Traits certain = trait::kOwnKey;
    Shape result{.kind = a.kind == b.kind             ? a.kind
                         : sequence(a) || sequence(b) ? Shape::Kind::List
                                                      : Shape::Kind::Unknown,
                 .traits = static_cast<Traits>(((a.traits | b.traits) & ~certain) | (a.traits & b.traits)),
                 .null = a.nullable() ? a.null : b.null,
                 .fields = a.fields,
                 .weight = a.weight};
    if (a.fields == b.fields) return result;
    Shape::Fields all;
    for (const Shape* side : {&a, &b}) {
        if (!side->fields) continue;
        for (const auto& [name, shape] : *side->fields) {
            if (!all.contains(name)) all.emplace(name, either(a.field(name), b.field(name)));
        }
    }
    return result.withFields(std::move(all));
}

}  // namespace weir::analysis
