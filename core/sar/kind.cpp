#include "core/sar/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"
#include "core/run/team.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/sar/produce.hpp"
#include "core/sar/refocus/autofocus.hpp"
#include "core/sar/refocus/interferograms.hpp"
#include "core/sar/refocus/sub_apertures.hpp"
#include "core/sar/sweeps.hpp"

#include <utility>

namespace cw::sar {
namespace {

/// What a run does besides forming its image, in passes over the cube.
struct Passes {
    double search = 0;
    double pairs = 0;
    double frames = 0;
    /// Whether the one pass also forms the pairs of an interferogram, as is quicker for a few.
    bool keepsPairs = false;

    Passes() = default;
    /// Throws FieldError.
    Passes(const Scenario& scenario, const Collection& collection,
           std::vector<std::string>& warnings)
        : search(Autofocus::isWanted(scenario, collection, warnings) ? 4 : 0),
          frames(subAperturePasses(scenario)) {
        if (Interferograms(scenario, collection).comesFirst()) {
            keepsPairs = collection.pairs() <= 3;
            pairs = keepsPairs ? 0.05 : 2.0 / static_cast<double>(collection.receivers);
        }
    }

    [[nodiscard]] double total() const { return search + 1 + pairs + frames; }
};

/// Shares out a run's progress.
struct Stages {
    RunContext whole;
    double total = 1;
    double done = 0;

    RunContext next(double work) {
        const double before = std::exchange(done, done + work);
        return partOf(whole, before / total, done / total);
    }
};

Report check(const Scenario& scenario, const PictureReader& readPicture) {
    auto [report, tracing, focusing, sizes] = forecast(scenario, readPicture);
    const Passes passes(scenario, sizes, report.warnings);
    const Cost once = report.cost;
    const double again = focusing && HeldCube::fits(sizes.pulses * sizes.samplesPerPulse(), 0)
                             ? focusing->coreSeconds
                             : once.coreSeconds;
    report.cost = {tracing.coreSeconds + (1 + passes.pairs) * once.coreSeconds +
                       (passes.search + passes.frames) * again,
                   tracing.gpuSeconds + passes.total() * once.gpuSeconds};
    return report;
}

/// The plots of an autofocus come before the cuts of every measurement.
void addMeasurements(const Source& source, const std::optional<Autofocus>& autofocus,
                     const RunContext& context, RunResult& result) {
    const std::shared_ptr<const Raster> image = result.rasters.front();
    const auto analysis = std::make_shared<const PointAnalysis>(
        image, Aperture(source.collection(), source.settings(), source.simulation()),
        source.truth());
    result.report.targets = analysis->measureKnown(context.stop);
    std::vector<Plot> plots;
    if (autofocus) {
        std::ranges::copy(autofocus->figures(*image, context),
                          std::back_inserter(result.report.figures));
        std::ranges::copy(autofocus->warnings(), std::back_inserter(result.report.warnings));
        plots = autofocus->plots();
    }
    if (autofocus && result.report.targets.empty()) {
        const Survey peak = image->survey();
        Measurement brightest = analysis->measureNear(image->info().x.values.at(peak.x),
                                                      image->info().y.values.at(peak.y));
        brightest.title = "Brightest point";
        brightest.plots.clear();
        result.report.targets.push_back(std::move(brightest));
    }
    result.measure = [analysis, plots](double x, double y) {
        Measurement found = analysis->measureNear(x, y);
        found.plots.insert(found.plots.begin(), plots.begin(), plots.end());
        return found;
    };
}

/// The team that may help to form the image. One that may not is sent away.
std::shared_ptr<Team> helpersOf(std::shared_ptr<Team> team, const Passes& passes) {
    if (!team || passes.search + passes.frames == 0) {
        return team;
    }
    team->workAlone(passes.search > 0 ? "each round of autofocus needs the whole image of the last"
                                      : "the frames of sub-apertures are not shared out");
    return nullptr;
}

RunResult run(const Scenario& scenario, const RunContext& given) {
    const Stopwatch stopwatch;
    RunContext context = given;
    context.team = nullptr;
    const Source source(scenario, context, true);
    const Collection& collection = source.collection();
    const Products products =
        chooseProducts(context, source.simulation() != nullptr, source.settings().keepPairs);
    RunResult result{source.report()};
    const Interferograms interferograms(scenario, collection);
    const Passes passes =
        products.image ? Passes(scenario, collection, result.report.warnings) : Passes();
    const std::shared_ptr<Team> helpers = helpersOf(given.team, passes);
    HeldCube cube(source, context, passes.search + passes.frames > 0);
    Stages stages{partOf(context, source.progress(), 1), passes.total()};
    stages.whole.memory = cube.memoryLeft(context.memory);

    FocusSettings settings = source.settings();
    std::optional<Autofocus> autofocus;
    if (passes.search > 0) {
        settings.corrections =
            autofocus.emplace(scenario, source, cube, stages.next(passes.search)).corrections();
    }
    RunContext forming = stages.next(1);
    forming.team = helpers;
    if (autofocus) { // its last image is on show, and sharper than a part of this one
        forming.onFrame = {};
    }
    Job job = cube.job();
    job.imageInfo = source.imageInfo();
    const Images images =
        produce({scenario, forming, collection, settings, source.simulation(), products}, job,
                result.report, passes.keepsPairs);
    if (images.sum) {
        result.rasters = {images.sum};
        if (products.pairs) {
            result.rasters.insert(result.rasters.end(), images.pairs.begin(), images.pairs.end());
        }
        const PairImages pairs(scenario, settings.corrections, images.pairs);
        for (const auto& views :
             {products.pairs ? std::vector<LazyRaster>() : pairViews(pairs, collection),
              interferograms.views(pairs), cubeViews(scenario, collection)}) {
            result.views.insert(result.views.end(), views.begin(), views.end());
        }
        addMeasurements(source, autofocus, context, result);
        if (passes.pairs > 0) {
            interferograms.addTo(result, pairs, stages.next(passes.pairs));
        }
        if (passes.frames > 0) {
            addSubApertures(scenario, source, settings, cube, stages.next(passes.frames), result);
        }
    }
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

std::optional<Scenario> adopt(const std::vector<std::filesystem::path>& files) {
    // One is enough: opening them then names any that does not belong.
    if (std::ranges::none_of(files, isCphdFile) && std::ranges::none_of(files, isCubeFile)) {
        return std::nullopt;
    }
    Scenario scenario(fields().schema);
    scenario.set(fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Description> describe(const std::filesystem::path& file) {
    if (isCphdFile(file)) {
        return describeCphd(file);
    }
    return isCubeFile(file) ? std::optional(describeCube(file)) : std::nullopt;
}

} // namespace

const Kind& kind() {
    static const Kind sar{.schema = &fields().schema,
                          .products = {"cube", "scene", "image", "pairs"},
                          .rasterProducts = {"image", "pairs"},
                          .check = check,
                          .run = run,
                          .adopt = adopt,
                          .describe = describe,
                          .sweeps = &sweepSupport(),
                          .formats = outputFormats(),
                          .sharesWork = true};
    return sar;
}

} // namespace cw::sar
