#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/pipeline/pipeline.h"

namespace weir {
namespace {

Result<Node> readNode(const Json& json, std::size_t number) {
    if (!json.isObject()) return fail("node ", number, " is not an object. Write it as {\"id\": ..., \"op\": ...}.");
    Node node;
    Json::Object settings;
    for (const auto& [name, value] : json.fields()) {
        if (name == "id") {
            node.id = value.text();
        } else if (name == "op") {
            node.op = value.text();
        } else if (name == "from") {
            node.from = value.texts();
        } else {
            settings.emplace_back(name, value);
        }
    }
    node.settings = std::move(settings);
    return node;
}

Status readLayout(const Json& json, Pipeline& pipeline) {
    for (const auto& [id, point] : json.fields()) {
        if (point.items().size() != 2 || !std::ranges::all_of(point.items(), &Json::isNumber)) {
            return fail("the layout of '", abbreviate(id), "' is not [x, y]. Mend or remove it.");
        }
        pipeline.layout[id] = {point.items()[0].number(), point.items()[1].number()};
    }
    return {};
}

Status readField(const std::string& name, const Json& value, Pipeline& pipeline, Json::Object& others) {
    if (name == "weir" || value.isNull()) return {};
    if ((name == "config" || name == "topics" || name == "layout") && !value.isObject())
        return fail("'", name, "' must be an object, in { }.");
    if ((name == "nodes" || name == "tests") && !value.isArray()) return fail("'", name, "' must be a list, in [ ].");
    if (name == "layout") return readLayout(value, pipeline);
    if (name == "name") {
        pipeline.name = value.text();
    } else if (name == "config") {
        pipeline.config = value;
    } else if (name == "topics") {
        pipeline.topics = value;
    } else if (name == "tests") {
        pipeline.tests = value;
    } else if (name == "nodes") {
        if (value.items().size() > kMaxNodes)
            return fail("more nodes than the limit of ", kMaxNodes, ". Split the pipeline.");
        for (const Json& json : value.items()) {
            WEIR_ASSIGN(Node node, readNode(json, pipeline.nodes.size() + 1));
            pipeline.nodes.push_back(std::move(node));
        }
    } else {
        others.emplace_back(name, value);
    }
    return {};
}

std::string field(const std::string& name, const Json& value) {
    return absl::StrCat(Json(name).dump(), ": ", value.dump());
}

std::string nodeLine(const Node& node) {
    Json::Object fields{{"id", node.id}, {"op", node.op}};
    if (node.from.size() == 1) fields.emplace_back("from", node.from[0]);
    if (node.from.size() > 1) fields.emplace_back("from", Json::Array(node.from.begin(), node.from.end()));
    fields.insert(fields.end(), node.settings.fields().begin(), node.settings.fields().end());
    return Json(std::move(fields)).dump();
}

Json coordinate(double number) {
    return std::abs(number) < 1e15 && number == std::round(number) ? Json(static_cast<std::int64_t>(number))
                                                                   : Json(number);
}

}  // namespace

Result<Pipeline> parsePipeline(std::string_view text) {
    WEIR_ASSIGN(const Json json, Json::parse(text));
    if (!json.has("weir"))
        return fail("not a pipeline: it has no \"weir\": ", kPipelineFormatVersion, " field at its top. Add one.");
    if (json["weir"].text() != absl::StrCat(kPipelineFormatVersion) &&
        json["weir"].number() != kPipelineFormatVersion) {
        if (json["weir"].number() < kPipelineFormatVersion)
            return fail("weir: ", abbreviate(json["weir"].dump()), " is not a format version. Set it to ",
                        kPipelineFormatVersion, ".");
        return fail("the file has format version ", abbreviate(json["weir"].dump()), ", and this Weir reads version ",
                    kPipelineFormatVersion, ". Upgrade Weir.");
    }
    Pipeline pipeline;
    Json::Object others;
    for (const auto& [name, value] : json.fields()) WEIR_TRY(readField(name, value, pipeline, others));
    pipeline.otherFields = std::move(others);
    return pipeline;
}

Result<Pipeline> loadPipeline(const std::filesystem::path& path) {
    WEIR_ASSIGN(const std::string text, readFile(path, kMaxPipelineBytes));
    auto pipeline = parsePipeline(text);
    if (!pipeline) return fail(path.string(), ": ", pipeline.error().message);
    return pipeline;
}

std::string formatPipeline(const Pipeline& pipeline) {
    std::vector<std::string> parts{field("weir", kPipelineFormatVersion), field("name", pipeline.name)};
    for (const auto& [name, value] : pipeline.otherFields.fields()) parts.push_back(field(name, value));
    if (!pipeline.config.fields().empty()) parts.push_back(field("config", pipeline.config));
    const auto addBlock = [&](std::string_view name, std::string_view brackets, const auto& items, const auto& toLine) {
        if (items.empty()) return;
        const std::string lines =
            absl::StrJoin(items, ",\n    ", [&](std::string* out, const auto& item) { *out += toLine(item); });
        parts.push_back(
            absl::StrCat("\"", name, "\": ", brackets.substr(0, 1), "\n    ", lines, "\n  ", brackets.substr(1)));
    };
    addBlock("topics", "{}", pipeline.topics.fields(),
             [](const auto& topic) { return field(topic.first, topic.second); });
    addBlock("nodes", "[]", pipeline.nodes, nodeLine);
    addBlock("tests", "[]", pipeline.tests.items(), [](const Json& test) { return test.dump(); });
    addBlock("layout", "{}", pipeline.layout, [](const auto& place) {
        return field(place.first, Json::Array{coordinate(place.second.x), coordinate(place.second.y)});
    });
    return absl::StrCat("{\n  ", absl::StrJoin(parts, ",\n  "), "\n}\n");
}

}  // namespace weir
