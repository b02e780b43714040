#pragma once

#include <QTimer>

#include "ui/base/job_runner.h"
#include "ui/document/document.h"
#include "ui/document/scenario_document.h"
#include "ui/timeline/comparison.h"

namespace weir::ui {

/// A run at one step, and just before it.
struct Frame {
    RunView now;
    RunView before;
    std::int64_t line = 0;  ///< The last scenario line applied, from 1.
};

/// Keeps a simulated run of the document and the scenario, off the UI thread, and starts it anew after each edit.
class Simulation : public QObject {
    Q_OBJECT

public:
    /// Of each list in a frame.
    static constexpr std::size_t kMaxRows = 1000;

    Simulation(const Document& document, const ScenarioDocument& scenario);

    [[nodiscard]] Profile profile() const { return profile_; }
    void setProfile(Profile profile);

    /// Empty if there is no run; verdict() says why.
    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// In the whole run.
    [[nodiscard]] std::size_t steps() const { return steps_; }
    /// The step that is shown, or will be once it has been computed. If that is the last, it stays so after edits.
    [[nodiscard]] std::size_t position() const { return std::min(wanted_, steps_); }
    void seek(std::size_t step);

    [[nodiscard]] bool playing() const { return player_.isActive(); }
    /// From the start, if the run is at its end.
    void setPlaying(bool on);

    /// How the profiles compare, or why there is no run.
    [[nodiscard]] const Verdict& verdict() const { return verdict_; }
    [[nodiscard]] bool busy() const { return restart_.isActive() || runner_.busy() || comparer_.busy(); }
    /// Gives up the work under way, until the next edit or rerun().
    void cancel();
    [[nodiscard]] bool cancelled() const { return cancelled_; }
    void rerun();

signals:
    /// The frame, the position or playing() changed.
    void changed();
    void verdictChanged();
    /// Only for work that takes a while. 100 means that it is over.
    void progressed(int percent);

private:
    struct Inputs;

    void start();
    void run(const Job& job, const Inputs& inputs);
    void compareWithOther(const Inputs& inputs, std::shared_ptr<const RunView> own);
    void showWanted();
    bool advance(const Job& job, Playback& playback, std::size_t step);
    void giveUp(Verdict why);
    void setVerdict(Verdict verdict);

    const Document& document_;
    const ScenarioDocument& scenario_;
    Profile profile_ = Profile::Production;
    std::shared_ptr<Playback> playback_;  ///< Used only by the jobs of `runner_`; null while a run is being made.
    Frame frame_;
    Verdict verdict_;
    std::size_t steps_ = 0;
    std::size_t wanted_ = SIZE_MAX;
    bool cancelled_ = false;
    QTimer restart_;
    QTimer player_;
    JobRunner runner_;
    JobRunner comparer_;
};

}  // namespace weir::ui
