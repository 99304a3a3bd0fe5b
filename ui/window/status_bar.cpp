#include "ui/window/status_bar.hpp"

#include "core/scenario/units.hpp"
#include "ui/run/runner.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/widgets.hpp"

#include <QProgressBar>

namespace cw::ui {
namespace {

QString withReason(const QString& text, const QString& reason) {
    return reason.isEmpty() ? text : text + " (" + reason + ')';
}

QString timeLeft(double seconds) {
    const auto whole = std::llround(std::ceil(seconds));
    return whole < 100 ? QString("%1 s left").arg(whole)
                       : QString("%1 min left").arg((whole + 30) / 60);
}

} // namespace

StatusBar::StatusBar(Runner& runner, ImageView& view)
    : readout_(new ElidedLabel("readout", 0)), progress_(new QProgressBar),
      state_(new ElidedLabel("state", 0)), backend_(new ElidedLabel("backend", 0)),
      display_(new ElidedLabel("display", 0)) {
    const int line = fontMetrics().height();
    setSizeGripEnabled(false);
    // Widths that ignore the text keep each part still while the others change.
    for (QLabel* label : {readout_, backend_, display_}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    readout_->setMinimumWidth(22 * line);
    state_->setFixedWidth(13 * line);
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);
    progress_->setFixedSize(5 * line, line * 2 / 3);
    QSizePolicy keepsItsRoom = progress_->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    progress_->setSizePolicy(keepsItsRoom);
    addPermanentWidget(readout_, 6);
    addPermanentWidget(progress_);
    addPermanentWidget(state_);
    addPermanentWidget(backend_, 3);
    addPermanentWidget(display_, 2);
    backend_->setLine("Opening the back end…");

    // Queued, because the view uploads while painting, when the layout must not change.
    connect(&view, &ImageView::uploaded, this, &StatusBar::showDisplayPath, Qt::QueuedConnection);
    pace_.setSingleShot(true);
    pace_.setInterval(200);
    connect(&pace_, &QTimer::timeout, this, &StatusBar::showProgress);
    watch(runner);
}

void StatusBar::watch(Runner& runner) {
    const RunController* runs = &runner.controller();
    connect(runs, &RunController::backendOpened, this, [this](const OpenedBackend& opened) {
        const Backend& backend = *opened.backend;
        backend_->setLine(withReason(toQt(backend.name()).toUpper() + ": " + toQt(backend.device()),
                                     toQt(opened.fallbackReason)));
        clock_.start();
    });
    connect(runs, &RunController::started, this, [this, &runner] {
        activity_ = runner.isExporting() ? "Exporting" : "Running";
        if (runner.isLive()) {
            activity_ = runner.isExporting() ? "Recording" : "Running live";
        }
        progress_->setHidden(runner.isLive()); // until it shows that it has an end
        clock_.start();
        fraction_ = 0;
        showProgress();
    });
    connect(runs, &RunController::progressed, this, [this, &runner](double fraction) {
        fraction_ = runner.isStopping() ? 0 : fraction;
        progress_->show();
        if (!pace_.isActive()) {
            pace_.start();
        }
    });
    connect(&runner, &Runner::deviceLost, this, [this](const QString& cause) {
        backend_->setLine(withReason("CPU", "the GPU failed: " + cause));
    });
    connect(&runner, &Runner::recordingBegan, this, [this] {
        activity_ = "Recording";
        showProgress();
    });
    connect(&runner, &Runner::stopping, this, [this] {
        activity_ = "Stopping";
        fraction_ = 0;
        showProgress();
    });
    connect(runs, &RunController::finished, this, [this](const RunResult&, double seconds) {
        progress_->setValue(progress_->maximum());
        showState("Done in " + toQt(formatFigure(seconds, "s")));
    });
    connect(runs, &RunController::failed, this, [this] {
        progress_->setValue(0);
        showState("Failed");
        if (backend_->text().endsWith(u'…')) {
            backend_->setLine("No back end");
        }
    });
    connect(runs, &RunController::cancelled, this, [this] {
        showState(QString("Cancelled at %1 %").arg(static_cast<int>(100 * fraction_)));
    });
    connect(&runner, &Runner::recalled, this, [this](const SharedOutcome& outcome) {
        progress_->setValue(progress_->maximum());
        showState(QString("Run %1, from the history").arg(outcome->number));
    });
    connect(&runner, &Runner::outdated, this, [this, &runner] {
        if (!runner.isCurrent()) {
            showState(runner.hasRun() ? "Out of date: press F5" : "Press F5 to start");
        }
    });
}

void StatusBar::showState(const QString& text) {
    pace_.stop();
    state_->setLine(text);
}

void StatusBar::showWritten(const std::filesystem::path& file) {
    showState("Wrote " + toQt(file.filename().string()));
}

void StatusBar::showReadout(const QString& text) {
    readout_->setLine(text);
}

void StatusBar::showDisplayPath(const DisplayPath& path) {
    display_->setLine(withReason(path.interop ? "CUDA-GL interop" : "host copy", path.reason));
}

void StatusBar::showProgress() {
    progress_->setValue(static_cast<int>(fraction_ * progress_->maximum()));
    const double elapsed = 1e-3 * static_cast<double>(clock_.elapsed());
    showState(fraction_ > 0 ? activity_ + ", " + timeLeft(elapsed * (1 - fraction_) / fraction_)
                            : activity_ + "…");
}

} // namespace cw::ui
