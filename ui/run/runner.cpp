#include "ui/run/runner.hpp"

#include "core/run/dossier.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/intake.hpp"
#include "core/stream/late_recording.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/notes.hpp"
#include "ui/run/device_watch.hpp"
#include "ui/run/liveness.hpp"

namespace cw::ui {
namespace {

std::size_t historyBudget(const RunOptions& options) {
    constexpr std::size_t usual = 256 << 20;
    return options.memory == 0 ? usual : std::min(usual, options.memory / 4);
}

} // namespace

Runner::Runner(const Document& document, const RunOptions& options)
    : document_(document), started_(document.scenario()), controller_(options),
      history_(historyBudget(options)) {
    connect(&document, &Document::replaced, this, [this] {
        previous_.reset();
        justOpened_ = true;
        hasRun_ = false;
        if (isLive()) {
            abandonLiveRun();
        }
    });
    followStudy(document, *this, [this] { follow(); });
    connect(&document, &Document::gestureEnded, this, [this] {
        record();
        catchUp();
    });
    const auto noteFrame = [this] {
        if (!std::exchange(hasShownFrame_, true)) {
            QMetaObject::invokeMethod(this, &Runner::catchUp, Qt::QueuedConnection);
        }
    };
    connect(&controller_, &RunController::frameArrived, this, noteFrame);
    connect(&controller_, &RunController::plotsArrived, this, noteFrame);
    connect(&controller_, &RunController::bulletinArrived, this,
            [this](const SharedBulletin& bulletin) { bulletin_ = bulletin; });
    connect(&controller_, &RunController::finished, this, &Runner::finish);
    connect(&controller_, &RunController::failed, this, &Runner::fail);
    connect(&controller_, &RunController::cancelled, this, [this] {
        waiting_ = false;
        endRun();
    });
    onDeviceLoss(*this, [this](const QString& cause) { leaveDevice(cause); });
}

void Runner::setAutomatic(bool automatic) {
    automatic_ = automatic;
    if (automatic && !current_ && !isLive() &&
        !cw::isLive(document_.kind(), document_.scenario())) {
        run();
    }
}

void Runner::runUnasked() {
    if (listensBeyondLoopback(document_.scenario())) {
        emit outdated();
    } else {
        run();
    }
}

void Runner::run() {
    waiting_ = true;
    if (isExporting()) {
        return;
    }
    if (isLive()) {
        askToFinish();
    } else {
        start(std::exchange(nextDataset_, {}));
    }
}

void Runner::exportDataset(const std::filesystem::path& file) {
    if (!isLive()) {
        start(file);
    } else if (!recordFromNow(file)) {
        nextDataset_ = file;
        run();
    }
}

bool Runner::recordFromNow(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (isExporting() || isStopping() ||
        std::ranges::count(stream::packetFormat().extensions, extension) == 0 ||
        !stream::recordFromNow(finish_.get_token(), file)) {
        return false;
    }
    dataset_ = file;
    *records_ = recordsLate_ = true;
    emit recordingBegan();
    return true;
}

void Runner::stop() {
    if (isLive()) {
        waiting_ = false;
        nextDataset_.clear();
        askToFinish();
    } else {
        controller_.cancel();
    }
}

void Runner::askToFinish() {
    if (finish_.request_stop()) {
        emit stopping();
    }
}

void Runner::start(const std::filesystem::path& dataset) {
    dataset_ = dataset;
    hasRun_ = true;
    current_ = true;
    waiting_ = false;
    hasShownFrame_ = false;
    orphaned_ = false;
    finish_ = {};
    bulletin_.reset();
    started_ = withoutNotes(document_.scenario());
    startedKind_ = &document_.kind();
    startedName_ = document_.name();
    startedAt_ = QDateTime::currentDateTime();
    live_ = cw::isLive(*startedKind_, started_);
    records_ = std::make_shared<std::atomic<bool>>(live_ && isExporting());
    recordsLate_ = false;
    const FileTimes before = std::exchange(inputs_, fileTimesOf(started_));
    // A finished run with a dossier writes the files itself, and stays the result. But what a
    // stream held has gone by.
    const auto known =
        outcome_ && isExporting() && before == inputs_ && !live_ && !takesPackets(started_)
            ? outcome_->result.dossier
            : nullptr;
    if (!known) {
        outcome_.reset();
    }
    controller_.start([&kind = document_.kind(), scenario = document_.scenario(), dataset, known,
                       finish = finish_, records = records_](RunContext context) mutable {
        if (!dataset.empty()) {
            context.datasets = {dataset};
        }
        if (known) {
            known->writeDatasets(scenario, context);
            return RunResult();
        }
        context.finish = finish.get_token();
        // Whatever would cancel a recording, such as the end of the program, completes it.
        std::stop_source cancel;
        const std::stop_callback end(std::exchange(context.stop, cancel.get_token()),
                                     [&] { (*records ? finish : cancel).request_stop(); });
        return kind.run(scenario, context);
    });
}

void Runner::leaveDevice(const QString& cause) {
    outcome_.reset();
    unrecorded_.reset();
    emit deviceLost(cause);
    salvage(history_);
    if (isLive() || isExporting()) { // it fails by itself, and the user must hear of that
        return;
    }
    if ((automatic_ || isBusy()) && !cw::isLive(document_.kind(), document_.scenario())) {
        run();
    } else {
        current_ = false;
        controller_.cancel();
        emit outdated();
    }
}

/// Another scenario has been opened. What cannot be had again still goes to the history.
void Runner::abandonLiveRun() {
    const bool hasFinds = bulletin_ && !bulletin_->found.rows.empty();
    bulletin_.reset();
    if (orphaned_ || isExporting() || (hasFinds && !isRehearsal(started_))) {
        orphaned_ = true;
        controller_.mute();
        stop();
        waiting_ = automatic_ && !listensBeyondLoopback(document_.scenario());
    } else {
        nextDataset_.clear();
        controller_.cancel();
    }
}

/// The scenario is live, and no live run is under way.
void Runner::followLive(bool opened) {
    if (waiting_ && live_ && !opened) { // between the two runs of a restart
        return;
    }
    waiting_ = false;
    if (isExporting()) {
        return;
    }
    controller_.cancel();
    if (opened && automatic_) {
        runUnasked();
    } else {
        emit outdated();
    }
}

void Runner::follow() {
    const bool opened = std::exchange(justOpened_, false);
    current_ = false;
    outcome_.reset();
    unrecorded_.reset();
    if (isLive()) {
        current_ = !orphaned_ && withoutNotes(document_.scenario()) == started_;
        return;
    }
    if (cw::isLive(document_.kind(), document_.scenario())) {
        followLive(opened);
        return;
    }
    if (!isExporting() && recall()) {
        return;
    }
    if (!automatic_) {
        if (!controller_.isRunning()) {
            emit outdated();
        }
    } else if (document_.inGesture() && controller_.isRunning() && !hasShownFrame_) {
        waiting_ = true;
    } else {
        run();
    }
}

bool Runner::recall() {
    SharedOutcome known = history_.recall(withoutNotes(document_.scenario()));
    if (!known) {
        return false;
    }
    controller_.cancel();
    current_ = true;
    waiting_ = false;
    hasRun_ = true;
    outcome_ = std::move(known);
    inputs_ = fileTimesOf(outcome_->scenario);
    if (!document_.inGesture()) {
        previous_ = outcome_->scenario;
    }
    emit recalled(outcome_);
    return true;
}

void Runner::catchUp() {
    if (waiting_ && !isLive()) {
        run();
    }
}

void Runner::finish(const RunResult& result, double seconds) {
    const auto makeOutcome = [&] {
        return std::make_shared<const Outcome>(
            Outcome{++runs_, started_, result, seconds, startedKind_, live_});
    };
    if (live_) {
        keepLive(makeOutcome());
    } else if (!result.rasters.empty() || !result.plots.empty()) {
        const SharedOutcome made = makeOutcome();
        outcome_ = current_ ? made : nullptr;
        if (current_ || !document_.inGesture()) {
            unrecorded_ = {made, {}, inputs_};
        }
        if (!document_.inGesture()) {
            record();
        }
        emit produced(made);
    }
    if (isExporting()) {
        QMetaObject::invokeMethod(
            this, [this, file = dataset_] { emit exported(file); }, Qt::QueuedConnection);
    }
    endRun();
}

/// What a live run had found cannot be had again, so it goes to the history even so.
void Runner::fail() {
    if (live_ && bulletin_ && !bulletin_->found.rows.empty()) {
        const RunResult finds{.report = bulletin_->report, .found = bulletin_->found};
        const auto seconds =
            1e-3 * static_cast<double>(startedAt_.msecsTo(QDateTime::currentDateTime()));
        history_.add({std::make_shared<const Outcome>(
                          Outcome{++runs_, started_, finds, seconds, startedKind_, true}),
                      {"Live from " + startedAt_.time().toString(), "Failed"}});
    }
    waiting_ = waiting_ && !isExporting(); // a run would wipe the export's message away
    endRun();
}

void Runner::keepLive(const SharedOutcome& outcome) {
    if (isExporting() && !recordsLate_) {
        emit recorded(outcome->number);
    }
    QStringList changes{startedName_};
    if (!orphaned_) {
        changes = previous_ ? describeChanges(*previous_, started_) : changes;
        previous_ = started_;
        outcome_ = current_ ? outcome : nullptr;
    }
    history_.add({outcome, QStringList{"Live from " + startedAt_.time().toString()} + changes});
    if (!orphaned_) {
        emit produced(outcome);
    }
}

void Runner::record() {
    if (std::optional<History::Entry> entry = std::exchange(unrecorded_, {})) {
        const Scenario& scenario = entry->outcome->scenario;
        entry->changes =
            previous_ ? describeChanges(*previous_, scenario) : QStringList{document_.name()};
        previous_ = scenario;
        history_.add(*std::move(entry));
    }
}

void Runner::endRun() {
    dataset_.clear();
    bulletin_.reset();
    // Later, so that everyone hears of the end of this run before what follows from it.
    QMetaObject::invokeMethod(
        this,
        [this] {
            catchUp();
            if (!outcome_ && !isBusy()) {
                emit outdated();
            }
        },
        Qt::QueuedConnection);
}

} // namespace cw::ui
