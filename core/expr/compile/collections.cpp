// List and map literals.
#include "core/expr/compile/compiler.h"
#include "core/expr/operations.h"

namespace weir::cel {
namespace {

struct Item {
    Position at;
    const Node* key = nullptr;
    const Node* value = nullptr;
    bool maybe = false;
};

Value notOptional(Evaluation& run, const Item& item, Value value) {
    return run.fail(item.at, "an item marked ? needs an optional, such as value.?x, but this is ", describeKind(value));
}

Value makeList(Evaluation& run, std::span<const Item> items) {
    const std::span<Value> list = run.arena.allocate<Value>(items.size());
    std::size_t size = 0;
    for (const Item& item : items) {
        WEIR_EVALUATE(value, item.value);
        if (!item.maybe) {
            list[size++] = value;
        } else if (!value.is(Kind::Optional)) {
            return notOptional(run, item, value);
        } else if (value.asOptional() != nullptr) {
            list[size++] = *value.asOptional();
        }
    }
    return Value::ofList(list.first(size));
}

Value makeMap(Evaluation& run, std::span<const Item> items) {
    MapBuilder map(run.arena, items.size());
    for (const Item& item : items) {
        WEIR_EVALUATE(key, item.key);
        WEIR_EVALUATE(value, item.value);
        if (!isMapKey(key)) [[unlikely]] {
            return run.fail(item.at, "a map's key must be a string, an int or a bool, but this is ", describeKind(key),
                            kindRemedy(key));
        }
        if (!spendOnKey(run, key)) return run.overBudget(item.at);
        if (item.maybe && !value.is(Kind::Optional)) return notOptional(run, item, value);
        if (item.maybe && value.asOptional() == nullptr) continue;
        if (!map.put(key, item.maybe ? *value.asOptional() : value)) [[unlikely]]
            return run.fail(item.at, "the key ", describeValue(key), " is given twice; remove one, or use with()");
    }
    return map.finish();
}

/// True for the usual map literal, whose keys are distinct constants and need no test when it runs.
bool hasFixedKeys(std::span<const Item> items) {
    Arena arena;
    MapBuilder keys(arena, items.size());
    return std::ranges::all_of(items, [&](const Item& item) {
        const Value* key = item.key->constant();
        return !item.maybe && key != nullptr && isMapKey(*key) && keys.put(*key, {});
    });
}

const Node* fixedMapNode(Compiler& compiler, std::span<const Item> items) {
    std::vector<std::pair<Value, const Node*>> compiled;
    for (const Item& item : items) {
        compiled.emplace_back(*item.key->constant(), item.value);
        compiler.addSteps(stepsForKey(compiled.back().first));
    }
    return compiler.add([fields = std::move(compiled)](Evaluation& run) {
        MapBuilder map(run.arena, fields.size());
        for (const auto& [key, node] : fields) {
            WEIR_EVALUATE(value, node);
            map.put(key, value);
        }
        return map.finish();
    });
}

}  // namespace

const Node* compileList(Compiler& compiler, const Syntax& list) {
    std::vector<Item> items;
    items.reserve(list.children.size());
    for (const Syntax& item : list.children)
        items.push_back({item.at, nullptr, compiler.compile(item), item.form == Form::Maybe});
    return compiler.add([all = std::move(items)](Evaluation& run) { return makeList(run, all); });
}

const Node* compileMap(Compiler& compiler, const Syntax& map) {
    std::vector<Item> items;
    for (std::size_t at = 0; at < map.children.size(); at += 2) {
        const Syntax& key = map.children[at];
        items.push_back(
            {key.at, compiler.compile(key), compiler.compile(map.children[at + 1]), key.form == Form::Maybe});
    }
    if (hasFixedKeys(items)) return fixedMapNode(compiler, items);
    return compiler.add([all = std::move(items)](Evaluation& run) { return makeMap(run, all); });
}

}  // namespace weir::cel
