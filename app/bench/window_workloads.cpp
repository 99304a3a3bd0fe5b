// What a user waits for, timed in the real window with the first editor beside the image.

#include "app/bench/workloads.hpp"
#include "core/run/catalog.hpp"
#include "ui/launch.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/window/main_window.hpp"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>

namespace cw::bench {
namespace {

/// Long enough on any back end to outlast what is timed during it.
const std::vector<std::string> longJob{"satellite=8", "radar.pulses=32768",
                                       "antenna.pointing=spotlight"};

class WindowTrial : public QObject {
public:
    explicit WindowTrial(const Trial& trial)
        : trial_(trial),
          window_(ui::openStudy({}),
                  {trial.backend.name() == "cuda" ? BackendChoice::cuda : BackendChoice::cpu,
                   trial.threads}),
          view_(window_.result().view()), example_(window_.document().scenario()) {
        ui::RunController* runs = &window_.runs();
        connect(runs, &ui::RunController::frameArrived, this, [this] { ++framesMade_; });
        connect(runs, &ui::RunController::failed, this,
                [this](const ui::Failure& failure) { failure_ = failure.message; });
        connect(&view_, &ui::ImageView::uploaded, this, [this] { framesDrawn_ = framesMade_; });
        connect(&view_, &QOpenGLWidget::frameSwapped, this, [this] {
            framesShown_ = framesDrawn_;
            ++paints_;
        });
        pulse_.start(1); // not every worker ends with an event
        window_.show();
        settle();
    }

    /// From an edit until its first frame is on the screen.
    double firstFrame() {
        const double seconds = timed([&] { showFirstFrame({}); });
        settle();
        return seconds;
    }

    double wholeRun() {
        const double seconds = timed([&] {
            showFirstFrame({});
            waitFor([&] { return !window_.runs().isRunning() && framesShown_ == framesMade_; });
        });
        settle();
        return seconds;
    }

    /// The mean time between paints while the user zooms during a run.
    double paintDuringRun() {
        showFirstFrame(longJob);
        const int before = paints_;
        const QElapsedTimer timer = started();
        while (timer.elapsed() < 1000 && window_.runs().isRunning()) {
            view_.zoomBy(1.002);
            waitFor([&, last = paints_] { return paints_ > last; });
        }
        const double seconds = 1e-9 * static_cast<double>(timer.nsecsElapsed());
        window_.runs().cancel();
        view_.fit();
        settle();
        return seconds / std::max(paints_ - before, 1);
    }

    /// The mean time between new images while a satellite is dragged at 60 moves a second.
    double imageDuringDrag() {
        window_.document().beginGesture();
        int moves = 0;
        int images = 0;
        QTimer mouse;
        mouse.callOnTimeout(
            [&] { edit({"satellite.1.offset_across=" + std::to_string(++moves)}); });
        const double seconds = timed([&] {
            mouse.start(16);
            for (const QElapsedTimer timer = started(); timer.elapsed() < 1000; ++images) {
                waitFor([&, last = framesShown_] { return framesShown_ > last; });
            }
        });
        mouse.stop();
        window_.document().endGesture();
        window_.runs().cancel();
        settle();
        return seconds / images;
    }

    /// Until the worker has let go of the job.
    double cancel() {
        showFirstFrame(longJob);
        waitFor([&, made = framesMade_] { return framesMade_ > made; });
        return timed([&] {
            window_.runs().cancel();
            waitFor([] { return !ui::Worker::anyBusy(); });
        });
    }

private:
    static QElapsedTimer started() {
        QElapsedTimer timer;
        timer.start();
        return timer;
    }

    static double timed(const std::function<void()>& work) {
        const QElapsedTimer timer = started();
        work();
        return 1e-9 * static_cast<double>(timer.nsecsElapsed());
    }

    /// A new seed each time keeps the history from answering.
    void edit(const std::vector<std::string>& assignments) {
        Scenario next = example_;
        applyAssignment(next, "seed=" + std::to_string(++seed_));
        for (const std::string& assignment : assignments) {
            applyAssignment(next, assignment);
        }
        window_.document().change(next, "Benchmark");
    }

    void showFirstFrame(const std::vector<std::string>& assignments) {
        const int before = framesMade_;
        edit(assignments);
        waitFor([&] { return framesShown_ > before; });
    }

    void waitFor(const std::function<bool()>& condition) {
        while (!condition()) {
            trial_.throwIfStopped();
            if (failure_ || !window_.isVisible()) {
                throw std::runtime_error(failure_.value_or("the window was closed").toStdString());
            }
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    void settle() {
        waitFor([&] { return window_.isIdle() && !ui::Worker::anyBusy(); });
    }

    const Trial& trial_;
    ui::MainWindow window_;
    ui::ImageView& view_;
    Scenario example_;
    QTimer pulse_;
    std::optional<QString> failure_;
    int seed_ = 1;
    int framesMade_ = 0;
    int framesDrawn_ = 0;
    int framesShown_ = 0;
    int paints_ = 0;
};

} // namespace

std::vector<Result> window(const Trial& trial) {
    std::vector<Result> results;
    ui::withDisplay([&] {
        WindowTrial bench(trial);
        for (const auto& [name, measure] : {std::pair{"first-frame", &WindowTrial::firstFrame},
                                            {"whole-run", &WindowTrial::wholeRun},
                                            {"paint", &WindowTrial::paintDuringRun},
                                            {"drag", &WindowTrial::imageDuringDrag},
                                            {"cancel", &WindowTrial::cancel}}) {
            Result& result = results.emplace_back();
            result.name = std::string("window-") + name;
            result.seconds = trial.median([&, measure = measure] { return (bench.*measure)(); });
            result.rate = 1 / result.seconds;
            result.rateUnit = "a second";
        }
    });
    return results;
}

} // namespace cw::bench
