#include "core/sar/kind.hpp"

#include "core/sar/engine/pipeline.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/files/dataset_writer.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/sar/model/study.hpp"
#include "core/sar/sweeps.hpp"

#include <chrono>

namespace cw::sar {
namespace {

using Clock = std::chrono::steady_clock;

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

/// Null for a simulation.
std::unique_ptr<CubeReader> openRecording(const Scenario& scenario) {
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    return files.empty() ? nullptr : openCube({files.begin(), files.end()});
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
               const Collection& collection, Job job, Report& report) {
    std::vector<DatasetWriter> writers;
    for (const std::filesystem::path& path : context.datasets) {
        DatasetWriter& writer = writers.emplace_back(
            path, Provenance{toToml(scenario), context.backend->name(), context.backend->device()});
        if (products.cube) {
            writer.beginCube(collection, chosen<SampleDomain>(scenario, fields().cubeDomain));
        }
        if (products.scene) {
            const Simulation& simulation = *std::get<const Simulation*>(job.source);
            writer.writeScene(simulation.scene, simulation.time);
        }
    }
    if (products.cube && !writers.empty()) {
        job.onSamples = [&](PulseBlock block, std::span<const Complex> samples) {
            for (DatasetWriter& writer : writers) {
                writer.writeSamples(block, samples);
            }
        };
    }
    if (job.focus) {
        job.focus->keepPairs = products.pairs;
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
    const Clock::time_point start = Clock::now();
    const std::unique_ptr<CubeReader> recording = openRecording(scenario);
    const Products products = chooseProducts(scenario, context, !recording);
    RunResult result;
    Simulation simulation;
    FocusSettings settings;
    Job job;
    if (recording) {
        settings = focusSettings(scenario, recording->collection(), std::nullopt);
        result.report = reportRecorded(recording->collection(), settings);
        job.source = recording.get();
    } else {
        const Study study(scenario, context.readPicture);
        result.report = study.report();
        simulation = study.simulation();
        settings = study.focus(simulation.collection);
        job.source = &simulation;
    }
    const Collection& collection = recording ? recording->collection() : simulation.collection;
    if (products.image) {
        job.focus = settings;
        job.imageInfo = imageInfo(collection, settings.grid, recording ? "a unit point" : "1 m²");
    }

    const Images images =
        produce(scenario, context, products, collection, std::move(job), result.report);
    if (images.sum) {
        result.rasters = {images.sum};
        result.rasters.insert(result.rasters.end(), images.pairs.begin(), images.pairs.end());
    }
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    result.report.figures.push_back({"seconds", "Time taken", elapsed.count(), "s"});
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
