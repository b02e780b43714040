#include "core/analysis/compile.h"
#include "tests/live/member.h"
#include "tests/live/worlds.h"

namespace weir::test {
namespace {

constexpr std::string_view kJoining = R"j({"weir": 1, "name": "joining",
  "topics": {"$left": {"partitions": 2}, "$right": {"partitions": 2}},
  "nodes": [
    {"id": "left", "op": "stream", "topic": "$left"},
    {"id": "right", "op": "table", "topic": "$right"},
    {"id": "both", "op": "join", "from": ["left", "right"], "type": "inner", "value": "left"},
    {"id": "out", "op": "to", "from": "both", "topic": "$out"}]})j";

using Lines = std::vector<std::string>;

}  // namespace

/// What the engine relies on, checked against a real broker and against the simulator's.
class ClusterContractTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("real");
        QTest::addColumn<QString>("guarantee");
        for (const char* guarantee : {"at_least_once", "exactly_once_v2"}) {
            QTest::addRow("broker, %s", guarantee) << true << guarantee;
            QTest::addRow("simulator, %s", guarantee) << false << guarantee;
        }
    }
    void init() {
        QFETCH_GLOBAL(const bool, real);
        QFETCH_GLOBAL(const QString, guarantee);
        Rig rig(kJoining);
        rig.overrides.emplace_back("processing.guarantee", guarantee.toStdString());
        plan_ = must(compilePlan(rig.job().pipeline, {.overrides = rig.overrides}));
        real_ = real;
        world_ = makeWorld(real, plan_);
        lead_ = {plan_->groups[0].inputs[0], 1};
        companion_ = {plan_->groups[0].inputs[1], 1};
        changelog_ = {plan_->stores[0].spec.changelog, 0};
        member_.emplace(world_->start(0), *plan_);
        QVERIFY(member_->pollUntil([&] { return member_->owned.size() == 2; }));
    }
    void cleanup() {
        member_.reset();
        world_.reset();
    }

    void topicsKeepThePlansIds() {
        const TopicInfo info = must(member_->cluster.topic(plan_->topics[companion_.topic].name));
        QCOMPARE(info.id, companion_.topic);
        QCOMPARE(info.partitions, 2);
        QVERIFY(!info.uuid.empty());
        QCOMPARE(must(member_->cluster.topic(plan_->topics[changelog_.topic].name)).tombstoneRetention, kDay);
        QCOMPARE(member_->readToEnd(lead_), Lines{});
    }

    void recordsComeBackAsTheyWereSent() {
        std::string headers;
        appendHeader(headers, "a", "1");
        appendHeader(headers, "a", "");
        appendHeader(headers, "", std::nullopt);
        member_->send(companion_, {{"k", "v", headers, 5}, {std::nullopt, "", {}, 3}, {"", std::nullopt, {}, 4}});
        QVERIFY(must(member_->commit({{lead_, 0}})));
        QCOMPARE(member_->cluster.writtenEnd(companion_), 3);
        QCOMPARE(member_->cluster.writtenEnd(lead_), std::nullopt);
        const Lines expected{"k=v@5 a:1 a: :null", "null=@3", "=null@4"};
        QCOMPARE(member_->readToEnd(companion_), expected);
        const std::int64_t markers = real_ && exactlyOnce() ? 1 : 0;
        QVERIFY(member_->pollUntil([&] { return member_->reads[companion_].nextOffset == 3 + markers; }));

        member_->reads[companion_] = {};
        must(member_->cluster.seek(std::vector<Position>{{companion_, 1}}));
        QCOMPARE(member_->readToEnd(companion_), Lines(expected.begin() + 1, expected.end()));
    }

    void offsetsAreCommittedWithTheirMetadata() {
        const std::vector inputs{companion_, lead_};
        QCOMPARE(must(member_->cluster.committed(inputs))[0].offset, -1);
        QVERIFY(must(member_->commit({{lead_, 7, "clocks"}, {companion_, 9}})));
        const auto committed = must(member_->cluster.committed(inputs));
        QVERIFY(committed[0].partition == companion_);
        QCOMPARE(committed[0].offset, 9);
        QCOMPARE(committed[0].metadata, "");
        QCOMPARE(committed[1].offset, 7);
        QCOMPARE(committed[1].metadata, "clocks");
    }

    void anAbortHidesRecordsOnlyUnderExactlyOnce() {
        member_->send(changelog_, {{"a", "aborted", {}, 1}});
        QVERIFY(!real_ || member_->pollUntil([&] { return member_->endOf(changelog_) == 1; }));
        must(member_->cluster.abort());
        member_->send(changelog_, {{"b", "kept", {}, 2}});
        QVERIFY(must(member_->commit({{lead_, 0}})));
        member_->follow(changelog_, 0);
        QCOMPARE(member_->readToEnd(changelog_),
                 exactlyOnce() ? Lines{"b=kept@2"} : (Lines{"a=aborted@1", "b=kept@2"}));

        must(member_->cluster.unfollow(changelog_));
        member_->follow(changelog_, member_->cluster.writtenEnd(changelog_).value());
        QCOMPARE(member_->readToEnd(changelog_), Lines{});
    }

    void anOffsetOutsideTheLogIsFatal() {
        must(member_->cluster.seek(std::vector<Position>{{lead_, 50}}));
        Outcome<Fetched> fetched;
        QVERIFY(
            QTest::qWaitFor([&] { return !fetched || !(fetched = member_->cluster.fetch(lead_)); }, kLiveTimeoutMs));
        QVERIFY(!fetched.error().recoverable);
    }

    void purgingMovesTheStart() {
        member_->send(lead_, {{"a", "1", {}, 1}, {"b", "2", {}, 2}});
        QVERIFY(must(member_->commit({{lead_, 0}})));
        QCOMPARE(member_->readToEnd(lead_).size(), 2U);
        member_->cluster.purge(std::vector<Position>{{lead_, 1}});
        QVERIFY(member_->pollUntil([&] { return must(member_->cluster.bounds({&lead_, 1}))[0].start == 1; }));
    }

    void partitionsAreSharedAndHandedBack() {
        Member second(world_->start(1), *plan_);
        QVERIFY(member_->pollUntil([&] { return second.poll(), second.owned.size() == 1; }));
        QCOMPARE(member_->owned.size(), 1U);
        QVERIFY(member_->owned != second.owned);
        world_->stop(1);
        QVERIFY(member_->pollUntil([&] { return member_->owned.size() == 2; }));
    }

    void anInstanceThatComesBackFencesItsOldSelf() {
        member_->send(changelog_, {{"a", "zombie", {}, 1}});
        QVERIFY(!real_ || member_->pollUntil([&] { return member_->endOf(changelog_) == 1; }));
        Member reborn(world_->start(0), *plan_);
        QVERIFY(reborn.pollUntil([&] { return reborn.owned.size() == 2; }));
        if (real_) QVERIFY(!member_->commit({{lead_, 5}}));  // A simulated process is gone for good.
        QCOMPARE(must(reborn.cluster.committed({&lead_, 1}))[0].offset, -1);
        reborn.follow(changelog_, 0);
        QCOMPARE(reborn.readToEnd(changelog_), exactlyOnce() ? Lines{} : Lines{"a=zombie@1"});
    }

private:
    [[nodiscard]] bool exactlyOnce() const { return plan_->config.guarantee == Guarantee::ExactlyOnce; }

    bool real_ = false;
    std::shared_ptr<const Plan> plan_;
    std::unique_ptr<World> world_;
    std::optional<Member> member_;
    TopicPartition lead_;
    TopicPartition companion_;
    TopicPartition changelog_;
};

WEIR_SUITE(ClusterContractTest);

}  // namespace weir::test

#include "cluster_contract_test.moc"
