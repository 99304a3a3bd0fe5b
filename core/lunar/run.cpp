#include "core/lunar/run.hpp"

#include "core/io/atomic_file.hpp"
#include "core/lunar/fields.hpp"
#include "core/lunar/focus/sharing.hpp"
#include "core/lunar/products/files.hpp"
#include "core/lunar/products/overview.hpp"
#include "core/run/blocks.hpp"
#include "core/run/team.hpp"
#include "core/scenario/words.hpp"

namespace cw::lunar {
namespace {

namespace fs = std::filesystem;

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

double pixelsOf(const TrackGrid& grid) {
    return static_cast<double>(grid.x.pixels.count * grid.y.pixels.count);
}

Report reportOn(const Collect& collect, const TrackGrid& grid, const Sweep& sweep) {
    const auto count = [](const char* key, const char* label, std::size_t value) {
        return Figure{key, label, static_cast<double>(value), ""};
    };
    Report report = collect.report();
    append(report.figures, {count("image_width", "Pixels along the track", grid.x.pixels.count),
                            count("image_height", "Pixels across the track", grid.y.pixels.count),
                            count("map_width", "Cells along the track", grid.x.cells().count),
                            count("map_height", "Cells across the track", grid.y.cells().count),
                            count("looks", "Pixels in a cell", grid.x.looks * grid.y.looks),
                            {"images_size", "Complex images' size",
                             pixelsOf(grid) * polarisations * sizeof(Complex), "B"}});
    constexpr double developingSeconds = 4e-9;
    const Cost focusing = splitCost(developingSeconds * pixelsOf(grid) / 8,
                                    pixelPulseSeconds * pixelPulsesOf(collect, grid, sweep));
    report.cost.coreSeconds += focusing.coreSeconds;
    report.cost.gpuSeconds += focusing.gpuSeconds;
    return report;
}

bool isGeoTiff(const fs::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    return extension == ".tif" || extension == ".tiff";
}

Products chooseProducts(const RunContext& context) {
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    return {context.products.empty() || asked("maps"), asked("images"), asked("recording")};
}

bool writesFiles(const RunContext& context) {
    return !context.datasets.empty() && (!context.team || context.team->leads());
}

/// Refuses now what would otherwise fail after hours.
void checkFiles(const Subject& subject) {
    const Products& products = subject.products;
    const TrackGrid& grid = subject.grid;
    const std::vector<fs::path>& files = subject.context.datasets;
    const bool fitsOneGeoTiff = products.maps != products.images && !products.recording;
    for (const fs::path& file : files) {
        if (isGeoTiff(file) && (!products.needFocusing() ||
                                (!fitsOneGeoTiff && std::ranges::all_of(files, isGeoTiff)))) {
            throw InputError(file.string() + ": a GeoTIFF holds either the maps or the images; "
                                             "ask for one of them, or write HDF5");
        }
        if (isGeoTiff(file)) {
            maps::openProjection(grid.projection().definition(), Frame::moon);
        }
        const std::size_t cells = grid.x.cells().count * grid.y.cells().count;
        const std::size_t pixels = grid.x.pixels.count * grid.y.pixels.count;
        AtomicFile(file).reserve(
            (products.needFocusing() ? cells * layers.size() * sizeof(float) : 0) +
            (products.images ? pixels * polarisations * sizeof(Complex) : 0));
    }
}

void writeFiles(const Subject& subject, Checkpoint* strips) {
    for (const fs::path& file : subject.context.datasets) {
        if (isGeoTiff(file) && strips != nullptr) {
            writeGeoTiff(file, subject, *strips);
        } else {
            writeDataset(file, subject, strips);
        }
    }
}

/// Gathers the strips of a run for its result.
class Gatherer {
public:
    explicit Gatherer(const Subject& subject)
        : overview_(
              std::make_shared<Overview>(subject.grid, subject.collect, subject.context.memory)),
          context_(&subject.context) {}

    [[nodiscard]] std::size_t bytes() const { return overview_->bytes(); }

    void add(const Strip& strip) {
        overview_->add(strip);
        pixelPulses_ += strip.pixelPulses;
        pixelPulsesByMethod_[strip.method] += strip.pixelPulses;
        ++strips_;
        frames_.offer(*context_, [this] { return overview_->raster(layers.front()); });
    }

    [[nodiscard]] double strips() const { return strips_; }

    void fill(RunResult& result, std::vector<Measurement> targets) const {
        addFigures(result.report);
        result.rasters = {overview_->raster(layers.front()), overview_->raster(layers.back())};
        for (const Layer& layer : std::span(layers).subspan(1, layers.size() - 2)) {
            const bool isSigned = layer.scale == Layer::Scale::signedPower;
            result.views.push_back({isSigned ? "Stokes parameters" : "Circular senses",
                                    layer.shownTitle(),
                                    [overview = overview_, &layer](const RunContext&) {
                                        return overview->raster(layer);
                                    }});
        }
        result.report.targets = targets;
        for (Measurement& target : result.report.targets) {
            target.plots.clear();
        }
        const double reach = 2 * result.rasters.front()->info().x.values.step;
        result.measure = [overview = overview_, targets = std::move(targets), reach](double x,
                                                                                     double y) {
            const auto gap = [&](const Measurement& m) { return std::hypot(m.x - x, m.y - y); };
            const auto nearest = std::ranges::min_element(targets, {}, gap);
            return nearest != targets.end() && gap(*nearest) < reach ? *nearest
                                                                     : overview->measure(x, y);
        };
    }

private:
    void addFigures(Report& report) const {
        append(report.figures, overview_->figures());
        report.figures.push_back({"strips", "Strips", strips_, ""});
        if (!overview_->hasData()) {
            report.warnings.emplace_back("no pixel is lit well enough to have data; move the "
                                         "image into the swath, or lower image.least_gain");
            return;
        }
        const auto method = static_cast<std::size_t>(
            std::ranges::max_element(pixelPulsesByMethod_, {}, [](const auto& entry) {
                return entry.second;
            })->first);
        append(report.figures, {{"pixel_pulses", "Pixel-pulses", pixelPulses_, ""},
                                {"method", "Method", static_cast<double>(method), "", std::nullopt,
                                 fields().image.method.choices.at(method)}});
    }

    std::shared_ptr<Overview> overview_;
    const RunContext* context_;
    FramePacer frames_;
    double strips_ = 0;
    double pixelPulses_ = 0;
    std::map<sar::Method, double> pixelPulsesByMethod_;
};

void focus(const Subject& subject, const Processor& processor, const Inputs& inputs,
           RunResult& result) {
    const bool keepPixels = subject.products.images && !subject.context.datasets.empty();
    Gatherer gatherer(subject);
    TargetMeter meter(processor);
    RunContext context = subject.context;
    context.memory -= context.memory > gatherer.bytes() ? gatherer.bytes() : 0;
    StripTakers takers{
        [&](Columns columns, Pulses& pulses) { meter.measureWithin(columns, pulses, context); },
        {},
        [&](const Strip& strip) { gatherer.add(strip); }};
    std::optional<Checkpoint> checkpoint;
    if (writesFiles(context)) {
        checkpoint.emplace(subject.scenario, inputs, subject.grid, keepPixels, context)
            .recover(takers.show);
        takers.store = [&](const Strip& strip) { checkpoint->add(strip); };
    }
    const double resumed = gatherer.strips();
    const std::size_t done = checkpoint ? checkpoint->columns() : 0;
    if (context.team) {
        const auto take = [&](const Strip& strip) {
            if (checkpoint) {
                checkpoint->add(strip);
            }
            gatherer.add(strip);
        };
        shareStrips(processor, done, keepPixels, meter, take, context);
    } else {
        processor.focus({done, subject.grid.x.pixels.count - done}, keepPixels, takers, context);
    }
    gatherer.fill(result, meter.finish(context));
    if (resumed > 0) {
        result.report.figures.push_back({"resumed", "Strips from an earlier run", resumed, ""});
    }
    if (context.onFrame) {
        context.onFrame(result.rasters.front());
    }
    if (checkpoint) {
        writeFiles(subject, &*checkpoint);
        checkpoint->discard();
    }
}

} // namespace

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    const Collect collect(scenario, fields().collect);
    const TrackGrid grid(scenario, collect);
    return reportOn(collect, grid, Sweep(collect, grid.projection()));
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    Inputs inputs;
    inputs.add(scenario);
    const Collect collect(scenario, fields().collect);
    const Processor processor(scenario, collect);
    const Subject subject{scenario, context, collect, processor.grid(), chooseProducts(context)};
    if (writesFiles(context)) {
        checkFiles(subject);
    }
    RunResult result{reportOn(collect, processor.grid(), processor.lighting().sweep())};
    if (subject.products.needFocusing()) {
        focus(subject, processor, inputs, result);
        const Report recovery = collect.recovery();
        append(result.report.figures, recovery.figures);
        append(result.report.warnings, recovery.warnings);
    } else {
        if (context.team) {
            context.team->workAlone("a recording is simulated and written in order");
        }
        writeFiles(subject, nullptr);
    }
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

} // namespace cw::lunar
