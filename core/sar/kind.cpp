#include "core/sar/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/sar/analysis/views.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/sar/model/study.hpp"
#include "core/sar/produce.hpp"
#include "core/sar/sweeps.hpp"

namespace cw::sar {
namespace {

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
    const Products products =
        chooseProducts(context, source.simulation() != nullptr, source.settings().keepPairs);
    RunResult result{source.report()};
    Job job = source.job();
    job.imageInfo = source.imageInfo();
    const Images images = produce(
        {scenario, context, source.collection(), source.settings(), source.simulation(), products},
        job, result.report);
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
    static const Kind sar{&fields().schema,
                          {"cube", "scene", "image", "pairs"},
                          {"image", "pairs"},
                          check,
                          run,
                          adopt,
                          describe,
                          &sweepSupport(),
                          outputFormats()};
    return sar;
}

} // namespace cw::sar
