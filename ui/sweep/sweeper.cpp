#include "ui/sweep/sweeper.hpp"

#include "core/sweep/sweep.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/run/device_watch.hpp"
#include "ui/sweep/thumbnails.hpp"

namespace cw::ui {
namespace {

constexpr double thumbnailBytes = 64 << 20;
/// Whole results let a click show its point at once. These two limits bound their memory.
constexpr std::size_t mostKeptResults = 12;
constexpr std::size_t mostKeptBytes = 128 << 20;

double secondsOf(const Report& report) {
    const auto found = std::ranges::find(report.figures, "seconds", &Figure::key);
    return found == report.figures.end() ? 0 : found->value;
}

} // namespace

/// What the worker leaves for the GUI thread. An abandoned sweep keeps its own.
struct Sweeper::Inbox {
    std::mutex mutex;
    std::vector<sweep::Point> points;
    std::map<std::size_t, RunResult> kept;
    std::size_t keptBytes = 0;
    std::map<std::size_t, QImage> sketches;

    void keep(std::size_t point, const RunResult& result) {
        const std::size_t bytes = bytesOf(result);
        const bool isSketched = result.rasters.empty() && !result.plots.empty();
        const QImage sketch = isSketched ? thumbnail(result.plots.front(), {160, 160}) : QImage();
        const std::scoped_lock lock(mutex);
        if (isSketched) {
            sketches.emplace(point, sketch);
        }
        if (kept.size() < mostKeptResults && keptBytes + bytes <= mostKeptBytes) {
            keptBytes += bytes;
            kept.emplace(point, result);
        }
    }
};

Sweeper::Sweeper(const RunOptions& options) : sweeping_(options), fetching_(options) {
    collecting_.setInterval(200);
    connect(&collecting_, &QTimer::timeout, this, &Sweeper::collect);
    connect(&sweeping_, &RunController::progressed, this,
            [this](double fraction) { progress_ = fraction; });
    connect(&sweeping_, &RunController::runningChanged, this, [this](bool running) {
        progress_ = 0;
        running ? collecting_.start() : collecting_.stop();
        collect();
    });
    connect(&sweeping_, &RunController::finished, this, [this] {
        if (!dataset_.empty()) {
            emit exported(dataset_);
        }
    });
    connect(&fetching_, &RunController::runningChanged, this, &Sweeper::stateChanged);
    connect(&fetching_, &RunController::finished, this,
            [this](const RunResult& result, double seconds) {
                emit outcomeReady({0, plan_->scenario(fetched_), result, seconds}, fetched_);
            });
    for (const RunController* controller : {&sweeping_, &fetching_}) {
        connect(controller, &RunController::failed, this,
                [this](const Failure& failure) { emit failed(failure.message); });
    }
    onDeviceLoss(*this, [this](const QString& /*cause*/) {
        if (inbox_) {
            const std::scoped_lock lock(inbox_->mutex);
            inbox_->kept.clear();
        }
    });
}

void Sweeper::start(const Kind& kind, std::shared_ptr<const sweep::Plan> plan) {
    fetching_.cancel();
    kind_ = &kind;
    plan_ = std::move(plan);
    results_ = std::make_unique<sweep::Results>(plan_);
    inbox_ = std::make_shared<Inbox>();
    inputs_ = {};
    for (std::size_t point = 0; point < plan_->size(); ++point) {
        inputs_.add(plan_->scenario(point));
    }
    emit restarted();
    resume();
}

void Sweeper::resume() {
    collect();
    dataset_.clear();
    const double cells = thumbnailBytes / sizeof(Complex) / static_cast<double>(plan_->size());
    sweep::Settings settings;
    settings.ended = results_->ended();
    settings.shrink = [side = std::min(static_cast<int>(std::sqrt(cells)), 400)](
                          std::size_t /*point*/, const Raster& raster) {
        return shrunk(raster, side);
    };
    settings.onResult = [inbox = inbox_](std::size_t point, const RunResult& result) {
        inbox->keep(point, result);
    };
    sweeping_.start(
        [kind = kind_, plan = plan_, settings, inbox = inbox_](const RunContext& context) {
            sweep::Sweep(*kind, plan, settings, context).run([&](const sweep::Point& point) {
                const std::scoped_lock lock(inbox->mutex);
                inbox->points.push_back(point);
            });
            return RunResult{};
        });
}

void Sweeper::exportDataset(const Kind& kind, std::shared_ptr<const sweep::Plan> plan,
                            const std::filesystem::path& file) {
    dataset_ = file;
    sweeping_.start([&kind, plan = std::move(plan), file](const RunContext& context) {
        sweep::Sweep sweep(kind, plan, {file, true, true}, context);
        sweep::Results results(plan);
        sweep.run([&](const sweep::Point& point) { results.add(point); });
        results.requireAny();
        sweep.writeDataset(results, file);
        sweep.finish();
        return RunResult{};
    });
}

void Sweeper::fetch(std::size_t point) {
    fetching_.cancel();
    std::unique_lock lock(inbox_->mutex);
    if (const auto found = inbox_->kept.find(point); found != inbox_->kept.end()) {
        const RunResult result = found->second;
        lock.unlock();
        emit outcomeReady({0, plan_->scenario(point), result, secondsOf(result.report)}, point);
        return;
    }
    lock.unlock();
    fetched_ = point;
    fetching_.start([kind = kind_, scenario = plan_->scenario(point)](RunContext context) {
        context.onFrame = {};
        context.onPlots = {};
        return kind->run(scenario, context);
    });
}

std::map<std::size_t, QImage> Sweeper::takeSketches() {
    const std::scoped_lock lock(inbox_->mutex);
    return std::exchange(inbox_->sketches, {});
}

void Sweeper::collect() {
    std::vector<sweep::Point> points;
    if (inbox_) {
        const std::scoped_lock lock(inbox_->mutex);
        points.swap(inbox_->points);
    }
    for (const sweep::Point& point : points) {
        results_->add(point);
    }
    if (!points.empty()) {
        emit pointsEnded();
    }
    emit stateChanged();
}

} // namespace cw::ui
