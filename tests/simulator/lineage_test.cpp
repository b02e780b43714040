#include "simulator/lineage.h"

#include "tests/simulator/runs.h"

namespace weir::test {

class LineageTest : public QObject {
    Q_OBJECT

    struct Explained {
        std::vector<std::vector<std::int64_t>> inputsOfOutputs;
        std::map<std::int64_t, std::string> stories;
        std::vector<std::string> leftovers;
    };

    static Explained explain(const std::shared_ptr<const Plan>& plan, const Lines& scenario) {
        std::optional<Lineage> lineage;
        Explained explained;
        const auto ask = [&](Simulation& simulation) {
            for (std::size_t i = 0; i < simulation.broker().outputCount(); ++i)
                explained.inputsOfOutputs.push_back(lineage->inputsOf(i));
            for (std::int64_t line = 1; line <= std::ssize(scenario); ++line)
                explained.stories[line] = absl::StrJoin(lineage->storyOf(line), "\n");
        };
        const auto follow = [&](Simulation& simulation) {
            return &lineage.emplace(simulation.broker(), [](std::int64_t) { return true; });
        };
        ScenarioReader reader = readerOf(*plan, scenario);
        explained.leftovers =
            runScenario({plan}, reader, {.onStart = follow, .onEnd = ask}, [](const TopicRecord&) {}).value().leftovers;
        return explained;
    }

    static std::string windowed(std::string_view more) {
        return absl::StrCat(
            "{`id`:`in`,`op`:`stream`,`topic`:`in`},{`id`:`n`,`op`:`count`,`from`:`in`,`groupBy`:`key`,`window`:{`type`:`hopping`,`size`:20,`advance`:10,`grace`:0}",
            more, "},{`id`:`s`,`op`:`toStream`,`from`:`n`},{`id`:`out`,`op`:`to`,`from`:`s`,`topic`:`out`}");
    }

    using Inputs = std::vector<std::vector<std::int64_t>>;

private slots:
    void anAggregateComesFromAllItsRecordsEvenAcrossACrash() {
        const auto run = explain(planOf(kSum), {record("a", 1), record("b", 1), action("commit"), record("a", 1),
                                                action("crash"), action("start"), record("a", 1)});
        QCOMPARE(run.inputsOfOutputs, (Inputs{{1}, {2}, {1, 4, 7}}));
        WEIR_VERIFY_CONTAINS(run.stories.at(4), "reads it again");
        WEIR_VERIFY_CONTAINS(run.stories.at(4), "merged in the cache, so it will never be sent on; line 7 replaced it");
    }

    void eachWindowHasItsOwnInputs() {
        const auto run =
            explain(planOf(windowed(",`emit`:`close`")),
                    {record("a", 0, ",`ts`:105"), record("a", 0, ",`ts`:115"), record("b", 0, ",`ts`:200")});
        QCOMPARE(run.inputsOfOutputs, (Inputs{{1}, {1, 2}, {2}}));
        WEIR_VERIFY_CONTAINS(run.stories.at(3), "until stream time 1970-01-01T00:00:00.220Z");
        WEIR_VERIFY_CONTAINS(run.leftovers.back(), "n: 2 still held");
    }

    void aLateRecordNamesWhatMovedTheClock() {
        const auto run = explain(planOf(windowed("")), {record("a", 0, ",`ts`:100"), record("b", 0, ",`ts`:150"),
                                                        record("c", 0, ",`ts`:145"), record("a", 0, ",`ts`:101")});
        WEIR_VERIFY_CONTAINS(run.stories.at(4), "late by 30ms");
        WEIR_VERIFY_CONTAINS(run.stories.at(4), "Line 2 moved the clock");
    }

    void aMissedJoinSaysWhereItsPartnerIs() {
        const auto plan = planOf(
            "{`id`:`s`,`op`:`stream`,`topic`:`s`},{`id`:`t`,`op`:`table`,`topic`:`t`},{`id`:`j`,`op`:`join`,`from`:[`s`,`t`],`value`:`right`},{`id`:`out`,`op`:`to`,`from`:`j`,`topic`:`out`}",
            {}, "`s`:{`partitions`:2},`t`:{`partitions`:2}");
        const auto on = [](const char* topic, const char* key, int partition) {
            return record(key, 1, absl::StrCat(",`topic`:`", topic, "`,`partition`:", partition));
        };
        const auto run = explain(plan, {on("t", "far", 1), on("s", "far", 0), on("s", "late", 0), on("t", "late", 0),
                                        on("s", "none", 0), on("s", "late", 0)});
        WEIR_VERIFY_CONTAINS(run.stories.at(2), "line 1 put it on partition 1, and this record is on partition 0");
        WEIR_VERIFY_CONTAINS(run.stories.at(3), "comes later, with line 4");
        WEIR_VERIFY_CONTAINS(run.stories.at(5), "it is absent");
        QCOMPARE(run.inputsOfOutputs, (Inputs{{4, 6}}));
    }
};

WEIR_SUITE(LineageTest);

}  // namespace weir::test

#include "lineage_test.moc"
