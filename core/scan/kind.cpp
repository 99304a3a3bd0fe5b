#include "core/scan/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/run/sweep_support.hpp"
#include "core/run/team.hpp"
#include "core/sar/analysis/point_analysis.hpp"
#include "core/sar/model/support.hpp"
#include "core/sar/produce.hpp"
#include "core/scan/fields.hpp"
#include "core/scan/files/scan_files.hpp"
#include "core/scan/volume.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace cw::scan {
namespace {

using Files = std::vector<std::filesystem::path>;

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return Setup(scenario).report();
}

/// Beside a rail, the points. Under a plane, those that lie in the slice.
sar::SceneTruth truthOf(const Scan& scan, double depth) {
    const Setup& setup = scan.setup();
    sar::SceneTruth truth;
    for (const Target& target : setup.targets()) {
        const Vec3 place{target.center.x, target.center.y, 0};
        const double off = setup.layout().isPlanar ? depth + target.center.z : 0;
        if (target.shape == Target::Shape::point && std::abs(off) <= setup.depths().step / 2) {
            truth.points.push_back({place + Vec3{0, 0, off}, place, place, target.crossSection});
        }
    }
    return truth;
}

void analyse(const Scan& scan, const sar::Collection& collection, double depth,
             const RunContext& context, RunResult& result) {
    sar::Aperture aperture(collection, scan.settings(), nullptr);
    if (scan.tapersSamples()) {
        std::vector<double>& weights = aperture.pulseWeights;
        std::ranges::transform(sar::samplePulses(collection.pulses, weights.size()),
                               weights.begin(), [&](std::size_t q) { return scan.weights()[q]; });
        const double total = std::reduce(weights.begin(), weights.end());
        std::ranges::for_each(weights, [&](double& weight) { weight /= total; });
    }
    const auto analysis = std::make_shared<const sar::PointAnalysis>(
        result.rasters.front(), std::move(aperture), truthOf(scan, depth));
    result.report.targets = analysis->measureKnown(context.stop);
    result.measure = [analysis](double x, double y) { return analysis->measureNear(x, y); };
}

sar::Products productsOf(const Scan& scan, const RunContext& context) {
    sar::Products products =
        sar::chooseProducts(context, !scan.setup().recorded(), scan.settings().keepPairs);
    if (scan.tapersSamples() && products.image && products.cube) {
        if (!context.products.empty() && !context.datasets.empty()) {
            throw InputError("--products: the window of a planar scan would taper its cube too; "
                             "write the cube in a run of its own");
        }
        products.cube = false;
    }
    return products;
}

/// The image, with a planar scan `depth` above it, and the files that hold it or the cube.
void focus(const Scan& scan, double depth, const RunContext& context, RunResult& result) {
    const sar::Products products = productsOf(scan, context);
    const auto reader = scan.reader(depth, products.image);
    const std::optional<sar::Simulation> model =
        products.scene && !context.datasets.empty() ? scan.simulation(depth) : std::nullopt;
    const sar::Images images =
        sar::produce({scan.setup().scenario(), scan.remainderOf(context), reader->collection(),
                      scan.settings(), model ? &*model : nullptr, products},
                     {reader.get(), std::nullopt, scan.imageInfo(depth)}, result.report);
    if (images.sum) {
        result.rasters = {images.sum};
        analyse(scan, reader->collection(), depth, context, result);
    }
}

void focusPlane(const std::shared_ptr<const Scan>& scan, bool writesVolume, RunContext context,
                RunResult& result) {
    const sar::Method method = scan->settings().method;
    const auto quick = std::make_shared<const Volume>(scan, true);
    const auto volume = method == sar::Method::automatic || method == sar::Method::omegaK
                            ? quick
                            : std::make_shared<const Volume>(scan, false);
    if (writesVolume) {
        if (const auto team = std::exchange(context.team, nullptr)) {
            team->workAlone("omega-k makes a volume's slices together");
        }
        for (const std::filesystem::path& file : std::exchange(context.datasets, {})) {
            volume->write(file, context);
        }
        context.products = {"image"};
    }
    const auto wanted = given(scan->setup().scenario(), fields().volume.depth);
    const double depth = wanted ? *wanted : quick->bestDepth(context);
    result.report.figures.push_back({"depth", "Depth of the image", depth, "m"});
    focus(*scan, depth, context, result);
    result.views = Volume::views(volume);
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    const auto scan = std::make_shared<const Scan>(scenario, context);
    const bool isPlanar = scan->setup().layout().isPlanar;
    const bool writesVolume = std::ranges::count(context.products, "volume") > 0;
    if (writesVolume && (!isPlanar || context.products.size() > 1)) {
        throw InputError(isPlanar ? "--products: a volume takes a file of its own; ask for it alone"
                                  : "--products: only a planar scan has a volume; leave it out");
    }
    RunResult result{scan->setup().report()};
    if (isPlanar) {
        focusPlane(scan, writesVolume, context, result);
    } else {
        focus(*scan, 0, context, result);
    }
    const std::string title = "Range profiles";
    result.views.push_back({"Sweeps", title, [=](const RunContext& /*context*/) {
                                const Setup& setup = scan->setup();
                                return rangeProfiles(setup.scenario(), scan->sweeps(),
                                                     setup.layout(), setup.reach(), title);
                            }});
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

Grid gridOf(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    const sar::ImageGrid grid = Setup(scenario).settings().grid;
    return {grid.x, grid.y};
}

Grid fixGrid(Scenario& scenario, const Grid& wanted) {
    const sar::ImageFields& f = fields().image;
    const auto fix = [&](const Field& field, Value value) {
        if (scenario.isAuto(field)) {
            scenario.set(field, std::move(value));
        }
    };
    fix(f.spacing, wanted.x.step);
    fix(f.width, static_cast<std::int64_t>(wanted.x.count));
    fix(f.height, static_cast<std::int64_t>(wanted.y.count));
    fix(f.centerX, wanted.x.middle());
    fix(f.centerY, wanted.y.middle());
    return gridOf(scenario, {});
}

Scenario scenarioFor(const Files& files) {
    Scenario scenario(fields().schema);
    scenario.set(fields().input.files, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Scenario> adopt(const Files& files) {
    return isScan(files) ? std::optional(scenarioFor(files)) : std::nullopt;
}

std::optional<Description> describe(const std::filesystem::path& file) {
    if (!isScan({file})) {
        return describeVolume(file);
    }
    const auto scan = readScan({file.string()}, {});
    Description lines{{"Format", scan->format},
                      {"Sweeps", fmt::format("{} of {} {} samples", scan->count(), scan->length,
                                             scan->isReal ? "real" : "complex")}};
    if (!scan->parameter.empty()) {
        lines.emplace_back("S-parameter", scan->parameter);
    }
    if (!scan->frequency.empty()) {
        lines.emplace_back("Frequencies",
                           fmt::format("{} to {}", formatFigure(scan->frequency.front(), "Hz"),
                                       formatFigure(scan->frequency.back(), "Hz")));
    }
    lines.emplace_back("Positions", scan->places.position.empty() ? "not given" : "given");
    for (const std::string& warning : scan->warnings) {
        lines.emplace_back("Warning", warning);
    }
    return lines;
}

} // namespace

const Kind& kind() {
    static const SweepSupport sweeps{.leadingFigures = {"peak_level", "peak_x", "peak_y",
                                                        "range_resolution",
                                                        "cross_range_resolution"},
                                     .grid = gridOf,
                                     .fixGrid = fixGrid,
                                     .usualSweep = {"path.permittivity", "1:9:x9"}};
    static const Kind scan{.schema = &fields().schema,
                           .products = {"cube", "scene", "image", "volume"},
                           .rasterProducts = {"image", "volume"},
                           .check = check,
                           .run = run,
                           .adopt = adopt,
                           .describe = describe,
                           .sweeps = &sweeps,
                           .sharesWork = true};
    return scan;
}

std::optional<Scenario> adoptToFocus(const Files& files) {
    return mayBeScan(files) ? std::optional(scenarioFor(files)) : std::nullopt;
}

} // namespace cw::scan
