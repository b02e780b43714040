#include "ui/timeline/simulation.h"

#include <QElapsedTimer>

#include "core/analysis/compile.h"
#include "ui/base/strings.h"

namespace weir::ui {

using namespace std::chrono_literals;

struct Simulation::Inputs {
    Pipeline pipeline;
    std::shared_ptr<const std::string> scenario;
    std::string scenarioName;
    Profile profile = Profile::Production;

    [[nodiscard]] std::expected<Playback, Verdict> load(const Job& job) const {
        const Compiled compiled = compile(pipeline, {.profile = profile});
        if (!compiled.plan) {
            return std::unexpected(
                Verdict{Tone::Error, tr("The pipeline cannot run yet."), toQt(compiled.problems.front().text())});
        }
        ScenarioReader reader = ScenarioReader::ofText(*scenario, scenarioName, *compiled.plan);
        std::vector<ScenarioLine> lines;
        for (ScenarioLine line; !job.cancelled(); lines.push_back(line)) {
            const Result<bool> more = reader.next(line);
            if (!more)
                return std::unexpected(
                    Verdict{Tone::Error, tr("The scenario has a fault."), toQt(more.error().message)});
            if (!*more) break;
        }
        if (lines.empty()) {
            return std::unexpected(
                Verdict{Tone::Accent, tr("Add some input."), tr("Type a key and a value below, or open a scenario.")});
        }
        return Playback(compiled.plan, std::move(lines));
    }
};

Simulation::Simulation(const Document& document, const ScenarioDocument& scenario)
    : document_(document), scenario_(scenario) {
    restart_.setSingleShot(true);
    restart_.setInterval(10ms);  // Opening a file changes the pipeline and then the scenario.
    player_.setInterval(700ms);
    connect(&restart_, &QTimer::timeout, this, &Simulation::start);
    connect(&player_, &QTimer::timeout, this, [this] {
        if (!runner_.busy()) seek(position() + 1);
    });
    connect(&document, &Document::logicChanged, this, &Simulation::rerun);
    connect(&document, &Document::replaced, this, [this] { wanted_ = SIZE_MAX; });
    connect(&scenario, &ScenarioDocument::changed, this, [this] {
        wanted_ = SIZE_MAX;
        rerun();
    });
}

void Simulation::setProfile(Profile profile) {
    if (std::exchange(profile_, profile) != profile) rerun();
}

void Simulation::rerun() {
    runner_.cancel();
    comparer_.cancel();
    // Freeing a long run takes a while too.
    if (playback_) QThreadPool::globalInstance()->start([old = std::move(playback_)] {});
    cancelled_ = false;
    player_.stop();
    restart_.start();
}

void Simulation::cancel() {
    restart_.stop();
    runner_.cancel();
    comparer_.cancel();
    cancelled_ = true;
    giveUp({Tone::Muted, tr("The simulation was cancelled.")});
}

void Simulation::start() {
    if (document_.pipeline().nodes.empty()) {
        return giveUp({Tone::Muted, tr("Nothing to simulate yet."),
                       tr("Draw a pipeline, and its result appears here as you go.")});
    }
    runner_.start([this, inputs = Inputs{document_.pipeline(), scenario_.text(), scenario_.name(), profile_}](
                      const Job& job) { run(job, inputs); });
}

void Simulation::run(const Job& job, const Inputs& inputs) {
    constexpr std::size_t kSlowToRead = 4 << 20;
    if (inputs.scenario->size() > kSlowToRead) job.post([this] { emit progressed(0); });
    auto loaded = inputs.load(job);
    if (!loaded) return job.post([this, why = loaded.error()] { giveUp(why); });
    auto playback = std::make_shared<Playback>(*std::move(loaded));
    if (!advance(job, *playback, SIZE_MAX)) return;
    job.post([this, inputs, playback, end = std::make_shared<const RunView>(playback->view(kMaxComparedRecords))] {
        playback_ = playback;
        steps_ = end->position;
        showWanted();
        compareWithOther(inputs, end);
    });
}

void Simulation::compareWithOther(const Inputs& inputs, std::shared_ptr<const RunView> own) {
    Inputs other = inputs;
    other.profile = inputs.profile == Profile::Production ? Profile::TestDriver : Profile::Production;
    comparer_.start([this, other = std::move(other), own = std::move(own)](const Job& job) {
        auto loaded = other.load(job);
        if (loaded && !advance(job, *loaded, SIZE_MAX)) return;
        const Verdict verdict = !loaded ? loaded.error()
                                : other.profile == Profile::TestDriver
                                    ? compareRuns(loaded->view(kMaxComparedRecords), *own)
                                    : compareRuns(*own, loaded->view(kMaxComparedRecords));
        job.post([this, verdict] { setVerdict(verdict); });
    });
}

void Simulation::seek(std::size_t step) {
    wanted_ = step >= steps_ ? SIZE_MAX : step;
    if (step >= steps_) player_.stop();
    if (playback_) showWanted();
    emit changed();
}

void Simulation::showWanted() {
    runner_.start([this, playback = playback_, step = position()](const Job& job) {
        Frame frame;
        if (!advance(job, *playback, std::max<std::size_t>(step, 1) - 1)) return;
        frame.before = playback->view(kMaxRows);
        playback->seek(step);
        frame.now = playback->view(kMaxRows);
        if (frame.now.linesDone > 0) frame.line = playback->lines()[frame.now.linesDone - 1].number;
        job.post([this, frame = std::move(frame)] {
            frame_ = frame;
            emit changed();
            if (!comparer_.busy()) emit progressed(100);
        });
    });
}

bool Simulation::advance(const Job& job, Playback& playback, std::size_t step) {
    constexpr std::size_t kSlice = 256;
    if (step < playback.position()) playback.seek(step);
    QElapsedTimer sinceReport;
    sinceReport.start();
    while (playback.position() < step && !playback.finished() && !job.cancelled()) {
        playback.seek(std::min(step, playback.position() + kSlice));
        if (sinceReport.durationElapsed() < 150ms) continue;
        sinceReport.restart();
        job.post([this, percent = static_cast<int>(99 * playback.linesDone() / playback.lines().size())] {
            emit progressed(percent);
        });
    }
    return !job.cancelled();
}

void Simulation::setPlaying(bool on) {
    if (on && playback_) {
        seek(position() == steps_ ? 0 : position() + 1);
        if (position() < steps_) player_.start();
    } else {
        player_.stop();
    }
    emit changed();
}

void Simulation::giveUp(Verdict why) {
    playback_.reset();
    player_.stop();
    frame_ = {};
    steps_ = 0;
    emit changed();
    setVerdict(std::move(why));
}

void Simulation::setVerdict(Verdict verdict) {
    verdict_ = std::move(verdict);
    emit progressed(100);
    emit verdictChanged();
}

}  // namespace weir::ui
