#include "core/sweep/sweep.hpp"

#include "core/base/stop.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <future>

namespace cw::sweep {
namespace {

namespace fs = std::filesystem;

/// Bounds the table's memory. A sweep of 1000 points reports on 1000 targets.
constexpr std::size_t mostMeasuredTargets = 1'000'000;

/// A point's problem reads the same wherever its scenario came from.
std::string problemOf(const InputError& error) {
    const auto* inField = dynamic_cast<const FieldError*>(&error);
    if (inField == nullptr) {
        return error.what();
    }
    const std::string_view whole = error.what();
    const std::string_view place = whole.substr(0, whole.size() - inField->problem().size() - 2);
    return fmt::format("{}: {}", place.substr(place.rfind(' ') + 1), inField->problem());
}

/// As fine as the finer and as long as the longer, around the first one's middle.
Axis cover(const std::vector<Grid>& grids, Axis Grid::* which) {
    double step = INFINITY;
    double length = 0;
    for (const Grid& grid : grids) {
        const Axis& axis = grid.*which;
        step = std::min(step, axis.step);
        length = std::max(length, axis.step * static_cast<double>(axis.count));
    }
    return Axis::around((grids.front().*which).middle(), step,
                        static_cast<std::size_t>(std::ceil(length / step - 1e-6)));
}

/// Unlike its peak, the mean of a speckled scene follows small losses.
Figure meanLevel(const Raster& raster) {
    std::vector<Complex> values;
    const auto rows = divideUp<std::size_t>(1 << 20, raster.width());
    double power = 0;
    for (std::size_t y = 0; y < raster.height(); y += rows) {
        const PixelRect strip{0, y, raster.width(), std::min(rows, raster.height() - y)};
        values.resize(strip.width * strip.height);
        raster.read(strip, values);
        for (const Complex value : values) {
            power += powerOf(value);
        }
    }
    const auto cells = static_cast<double>(raster.width() * raster.height());
    return {"mean_level", "Mean level", toDecibels(power / cells), "dB"};
}

std::vector<Figure> figuresOf(const RunResult& result, std::size_t mostTargets) {
    const Report& report = result.report;
    std::vector<Figure> figures = report.figures;
    // The time differs from run to run, and a sweep's outputs must not.
    std::erase_if(figures, [](const Figure& figure) {
        return figure.key == "seconds" || !figure.word.empty();
    });
    if (!result.rasters.empty() && !result.rasters.front()->info().isLinear) {
        figures.push_back(meanLevel(*result.rasters.front()));
    }
    for (std::size_t index = 0; index < std::min(report.targets.size(), mostTargets); ++index) {
        for (Figure figure : report.targets[index].figures) {
            figure.key = fmt::format("target.{}.{}", index + 1, figure.key);
            figure.label = report.targets[index].title + ": " + figure.label;
            figures.push_back(std::move(figure));
        }
    }
    return figures;
}

} // namespace

Sweep::Sweep(const Kind& kind, std::shared_ptr<const Plan> plan, Settings settings,
             RunContext context)
    : kind_(kind), plan_(std::move(plan)), settings_(std::move(settings)),
      context_(std::move(context)), problems_(plan_->size()) {
    settings_.ended.resize(plan_->size());
    context_.datasets.clear();
    context_.products.clear();
    context_.onFrame = {};
    context_.onPlots = {};
    checkPoints();
}

void Sweep::checkPoints() {
    std::vector<Grid> grids(plan_->size());
    std::mutex mutex;
    tbb::parallel_for(std::size_t{0}, plan_->size(), [&](std::size_t point) {
        throwIfStopped(context_.stop);
        if (settings_.ended[point]) {
            return;
        }
        const Scenario scenario = plan_->scenario(point);
        {
            const std::scoped_lock lock(mutex);
            inputs_.add(scenario);
        }
        try {
            grids[point] = kind_.sweeps->grid(scenario, context_.readPicture);
        } catch (const InputError& error) {
            problems_[point] = problemOf(error);
        }
    });
    if (std::ranges::none_of(problems_, &std::string::empty)) {
        throw nothingPossible(*plan_, problems_.front());
    }
    if (settings_.images || settings_.truth) {
        std::erase(grids, Grid{});
        shareGrid(grids);
    }
}

void Sweep::shareGrid(const std::vector<Grid>& grids) {
    const Grid wanted{cover(grids, &Grid::x), cover(grids, &Grid::y)};
    std::optional<std::size_t> first;
    for (std::size_t point = 0; point < plan_->size(); ++point) {
        if (!problems_[point].empty()) {
            continue;
        }
        Scenario scenario = plan_->scenario(point);
        const Grid grid = kind_.sweeps->fixGrid(scenario, wanted);
        if (!first) {
            first = point;
            grid_ = grid;
        } else if (grid != grid_) {
            throw InputError(fmt::format(
                "a dataset stacks its images on one grid, but {} and {} set different ones; sweep "
                "another field, or write the table alone",
                plan_->describe(*first), plan_->describe(point)));
        }
    }
    wantedGrid_ = wanted;
}

Scenario Sweep::scenario(std::size_t point) const {
    Scenario scenario = plan_->scenario(point);
    if (wantedGrid_) {
        kind_.sweeps->fixGrid(scenario, *wantedGrid_);
    }
    return scenario;
}

void Sweep::resume(const std::function<void(const Point&)>& onPoint) {
    const std::string identity = fmt::format(
        "{} {} {} {}\n{}{}", context_.backend->name(), settings_.images, settings_.truth,
        settings_.shrink != nullptr, plan_->text(), toToml(plan_->base()));
    journal_.emplace(settings_.keepBeside, inputs_.key(identity, context_.stop))
        .recover(
            [&](std::size_t point, std::string_view bytes) {
                settings_.ended.at(point) = true;
                ++resumed_;
                onPoint(unpack(bytes).point);
            },
            context_.stop);
}

/// The samples lie on the disk twice while the dataset is put together.
void Sweep::requireRoom(std::size_t points) const {
    const std::size_t cellBytes =
        (settings_.images ? sizeof(Complex) : 0) + (settings_.truth ? sizeof(float) : 0);
    const auto bytes =
        static_cast<double>((2 * points + resumed_) * grid_.x.count * grid_.y.count * cellBytes);
    std::error_code error;
    const fs::space_info disk = fs::space(fs::absolute(settings_.keepBeside).parent_path(), error);
    if (!error && disk.capacity > 0 && bytes > static_cast<double>(disk.available)) {
        throw std::runtime_error(fmt::format(
            "{}: the sweep needs {:.3f} GB, but its disk has {:.3f} GB free; make room, write "
            "elsewhere, or make the images smaller",
            settings_.keepBeside.string(), bytes / 1e9, static_cast<double>(disk.available) / 1e9));
    }
}

/// Null if no dataset needs one.
std::shared_ptr<const Raster> Sweep::imageOf(const RunResult& result) const {
    if (!wantedGrid_) {
        return nullptr;
    }
    RunContext quiet = context_;
    quiet.onProgress = {};
    quiet.team = nullptr;
    return kind_.sweeps->image != nullptr ? kind_.sweeps->image(result, quiet)
                                          : result.rasters.at(0);
}

Sample Sweep::conclude(std::size_t point, const Scenario& scenario, const RunResult& result,
                       const std::shared_ptr<const Raster>& image) {
    const std::size_t mostTargets = mostMeasuredTargets / plan_->size();
    Sample sample{{point, {}, figuresOf(result, mostTargets), result.report.warnings}};
    if (result.report.targets.size() > mostTargets) {
        sample.point.warnings.push_back(fmt::format(
            "A sweep of this length reports only on the first {} targets.", mostTargets));
    }
    if (settings_.shrink && !result.rasters.empty()) {
        sample.point.thumbnail = settings_.shrink(point, *result.rasters.front());
    }
    if (image) {
        sample.grid = {image->info().x, image->info().y};
        sample.image = settings_.images ? image : nullptr;
    }
    if (settings_.truth && kind_.sweeps->truth != nullptr) {
        sample.truth = kind_.sweeps->truth(scenario, result, context_.readPicture);
    }
    inputs_.requireUnchanged(scenario);
    if (settings_.onResult) {
        settings_.onResult(point, result);
    }
    return sample;
}

std::function<Sample()> Sweep::compute(std::size_t point, const RunContext& context) {
    try {
        const Scenario scenario = this->scenario(point);
        RunResult result = kind_.run(scenario, context);
        const std::shared_ptr<const Raster> image = imageOf(result);
        return [this, point, scenario, image, result = std::move(result)] {
            return conclude(point, scenario, result, image);
        };
    } catch (const InputError& error) {
        inputs_.requireUnchanged(plan_->scenario(point));
        return [point, problem = problemOf(error)] { return Sample{{point, problem}}; };
    }
}

void Sweep::run(const std::function<void(const Point&)>& onPoint) {
    if (!settings_.keepBeside.empty() && (!context_.team || context_.team->leads())) {
        resume(onPoint);
    }
    std::vector<std::size_t> missing;
    for (std::size_t point = 0; point < plan_->size(); ++point) {
        if (!settings_.ended[point] && problems_[point].empty()) {
            missing.push_back(point);
        } else if (!settings_.ended[point]) {
            onPoint({point, problems_[point]});
        }
    }
    if (journal_) {
        requireRoom(missing.size());
    }
    if (context_.team) {
        share(missing, onPoint);
    } else {
        runInTurn(missing, onPoint);
    }
}

void Sweep::runInTurn(const std::vector<std::size_t>& points,
                      const std::function<void(const Point&)>& onPoint) {
    // Its destructor waits, so that a point which has run is kept whatever ends the next one.
    std::future<void> last = std::async(std::launch::deferred, [] {});
    for (std::size_t done = 0; done < points.size(); ++done) {
        throwIfStopped(context_.stop);
        RunContext context = context_;
        if (context_.onProgress) {
            context.onProgress = [&](double fraction) {
                context_.onProgress((static_cast<double>(done) + fraction) /
                                    static_cast<double>(points.size()));
            };
        }
        std::function<Sample()> rest = compute(points[done], context);
        last.get();
        last = std::async(std::launch::async, [&, rest = std::move(rest)] {
            const Sample sample = rest();
            if (journal_ && sample.point.problem.empty()) {
                journal_->add(sample.point.index, pack(sample));
            }
            onPoint(sample.point);
        });
    }
    last.get();
}

void Sweep::share(const std::vector<std::size_t>& points,
                  const std::function<void(const Point&)>& onPoint) {
    Parts parts{.plan = fmt::format("{} points\n{}", plan_->size(), plan_->text()),
                .count = plan_->size(),
                .compute = [&](std::size_t point,
                               const RunContext& alone) { return pack(compute(point, alone)()); },
                .take =
                    [&](std::size_t index, std::string_view bytes) {
                        const Point point = unpack(bytes).point;
                        if (journal_ && point.problem.empty()) {
                            journal_->add(index, bytes);
                        }
                        onPoint(point);
                    },
                .keptByTaker = true,
                .inAnyOrder = true,
                .finished = std::vector(plan_->size(), true)};
    for (const std::size_t point : points) {
        parts.finished[point] = false;
    }
    context_.team->share(parts, context_);
}

void Sweep::writeDataset(const Results& results, const fs::path& file) {
    if (!journal_) {
        throw std::logic_error("a dataset is put together from kept points");
    }
    Scenario base = plan_->base();
    if (wantedGrid_) {
        kind_.sweeps->fixGrid(base, *wantedGrid_);
    }
    sweep::writeDataset(file, results, *journal_, base, context_, kind_.sweeps->rowsShift);
}

void Sweep::finish() {
    if (journal_) {
        journal_->discard();
    }
}

} // namespace cw::sweep
