#include "ui/run/run_controller.hpp"

#include "ui/picture_reader.hpp"
#include "ui/run/device_watch.hpp"
#include "ui/run/hand_over.hpp"

#include <QElapsedTimer>

namespace cw::ui {

Failure Failure::of(const std::exception& error) {
    isDeviceLost(); // every failure comes by here, and any may be the first sign of that
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {"There is not enough memory. Make the job smaller, or set --memory."};
    }
    if (const auto* cause = dynamic_cast<const FieldError*>(&error)) {
        return {error.what(), true, *cause};
    }
    return {error.what(), dynamic_cast<const InputError*>(&error) != nullptr};
}

RunController::RunController(const RunOptions& options) : options_(options) {}

void RunController::start(const Kind& kind, Scenario scenario,
                          std::vector<std::filesystem::path> datasets) {
    start([&kind, scenario = std::move(scenario),
           datasets = std::move(datasets)](RunContext context) {
        context.datasets = datasets;
        return kind.run(scenario, context);
    });
}

void RunController::start(Task task) {
    abandon();
    muted_ = false;
    worker_.submit([this, task = std::move(task)](const std::stop_token& stop) {
        RunContext context;
        context.readPicture = readPicture;
        context.memory = options_.memory;
        context.stop = stop;
        context.onProgress = [this, stop](double fraction) {
            post(stop, [&](Mailbox& mailbox) { mailbox.progress = fraction; });
        };
        context.onFrame = [this, stop](std::shared_ptr<const Raster> frame) {
            post(stop, [&](Mailbox& mailbox) { mailbox.frame.swap(frame); });
        };
        context.onPlots = [this, stop](std::vector<Plot> soFar) {
            SharedPlots plots = std::make_shared<const std::vector<Plot>>(std::move(soFar));
            post(stop, [&](Mailbox& mailbox) { mailbox.plots.swap(plots); });
        };
        context.onBulletin = [this, stop](Bulletin news) {
            SharedBulletin bulletin = std::make_shared<const Bulletin>(std::move(news));
            post(stop, [&](Mailbox& mailbox) { mailbox.bulletin.swap(bulletin); });
        };
        run(task, std::move(context));
    });
    setRunning(true);
    emit started();
}

void RunController::cancel() {
    if (running_) {
        abandon();
        setRunning(false);
        emit cancelled();
    }
}

void RunController::setRunning(bool running) {
    running_ = running;
    emit runningChanged(running);
}

void RunController::abandon() {
    worker_.cancel();
    const std::scoped_lock lock(mutex_);
    mailbox_ = {};
}

void RunController::run(const Task& task, RunContext context) {
    try {
        if (const std::optional<OpenedBackend> opened = renewBackend(backend_, options_)) {
            handOver(this, [this, opened = *opened] { emit backendOpened(opened); });
        }
        context.backend = backend_;
        QElapsedTimer timer;
        timer.start();
        const RunResult result = task(context);
        const double seconds = 1e-9 * static_cast<double>(timer.nsecsElapsed());
        conclude(context.stop, [this, result, seconds] { emit finished(result, seconds); });
    } catch (const std::exception& error) {
        conclude(context.stop, [this, failure = Failure::of(error)] { emit failed(failure); });
    }
}

void RunController::post(const std::stop_token& stop, const std::function<void(Mailbox&)>& write) {
    const std::scoped_lock lock(mutex_);
    if (stop.stop_requested()) {
        return;
    }
    if (!mailbox_.frame && !mailbox_.plots && !mailbox_.bulletin && !mailbox_.progress) {
        handOver(this, [this] { deliver(); });
    }
    write(mailbox_);
}

void RunController::deliver() {
    std::unique_lock lock(mutex_);
    const Mailbox news = std::exchange(mailbox_, {});
    lock.unlock();
    if (muted_) {
        return;
    }
    if (news.bulletin) {
        emit bulletinArrived(news.bulletin);
    }
    if (news.progress) {
        emit progressed(*news.progress);
    }
    if (news.plots && !news.plots->empty()) {
        emit plotsArrived(news.plots);
    }
    if (news.frame) {
        emit frameArrived(news.frame);
    }
}

void RunController::conclude(const std::stop_token& stop, std::function<void()> announce) {
    handOver(this, [this, stop, announce = std::move(announce)] {
        if (!stop.stop_requested()) {
            abandon();
            setRunning(false);
            announce();
        }
    });
}

} // namespace cw::ui
