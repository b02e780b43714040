#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/plan/plan.h"

namespace weir {

/// How one version of a pipeline can replace another. Each asks for more than the one before.
enum class Verdict : std::uint8_t { Roll, StopFirst, Reset };

/// `roll`, `stop-first` or `reset`.
std::string_view verdictName(Verdict verdict);
/// What to do, as whole sentences.
std::string_view verdictAdvice(Verdict verdict);

struct Change {
    enum class Kind : std::uint8_t { Orphaned, Added, Reinterpreted, Changed };
    enum class Subject : std::uint8_t { Store, Topic, Application };

    Kind kind = Kind::Changed;
    Subject subject = Subject::Application;
    std::string name;  ///< Of the store, the topic on the cluster, or the application.
    std::string node;  ///< May be empty.
    std::string cause;
    Verdict needs = Verdict::Roll;

    [[nodiscard]] std::string_view kindName() const;
    [[nodiscard]] std::string_view subjectName() const;
    /// "store 'x' of node 'y' is orphaned: cause".
    [[nodiscard]] std::string text() const;
};

struct Upgrade {
    std::vector<Change> changes;
    Verdict verdict = Verdict::Roll;  ///< The most that any change needs.
};

struct PlannedPipeline {
    const Pipeline& pipeline;
    const Plan& plan;
};

/// What becomes of the state and topics of `before` if `after` runs in its place.
Upgrade compareVersions(const PlannedPipeline& before, const PlannedPipeline& after);

}  // namespace weir
