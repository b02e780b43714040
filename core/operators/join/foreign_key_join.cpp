// Two tables by foreign key. Left rows subscribe, through a topic, to the right row that they name, and its task
// answers through another topic. An answer counts only while the left row is still the one that asked.
#include "core/operators/derived_table.h"
#include "core/operators/join/join.h"
#include "core/operators/join/subscription.h"
#include "core/operators/materialize.h"
#include "core/value/pack.h"

namespace weir {
namespace {

using Instruction = Subscription::Instruction;

Record message(const Record& cause, const Datum& key, std::string_view bytes) {
    return {key, Datum::ofBytes(bytes, kBytesFormat), cause.timestamp, cause.headers, cause.origin};
}

/// The steps of one join, each a processor.
struct ForeignKeyJoin {
    Joiner joiner;
    Formula on;
    Edge left;
    Edge right;
    StoreId subscriptions;
    StoreId results;
    TopicId responses;
    bool skipsErrors;

    void subscribe(Context& context, const Record& record) const {
        if (!record.latest) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const auto foreignKey = [&](const Datum& value) {
            return value.isNull() ? Datum() : on.key(context, {record, &value}, right.formats.key);
        };
        deriveChange(skipsErrors, record, foreignKey, [&](const Datum& before, const Datum& after) {
            moveSubscription(context, record, before, after);
        });
    }

    void moveSubscription(Context& context, const Record& record, const Datum& oldKey, const Datum& newKey) const {
        Arena& arena = context.arena();
        const std::string_view primaryKey = *record.key.bytes(arena);
        const Bytes hash = fingerprint(record.value.bytesAs(left.formats.value, arena), arena);
        const auto send = [&](const Datum& key, Instruction instruction) {
            context.forward(
                message(record, key, Subscription{instruction, hash, primaryKey, context.partition()}.encode(arena)));
        };
        const bool inner = joiner.type == JoinType::Inner;
        const bool moved = !oldKey.isNull() && oldKey.bytes(arena) != newKey.bytes(arena);
        if (moved) send(oldKey, inner && newKey.isNull() ? Instruction::LeaveAndAnswer : Instruction::Leave);
        if (!(inner ? newKey.isNull() : record.value.isNull() && record.oldValue.isNull())) {
            send(newKey, !inner || moved ? Instruction::AlwaysAnswer : Instruction::AnswerIfPresent);
        } else if (!moved) {
            // A change voids any tombstone on its way, so a result that stands needs a new one.
            const bool changed =
                record.glimpse != Glimpse::None || record.value.bytes(arena) != record.oldValue.bytes(arena);
            changed&& resultStands(context, record)
                ? send(newKey, Instruction::AlwaysAnswer)
                : context.stop(record.value.isNull() ? Cause::NullValue : Cause::NullKey, record);
        }
    }

    bool resultStands(Context& context, const Record& record) const {
        return context.store(results).read(*record.key.bytes(context.arena())).has_value();
    }

    static std::string_view rowPrefix(std::string_view foreignKey, Arena& arena) {
        return pack(arena, static_cast<std::int32_t>(foreignKey.size()), foreignKey);
    }

    void receive(Context& context, const Record& record) const {
        Arena& arena = context.arena();
        if (const Bytes foreignKey = record.key.bytes(arena)) {
            const Bytes bytes = record.value.bytes(arena);
            const Subscription subscription = Subscription::decode(bytes.value_or(""));
            const bool leaves = subscription.instruction <= Instruction::LeaveAndAnswer;
            context.store(subscriptions)
                .put(pack(arena, rowPrefix(*foreignKey, arena), subscription.primaryKey), leaves ? Bytes() : bytes,
                     record.timestamp, record);
        }
        context.forward(record);
    }

    /// The sink takes the partition off the front.
    void respond(Context& context, const Record& cause, const Subscription& to, const Datum& rightValue,
                 bool onlyRetracts = false) const {
        Arena& arena = context.arena();
        const SubscriptionResponse response{to.fingerprint, rightValue.bytesAs(right.formats.value, arena),
                                            onlyRetracts};
        context.forward(message(cause, Datum::ofBytes(to.primaryKey, left.formats.key),
                                pack(arena, to.primaryPartition, response.encode(arena))));
    }

    void answer(Context& context, const Record& record) const {
        const Subscription subscription = Subscription::decode(record.value.bytes(context.arena()).value_or(""));
        const auto [value, time] = right.view->find(context, record.key, kNever);
        if (subscription.instruction == Instruction::Leave) return;
        if (!value.isNull()) right.view->noteGlimpse(context, record.key);
        Record cause = record;
        if (!value.isNull()) cause.timestamp = std::max(record.timestamp, time);
        respond(context, cause, subscription, subscription.instruction == Instruction::LeaveAndAnswer ? Datum() : value,
                subscription.instruction == Instruction::AnswerIfPresent && value.isNull());
    }

    void notifySubscribers(Context& context, const Record& record) const {
        if (!record.latest) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const std::string_view prefix = rowPrefix(*record.key.bytes(context.arena()), context.arena());
        Store store = context.store(subscriptions);
        store.scan(prefix, std::nullopt, [&](const StoredRow& row) {
            if (!row.key.starts_with(prefix)) return false;
            store.note(RowAccess::Use, row.key);
            respond(context, record, Subscription::decode(row.value), record.value);
            return true;
        });
    }

    void sendResponse(Context& context, const Record& record) const {
        const std::string_view bytes = *record.value.bytes(context.arena());
        context.send({responses, readBigEndian<std::int32_t>(bytes)}, record.key.bytes(context.arena()),
                     bytes.substr(sizeof(std::int32_t)), record);
    }

    void resolve(Context& context, const Record& record) const {
        Arena& arena = context.arena();
        const auto response = SubscriptionResponse::decode(record.value.bytes(arena).value_or(""));
        if (response.onlyRetracts && !resultStands(context, record)) {
            context.stop(Cause::NoPartner, record);
            return;
        }
        const Datum current = left.view->find(context, record.key, kNever).value;
        if (!current.isNull()) left.view->noteGlimpse(context, record.key);
        if (fingerprint(current.bytesAs(left.formats.value, arena), arena) != response.fingerprint) {
            context.stop(Cause::Superseded, record);
            return;
        }
        const bool deleted = !response.rightValue && (joiner.type == JoinType::Inner || current.isNull());
        context.forward(record.withValue(
            deleted ? Datum()
                    : joiner.join(context, record, current, Datum::ofBytes(response.rightValue, right.formats.value))));
    }
};

}  // namespace

void planForeignKeyJoin(NodePlanner& node, const Joiner& joiner) {
    const Edge& left = node.table(0);
    const Edge& right = node.table(1);
    if (right.formats.key.windowed()) node.forbid("on", "a windowed key cannot be computed.");
    node.requestOldValues(left);
    const std::string name = node.id() + "-subscription-";
    const Formats asking{right.formats.key, kBytesFormat}, answering{left.formats.key, kBytesFormat};
    const TopicId registrations = node.addRepartitionTopic(name + "registration-topic", asking);
    const auto join = std::make_shared<const ForeignKeyJoin>(
        joiner, node.formula("on", sees::row(left.formats)), left, right,
        node.addStore({.name = name + "store", .scanned = true, .opaque = true, .logsHeaders = true}),
        addTableStore(node, {left.formats.key, joiner.format}),
        node.addRepartitionTopic(name + "response-topic", answering), node.skipsErrors());
    const auto step = [&](auto method) {
        return processorOf(
            [join, method](Context& context, const Record& record) { ((*join).*method)(context, record); });
    };
    node.coPartition(right, registrations);
    node.coPartition(left, join->responses);

    Edge asked =
        node.takingWithdrawals(node.add(name + "registration-processor", left, step(&ForeignKeyJoin::subscribe)));
    asked.formats = asking;
    node.addSink(name + "registration-sink", {asked}, registrations, NodePlanner::internalSink(registrations));
    const Edge received =
        node.add(name + "receive", node.addSource(name + "registration-source", {registrations}, passThrough()),
                 step(&ForeignKeyJoin::receive), {join->subscriptions});
    Edge answered = node.add(name + "join-foreign", received, step(&ForeignKeyJoin::answer), right.viewStores);
    answered.formats = answering;
    const Edge notified =
        node.takingWithdrawals(node.add(node.id() + "-foreign-join-subscription", right,
                                        step(&ForeignKeyJoin::notifySubscribers), {join->subscriptions}));
    node.addSink(name + "response-sink", {answered, notified}, join->responses, step(&ForeignKeyJoin::sendResponse));
    const Edge resolved =
        node.add(name + "response-resolver", node.addSource(name + "response-source", {join->responses}, passThrough()),
                 step(&ForeignKeyJoin::resolve), left.viewStores);
    node.output(addTableWriter(node, node.id() + "-result", withValueFormat(resolved, joiner.format), join->results));
}

}  // namespace weir
