#include "core/sar/produce.hpp"

#include "core/run/team.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/engine/shared_job.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/sicd/sicd_output.hpp"
#include "core/sar/terrain/geotiff_output.hpp"
#include "core/scenario/words.hpp"

namespace cw::sar {
namespace {

struct Writer {
    Format format;
    std::unique_ptr<Output> (*open)(const std::filesystem::path&, const Subject&);
    /// Known without opening a file, which only a team's leader does.
    enum class Samples { never, asProduct, always } samples = Samples::never;
};

const std::array<Writer, 4>& writers() {
    static const std::array<Writer, 4> all{{
        {{{".h5", ".hdf5"}, "HDF5 dataset"}, openDatasetOutput, Writer::Samples::asProduct},
        {{{".cphd"}, "Phase history as CPHD"}, openCphdOutput, Writer::Samples::always},
        {{{".nitf", ".ntf", ".sicd"}, "Image as SICD"}, openSicdOutput},
        {{{".tif", ".tiff"}, "Image as GeoTIFF"}, openGeoTiffOutput},
    }};
    return all;
}

const Writer& writerOf(const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    for (const Writer& writer : writers()) {
        if (std::ranges::count(writer.format.extensions, extension) > 0) {
            return writer;
        }
    }
    return writers().front();
}

/// Throws InputError for an image that overflowed.
void reportImage(const Images& images, Report& report) {
    const Survey peak = images.sum->survey();
    if (!peak.allFinite) {
        throw InputError(
            "the image is too large for complex64; scale the samples down, or the waveform up");
    }
    const auto method = static_cast<std::size_t>(images.method);
    report.figures.push_back({"method", "Method", static_cast<double>(method), "", std::nullopt,
                              fields().image.method.choices.at(method)});
    if (peak.power > 0) {
        const RasterInfo& info = images.sum->info();
        report.figures.insert(report.figures.end(),
                              {{"peak_level", "Peak level", toDecibels(peak.power), "dB"},
                               {"peak_x", "Peak x", info.x.values.at(peak.x), info.x.unit},
                               {"peak_y", "Peak y", info.y.values.at(peak.y), info.y.unit}});
    }
}

} // namespace

std::vector<Format> outputFormats() {
    std::vector<Format> formats;
    std::ranges::transform(writers(), std::back_inserter(formats), &Writer::format);
    return formats;
}

Products chooseProducts(const RunContext& context, bool simulated, bool keepPairs) {
    if (context.products.empty()) {
        return {simulated, simulated, true, keepPairs};
    }
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    if (asked("scene") && !simulated) {
        throw InputError("recorded data have no scene to write; leave it out of the products");
    }
    return {asked("cube"), asked("scene"), asked("image") || asked("pairs"), asked("pairs")};
}

Images produce(const Subject& subject, Job job, Report& report, bool keepsPairs) {
    if (subject.products.image) {
        job.focus = subject.settings;
        job.focus->keepPairs = subject.products.pairs || keepsPairs;
    }
    const RunContext& context = subject.context;
    std::vector<std::unique_ptr<Output>> outputs;
    const auto writeSamples = [&](PulseBlock block, std::span<const Complex> samples) {
        for (const auto& output : outputs) {
            if (output->takesSamples()) {
                output->writeSamples(block, samples);
            }
        }
    };
    for (const std::filesystem::path& path : context.datasets) {
        const Writer& writer = writerOf(path);
        if (writer.samples == Writer::Samples::always ||
            (writer.samples == Writer::Samples::asProduct && subject.products.cube)) {
            job.onSamples = writeSamples;
        }
        if (!context.team || context.team->leads()) {
            outputs.push_back(writer.open(path, subject));
            std::ranges::copy(outputs.back()->warnings(), std::back_inserter(report.warnings));
        }
    }
    Images images;
    if (subject.products.cube || job.onSamples || job.focus) {
        images = processTogether(job, context);
    } else if (context.team) {
        context.team->workAlone("a scene without its cube or image takes no computing");
    }
    if (images.sum) {
        reportImage(images, report);
    }
    for (const auto& output : outputs) {
        output->commit(images);
    }
    return images;
}

} // namespace cw::sar
