#include "core/sar/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/sar/analysis/views.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/files/dataset_writer.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/sar/model/study.hpp"
#include "core/sar/sweeps.hpp"

namespace cw::sar {
namespace {

struct Products {
    bool cube = false;
    bool scene = false;
    bool image = false;
    bool pairs = false;
};

Products chooseProducts(const Scenario& scenario, const RunContext& context, bool simulated) {
    if (context.products.empty()) {
        return {simulated, simulated, true, scenario.flag(fields().image.keepPairs)};
    }
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    if (asked("scene") && !simulated) {
        throw InputError("recorded data have no scene to write; leave it out of the products");
    }
    return {asked("cube"), asked("scene"), asked("image") || asked("pairs"), asked("pairs")};
}

/// Throws InputError for an image that overflowed.
void reportPeak(const Raster& image, Report& report) {
    const Survey peak = image.survey();
    if (!peak.allFinite) {
        throw InputError(
            "the image is too large for complex64; scale the samples down, or the waveform up");
    }
    if (peak.power > 0) {
        const RasterInfo& info = image.info();
        report.figures.insert(report.figures.end(),
                              {{"peak_level", "Peak level", toDecibels(peak.power), "dB"},
                               {"peak_x", "Peak x", info.x.values.at(peak.x), "m"},
                               {"peak_y", "Peak y", info.y.values.at(peak.y), "m"}});
    }
}

/// Passes the cube through the engine and into the datasets.
Images produce(const Scenario& scenario, const RunContext& context, const Products& products,
               const Source& source, Report& report) {
    const Collection& collection = source.collection();
    Job job = source.job();
    if (products.image) {
        job.focus = source.settings();
        job.focus->keepPairs = products.pairs;
        job.imageInfo = source.imageInfo();
    }
    std::vector<DatasetWriter> writers;
    for (const std::filesystem::path& path : context.datasets) {
        DatasetWriter& writer = writers.emplace_back(path, provenanceOf(scenario, context));
        if (products.cube) {
            writer.beginCube(collection, chosen<SampleDomain>(scenario, fields().cubeDomain));
        }
        if (products.scene) {
            writer.writeScene(source.simulation()->scene, source.simulation()->time);
        }
    }
    if (products.cube && !writers.empty()) {
        job.onSamples = [&](PulseBlock block, std::span<const Complex> samples) {
            for (DatasetWriter& writer : writers) {
                writer.writeSamples(block, samples);
            }
        };
    }
    Images images = products.cube || products.image ? process(job, context) : Images{};
    if (images.sum) {
        reportPeak(*images.sum, report);
    }
    for (DatasetWriter& writer : writers) {
        if (job.focus) {
            writer.writeImage(*images.sum, collection.frame, job.focus->grid.surface);
        }
        if (products.pairs) {
            writer.writePairImages(images.pairs, collection.receivers);
        }
        writer.commit();
    }
    return images;
}

Report check(const Scenario& scenario, const PictureReader& readPicture) {
    if (const auto recording = openRecording(scenario)) {
        const Collection& collection = recording->collection();
        return reportRecorded(collection, focusSettings(scenario, collection, std::nullopt));
    }
    return Study(scenario, readPicture).report();
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    const Source source(scenario, context.readPicture);
    const Products products = chooseProducts(scenario, context, source.simulation() != nullptr);
    RunResult result{source.report()};
    const Images images = produce(scenario, context, products, source, result.report);
    if (images.sum) {
        result.rasters = {images.sum};
        result.rasters.insert(result.rasters.end(), images.pairs.begin(), images.pairs.end());
        result.views = cubeViews(scenario, source.collection(), images.pairs.empty());
        const auto analysis = std::make_shared<const PointAnalysis>(
            images.sum, Aperture(source.collection(), source.settings(), source.simulation()),
            source.truth());
        result.report.targets = analysis->measureKnown(context.stop);
        result.measure = [analysis](double x, double y) { return analysis->measureNear(x, y); };
    }
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

std::optional<Scenario> adopt(const std::vector<std::filesystem::path>& files) {
    // One is enough: opening them then names any that does not belong.
    if (std::ranges::none_of(files, isCubeFile)) {
        return std::nullopt;
    }
    Scenario scenario(fields().schema);
    scenario.set(fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Description> describe(const std::filesystem::path& file) {
    return isCubeFile(file) ? std::optional(describeCube(file)) : std::nullopt;
}

} // namespace

const Kind& kind() {
    static const Kind sar{&fields().schema,
                          {"cube", "scene", "image", "pairs"},
                          {"image", "pairs"},
                          check,
                          run,
                          adopt,
                          describe,
                          &sweepSupport()};
    return sar;
}

} // namespace cw::sar
