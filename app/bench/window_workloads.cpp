// What a user waits for, timed in the real window with the first editor beside the image.

#include "app/bench/workloads.hpp"
#include "core/run/catalog.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/editors/scope/scope_view.hpp"
#include "ui/launch.hpp"
#include "ui/playback/playback.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/window/main_window.hpp"

#include <QApplication>
#include <QElapsedTimer>
#include <QSlider>
#include <QTimer>

namespace cw::bench {
namespace {

/// Long enough on any back end to outlast what is timed during it.
const std::vector<std::string> longJob{"satellite=8", "radar.pulses=32768",
                                       "antenna.pointing=spotlight"};

class WindowTrial : public QObject {
public:
    WindowTrial(const Trial& trial, const std::vector<std::string>& inputs)
        : trial_(trial),
          window_(ui::openStudy(inputs),
                  {trial.backend.name() == "cuda" ? BackendChoice::cuda : BackendChoice::cpu,
                   trial.threads}),
          view_(window_.result().view()), player_(window_.result().playback().player()),
          example_(window_.document().scenario()) {
        ui::RunController* runs = &window_.runs();
        const auto count = [this] { ++framesMade_; };
        const auto fail = [this](const ui::Failure& failure) { failure_ = failure.message; };
        if (window_.document().kind().reel == nullptr) {
            connect(runs, &ui::RunController::frameArrived, this, count);
        }
        connect(&player_, &ui::Player::shown, this, count);
        connect(runs, &ui::RunController::failed, this, fail);
        connect(&player_, &ui::Player::failed, this, fail);
        connect(&view_, &ui::ImageView::uploaded, this, [this] { framesDrawn_ = framesMade_; });
        connect(&view_, &QOpenGLWidget::frameSwapped, this, &WindowTrial::countPaint);
        pulse_.start(1); // not every worker ends with an event
        window_.show();
        settle();
        if (scope_ = window_.findChild<ui::ScopeView*>(); scope_ != nullptr) {
            connect(&window_, &ui::MainWindow::editorFailed, this, fail);
            connect(scope_, &ui::ScopeView::uploaded, this,
                    [this] { framesDrawn_ = ++framesMade_; });
            connect(scope_, &QOpenGLWidget::frameSwapped, this, &WindowTrial::countPaint);
        }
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
        QTimer mouse;
        mouse.callOnTimeout(
            [&] { edit({"satellite.1.offset_across=" + std::to_string(++moves)}); });
        mouse.start(16);
        const double seconds = betweenImages();
        mouse.stop();
        window_.document().endGesture();
        window_.runs().cancel();
        settle();
        return seconds;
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

    /// The mean time between new frames on the screen, when the clock waits for none.
    double playback() {
        player_.setSpeed(100);
        return betweenImages();
    }

    /// From an edit of a target during that playing, until a frame with it is on the screen.
    double editDuringPlayback() {
        player_.setSpeed(100);
        const double seconds = timed([&] {
            edit({"target.1.velocity=" + std::to_string(-100 - seed_)});
            waitFor([&] { return player_.shows(window_.document().scenario()); });
            waitFor([&, made = framesMade_] { return framesShown_ >= made; });
        });
        settle();
        return seconds;
    }

    /// The mean time between new spectrograms on the screen, while 4096 samples are in view and
    /// scroll in real time.
    double scroll() {
        ui::Navigator& navigator = scope_->navigator();
        const burst::Aim before = navigator.aim();
        navigator.showTimes({0, 4096 * navigator.setup()->band().sampleTime});
        settle();
        navigator.pace().setSpeed(1);
        navigator.setPlaying(true);
        const double seconds = betweenImages();
        navigator.setPlaying(false);
        navigator.showTimes(ui::timesOf(before));
        settle();
        return seconds;
    }

    /// From a move of the slider, on the strongest burst, until that DM is on the screen.
    double slideDm() {
        auto* slider = window_.findChild<QSlider*>("scope.dmSlider");
        const int by = (++seed_ % 2 == 0 ? 1 : -1) * slider->maximum() / 100;
        return timed([&] {
            const int before = framesMade_;
            slider->setValue(slider->value() + by);
            waitFor([&] {
                return framesShown_ > before &&
                       scope_->scene().shot->aim.dm == scope_->navigator().aim().dm;
            });
        });
    }

private:
    void countPaint() {
        images_ += std::exchange(framesShown_, framesDrawn_) != framesDrawn_ ? 1 : 0;
        ++paints_;
    }

    /// The mean over a second.
    double betweenImages() {
        const int before = images_;
        const QElapsedTimer timer = started();
        while (timer.elapsed() < 1000) {
            waitFor([&, last = images_] { return images_ > last; });
        }
        return 1e-9 * static_cast<double>(timer.nsecsElapsed()) / (images_ - before);
    }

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

    /// A player's worker never rests.
    void settle() {
        waitFor([&] { return window_.isIdle() && (player_.take() || !ui::Worker::anyBusy()); });
    }

    const Trial& trial_;
    ui::MainWindow window_;
    ui::ImageView& view_;
    ui::Player& player_;
    ui::ScopeView* scope_ = nullptr;
    Scenario example_;
    QTimer pulse_;
    std::optional<QString> failure_;
    int seed_ = 1;
    int framesMade_ = 0;
    int framesDrawn_ = 0;
    int framesShown_ = 0;
    int images_ = 0;
    int paints_ = 0;
};

} // namespace

std::vector<Result> window(const Trial& trial) {
    std::vector<Result> results;
    using Measures = std::initializer_list<std::pair<const char*, double (WindowTrial::*)()>>;
    const auto open = [&](const std::vector<std::string>& inputs, Measures measures) {
        WindowTrial bench(trial, inputs);
        for (const auto& [name, measure] : measures) {
            Result& result = results.emplace_back();
            result.name = std::string("window-") + name;
            result.seconds = trial.median([&, measure = measure] { return (bench.*measure)(); });
            result.rate = 1 / result.seconds;
            result.rateUnit = "a second";
        }
    };
    ui::withDisplay([&] {
        open({}, {{"first-frame", &WindowTrial::firstFrame},
                  {"whole-run", &WindowTrial::wholeRun},
                  {"paint", &WindowTrial::paintDuringRun},
                  {"drag", &WindowTrial::imageDuringDrag},
                  {"cancel", &WindowTrial::cancel}});
        open({"example:radar"}, {{"playback", &WindowTrial::playback},
                                 {"playback-edit", &WindowTrial::editDuringPlayback}});
        open({"example:burst"},
             {{"dm-slider", &WindowTrial::slideDm}, {"scroll", &WindowTrial::scroll}});
    });
    return results;
}

} // namespace cw::bench
