#include "core/scatter/rcs/study.hpp"

#include "core/image/point_measure.hpp"
#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"
#include "core/run/provenance.hpp"
#include "core/run/team.hpp"
#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/mesh.hpp"
#include "core/scatter/rcs/comparison.hpp"
#include "core/scatter/rcs/curves.hpp"
#include "core/scatter/rcs/dataset.hpp"
#include "core/scatter/rcs/figures.hpp"
#include "core/scatter/rcs/range_profiles.hpp"
#include "core/scatter/rcs/table.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <list>
#include <numeric>

namespace cw::scatter {
namespace {

using namespace rcs;
using Clock = std::chrono::steady_clock;

struct Products {
    bool crossSections = true;
    bool profiles = false;
    bool images = false;
};

/// Those named, or all that the setup can give.
Products productsOf(const Setup& setup, const std::vector<std::string>& names) {
    if (names.empty()) {
        return {true, setup.hasProfiles(), setup.hasImage()};
    }
    for (const std::string& name : names) {
        if (name != "rcs" && name != "profiles" && name != "isar") {
            throw InputError(fmt::format("--products: {} belongs to a study of the field; use rcs, "
                                         "profiles or isar",
                                         name));
        }
        if (name != "rcs" && !setup.hasProfiles()) {
            throw InputError(
                fmt::format("--products: {} needs a band of 8 frequencies or more; set "
                            "band.bandwidth",
                            name));
        }
        if (name == "isar" && !setup.hasImage()) {
            throw InputError("--products: isar needs 8 angles or more, over which the bodies turn "
                             "towards the radar; sweep phi or theta");
        }
    }
    const auto asked = [&](const char* name) { return std::ranges::count(names, name) > 0; };
    return {asked("rcs"), asked("profiles"), asked("isar")};
}

bool hasMap(const Setup& setup) {
    return setup.sweepsBothAngles() || (setup.directions() > 1 && setup.hasProfiles());
}

Report reportOf(const Setup& setup, const Products& products) {
    Report report = rcs::reportOf(setup);
    if (products.profiles || products.images) {
        reportProfiles(setup, report);
    }
    if (products.images) {
        reportImage(setup, report);
    }
    return report;
}

void requireMemory(const Setup& setup, const Products& products, const RunContext& context) {
    const auto directions = static_cast<double>(setup.directions());
    const double samples = directions * static_cast<double>(setup.frequency.count);
    // Beside the echoes there are a map of them, and one polarisation on its way to a file.
    const double bytes = bytesOfMesh(setup.world->vertices.size(), setup.world->triangles.size()) +
                         directions * 2 * sizeof(AspectPair) +
                         samples * static_cast<double>(setup.tracing.orders() * sizeof(Scattering) +
                                                       2 * sizeof(Complex)) +
                         (products.profiles ? 3 * bytesOfProfiles(setup) : 0) +
                         (products.images ? IsarPlan(setup).bytes() : 0);
    itemsInMemory({bytes, 1}, *context.backend, context.memory,
                  "the meshes, the sweeps, the band or the image");
}

/// A run's files, which are opened before the computing starts.
struct Files {
    Files(const Scenario& scenario, const RunContext& context) {
        if (context.team && !context.team->leads()) {
            return;
        }
        for (const std::filesystem::path& path : context.datasets) {
            if (lowerCase(path.extension().string()) == ".csv") {
                tables.emplace_back(path, std::vector<std::string>());
            } else {
                hdf5::Writer& out = datasets.emplace_back(path);
                writeProvenance(provenanceOf(scenario, context), out.file, out.output);
            }
        }
    }

    void write(const Solution& solution, const Products& products, double reach,
               const RunContext& context) {
        for (CsvWriter& table : tables) {
            writeTable(table, solution, context);
        }
        for (hdf5::Writer& out : datasets) {
            if (products.crossSections) {
                storeCrossSections(out, solution, context);
            }
            if (products.profiles) {
                storeProfiles(out, solution, reach, context);
            }
            if (products.images) {
                storeImages(out, solution, IsarPlan(solution.setup), context);
            }
            out.file.close();
        }
        std::ranges::for_each(tables, &CsvWriter::commit);
        std::ranges::for_each(datasets, [](hdf5::Writer& out) { out.output.commit(); });
    }

    std::list<CsvWriter> tables;
    std::list<hdf5::Writer> datasets;
};

bool showsCurves(const Setup& setup, const Products& products) {
    const bool hasRaster = products.images || (products.profiles && setup.directions() > 1) ||
                           (products.crossSections && hasMap(setup));
    return !hasRaster ||
           (products.crossSections && setup.scenario.flag(fields().rcs.imaging.curves));
}

/// Shows the first block at once, and then spends at most a tenth of the time on previews.
Solver::OnEchoes previewer(const Setup& setup, const Products& products,
                           const RunContext& context) {
    if (products.images && !showsCurves(setup, products)) {
        return [&, whole = IsarPlan(setup), pacer = FramePacer()](const Echoes& echoes,
                                                                  std::size_t finished) mutable {
            pacer.offer(context, [&] {
                const IsarPlan plan = whole.before(finished, setup.window);
                return plan.directions.empty()
                           ? nullptr
                           : isarImage(setup, echoes, plan, {setup.polarisation}, context);
            });
        };
    }
    if (!context.onPlots) {
        return {};
    }
    return [&, next = Clock::time_point()](const Echoes& echoes, std::size_t finished) mutable {
        const Clock::time_point start = Clock::now();
        if (start >= next && finished > 0) {
            context.onPlots(unfinishedPlots(setup, echoes, finished));
            next = start + std::max<Clock::duration>(10 * (Clock::now() - start),
                                                     std::chrono::milliseconds(150));
        }
    };
}

using MakeRaster = std::function<std::shared_ptr<const Raster>(const Channel&, const RunContext&)>;

/// None is made yet. Those of the chosen polarisation become a run's rasters, and the rest its
/// views.
struct Images {
    std::vector<LazyRaster> chosen;
    std::vector<LazyRaster> others;

    void add(const Setup& setup, std::span<const std::size_t> orders, const std::string& name,
             const MakeRaster& make) {
        const auto imageOf = [&](const std::string& group, const Channel& channel) {
            return LazyRaster{group, fmt::format("{}, {}", name, channel.label()),
                              [=](const RunContext& later) { return make(channel, later); }};
        };
        for (const Polarisation polarisation : polarisations) {
            if (isShown(setup, polarisation)) {
                (polarisation == setup.polarisation ? chosen : others)
                    .push_back(imageOf(name, {polarisation}));
            }
        }
        for (const Polarisation polarisation : polarisations) {
            for (const std::size_t order : orders) {
                if (isShown(setup, polarisation)) {
                    others.push_back(imageOf(name + " by bounces", {polarisation, order}));
                }
            }
        }
    }
};

Images imagesOf(const std::shared_ptr<const Solution>& solution, const Products& products,
                std::span<const std::size_t> orders, double reach) {
    const Setup& setup = solution->setup;
    Images images;
    if (products.images) {
        images.add(setup, orders, "ISAR image",
                   [=, plan = IsarPlan(setup)](const Channel& channel, const RunContext& in) {
                       return isarImage(solution->setup, solution->echoes, plan, channel, in);
                   });
    }
    if (products.crossSections && hasMap(setup)) {
        images.add(setup, orders, nameOf(setup), [=](const Channel& channel, const RunContext&) {
            return crossSectionMap(*solution, channel);
        });
    }
    if (products.profiles && setup.cut().count() > 1) {
        images.add(setup, orders, "Range profiles",
                   [=](const Channel& channel, const RunContext& in) {
                       return rangeProfiles(*solution, channel, reach, in);
                   });
    }
    return images;
}

void addPictures(const std::shared_ptr<const Solution>& solution, const Products& products,
                 double reach, const RunContext& context, RunResult& result) {
    const Setup& setup = solution->setup;
    Images images = imagesOf(solution, products, ordersIn(solution->echoes), reach);
    for (const LazyRaster& image : images.chosen) {
        result.rasters.push_back(image.make(context));
    }
    result.views = std::move(images.others);
    if (products.images) {
        reportImagePeak(*result.rasters.front(), result.report);
        result.measure = [raster = result.rasters.front()](double x, double y) {
            return image::measurePoint(*raster, x, y, 8, {});
        };
    }
    if (products.crossSections && showsCurves(setup, products)) {
        result.plots = crossSectionPlots(*solution);
    }
    if (products.profiles && showsCurves(setup, products)) {
        std::ranges::move(profilePlots(*solution, reach), std::back_inserter(result.plots));
    }
}

} // namespace

Report checkRcs(const Scenario& scenario) {
    const Setup setup(scenario);
    return reportOf(setup, productsOf(setup, {}));
}

RunResult outlineOfRcs(const Scenario& scenario, const std::vector<std::string>& names) {
    const auto unsolved = std::make_shared<const Solution>(Solution{Setup(scenario)});
    const Setup& setup = unsolved->setup;
    const Products products = productsOf(setup, names);
    std::vector<std::size_t> orders(setup.tracing.splits ? setup.tracing.orders() : 0);
    std::iota(orders.begin(), orders.end(), 0);
    const Images images = imagesOf(unsolved, products, orders, 0);
    RunResult outline;
    outline.views = images.chosen;
    std::ranges::copy(images.others, std::back_inserter(outline.views));
    if (showsCurves(setup, products)) {
        outline.plots = blankPlots(setup, products.crossSections, products.profiles);
    }
    return outline;
}

RunResult runRcs(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    const auto solution = std::make_shared<Solution>(Solution{Setup(scenario)});
    const Setup& setup = solution->setup;
    const Products products = productsOf(setup, context.products);
    RunResult result{reportOf(setup, products)};
    requireMemory(setup, products, context);
    Files files(scenario, context);

    Solver solver(setup.world, setup.tracing, context.backend);
    const double share = setup.references.empty() ? 1 : 0.95;
    solution->echoes =
        solveAll(solver, setup, partOf(context, 0, share), previewer(setup, products, context));
    reportEchoes(*solution, result.report);
    score(*solution, solver, partOf(context, share, 1), result.report);

    const double reach = products.profiles ? reachOf(*solution, context) : 0;
    addPictures(solution, products, reach, context, result);
    result.found = listingOf(*solution);
    files.write(*solution, products, reach, context);
    if (context.onProgress) {
        context.onProgress(1);
    }
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

std::vector<Aspect> transmittersOf(const Scenario& scenario) {
    const Setup setup(scenario);
    std::vector<Aspect> all(setup.mode == Mode::fixedTransmitter ? 1 : setup.directions());
    for (std::size_t direction = 0; direction < all.size(); ++direction) {
        all[direction] = setup.pairOf(direction).transmitter;
    }
    return all;
}

double middleFrequencyOf(const Scenario& scenario) {
    return Setup(scenario).middleFrequency();
}

Grid gridOfRcs(const Scenario& scenario) {
    const Setup setup(scenario);
    if (setup.hasImage()) {
        const Plane plane = IsarPlan(setup).plane;
        return {plane.x, plane.y};
    }
    const RasterInfo map = mapInfo(setup, {});
    return {map.x.values, map.y.values};
}

Grid fixGridOfRcs(Scenario& scenario, const Grid& wanted) {
    const Setup setup(scenario);
    const RcsFields& f = fields().rcs;
    const auto fix = [&](const Field& field, Value value) {
        if (scenario.isAuto(field)) {
            scenario.set(field, std::move(value));
        }
    };
    if (setup.hasImage()) {
        fix(f.imaging.spacing, wanted.x.step);
        fix(f.imaging.width, static_cast<std::int64_t>(wanted.x.count));
        fix(f.imaging.height, static_cast<std::int64_t>(wanted.y.count));
        fix(f.imaging.centerX, wanted.x.middle());
        fix(f.imaging.centerY, wanted.y.middle());
        return gridOfRcs(scenario);
    }
    if (!hasMap(setup)) {
        throw InputError(
            "this study gives curves, and no image for a sweep's dataset to stack; add "
            "--products metrics, or set band.bandwidth");
    }
    fix((setup.cutsAlongTheta() ? f.theta : f.phi).step, wanted.x.step);
    if (setup.sweepsBothAngles()) {
        fix(f.theta.step, wanted.y.step);
    } else if (setup.frequency.count > 1) {
        fix(f.band.frequencies, static_cast<std::int64_t>(wanted.y.count));
    }
    return gridOfRcs(scenario);
}

} // namespace cw::scatter
