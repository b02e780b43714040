#include "tests/live/worlds.h"

#include <list>

#include "core/kafka/kafka_cluster.h"
#include "core/rocks/rocks_storage.h"
#include "simulator/memory_cluster.h"
#include "simulator/memory_storage.h"
#include "tests/live/rig.h"

namespace weir::test {
namespace {

class RealWorld final : public World {
public:
    explicit RealWorld(const std::shared_ptr<const Plan>& plan)
        : plan_(plan),
          session_(must(kafka::ClientSettings::of({{"bootstrap.servers", testBroker()}})), plan->config.applicationId,
                   {}, nullptr),
          admin_(must(kafka::Admin::open(session_))) {
        for (const TopicPlan& topic : plan->topics) session_.topics().idOf(topic.name);
        must(admin_.create(plan->topics, 1));
    }

    Cluster& start(int instance) override {
        processes_.emplace_front(instance,
                                 must(kafka::KafkaCluster::open(session_, admin_, plan_, absl::StrCat(instance))));
        return *processes_.front().second;
    }
    void stop(int instance) override { processes_.erase(std::ranges::find(processes_, instance, &Process::first)); }

private:
    using Process = std::pair<int, std::unique_ptr<Cluster>>;

    std::shared_ptr<const Plan> plan_;
    kafka::Session session_;
    kafka::Admin admin_;
    std::list<Process> processes_;
};

class SimulatedWorld final : public World {
public:
    explicit SimulatedWorld(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)) {}

    Cluster& start(int instance) override {
        stop(instance);
        must(kafka_.connect(instance, plan_));
        return ports_.try_emplace(instance, kafka_, instance).first->second;
    }
    void stop(int instance) override {
        if (ports_.erase(instance) > 0) kafka_.disconnect(instance);
    }

private:
    std::shared_ptr<const Plan> plan_;
    MemoryKafka kafka_;
    std::map<int, MemoryCluster> ports_;
};

}  // namespace

std::unique_ptr<World> makeWorld(bool real, const std::shared_ptr<const Plan>& plan) {
    if (real) return std::make_unique<RealWorld>(plan);
    return std::make_unique<SimulatedWorld>(plan);
}

std::unique_ptr<Storage> makeStorage(bool real, const std::string& folder) {
    return real ? must(openRocksStorage(folder)) : std::make_unique<MemoryStorage>();
}

}  // namespace weir::test
