#include "core/live/produce.h"

#include "core/exchange/scenario.h"
#include "core/kafka/producer.h"
#include "core/live/link.h"

namespace weir {
namespace {

constexpr std::uint64_t kProgressEvery = 1'000;

Status forEachLine(Link& link, const ProduceOptions& options, absl::FunctionRef<Status(const ScenarioLine&)> visit) {
    const auto blameInput = [&](Error error) {
        if (options.onFaultyInput) options.onFaultyInput();
        return error;
    };
    Result<ScenarioReader> opened = options.text
                                        ? ScenarioReader::ofText(*options.text, options.input.string(), *link.plan)
                                        : ScenarioReader::open(options.input, *link.plan);
    WEIR_ASSIGN(ScenarioReader reader, std::move(opened).transform_error(blameInput));
    for (ScenarioLine line; !link.session.cancelled();) {
        WEIR_ASSIGN(const bool more, reader.next(line).transform_error(blameInput));
        if (!more) break;
        WEIR_TRY(visit(line));
    }
    return {};
}

bool canReadTwice(const ProduceOptions& options) {
    std::error_code error;
    return options.text || (options.input != "-" && !std::filesystem::is_other(options.input, error));
}

Status sendRecords(Link& link, const ProduceOptions& options, ProduceReport& report) {
    WEIR_ASSIGN(const auto producer, kafka::Producer::open(link.session));
    for (const TopicPlan& topic : link.plan->topics) {
        if (topic.isInput()) producer->prepare(link.plan->findTopic(topic.name));
    }
    std::uint64_t sent = 0;
    const Status read = forEachLine(link, options, [&](const ScenarioLine& line) -> Status {
        if (line.action != ScenarioLine::Action::Send) {
            ++report.skippedActions;
            return {};
        }
        WEIR_TRY(
            kafka::toResult(producer->send({line.topic, partitionOf(line, *link.plan)}, line.record(wallClockNow()))));
        if (++sent % kProgressEvery != 0) return {};
        if (options.onProgress) options.onProgress(sent);
        return kafka::toResult(producer->poll());
    });
    // Even after a faulty line, so that the error tells exactly how far it got.
    const Status flushed = kafka::toResult(producer->flush());
    report.records = producer->acknowledged();
    if (read && flushed) return {};
    return fail((read ? flushed : read).error().message, " Records written: ", report.records, ".");
}

Status produceLinked(Link& link, const ProduceOptions& options, ProduceReport& report) {
    if (canReadTwice(options)) WEIR_TRY(forEachLine(link, options, [](const ScenarioLine&) { return Status(); }));
    const auto absent = link.missing([](const TopicPlan& topic) {
        return topic.role == TopicPlan::Role::External && (topic.isInput() || topic.written || topic.output);
    });
    if (link.session.cancelled()) return {};
    WEIR_TRY(link.admin.create(absent, link.plan->config.replicationFactor));
    for (const TopicPlan& topic : absent) report.createdTopics.push_back(topic.name);
    return sendRecords(link, options, report);
}

}  // namespace

Result<ProduceReport> produce(const LiveJob& job, const ProduceOptions& options) {
    ProduceReport report;
    WEIR_TRY(withLink(job, [&](Link& link) {
        const Status status = produceLinked(link, options, report);
        return link.session.cancelled() ? Status() : status;
    }));
    return report;
}

}  // namespace weir
