// Voltages as software radios and NumPy save them.

#include "core/burst/fields.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/io/file_type.hpp"
#include "core/io/npy.hpp"
#include "core/io/sigmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::burst {
namespace {

int countOr1(const Scenario& scenario, const Field& field) {
    return scenario.isAuto(field) ? 1 : static_cast<int>(scenario.integer(field));
}

VoltageLayout layoutOf(const Scenario& scenario, int polarizations) {
    const VoltageFields& f = fields().voltage;
    return VoltageLayout::byTime(countOr1(scenario, f.coarseChannels), polarizations,
                                 scenario.word(f.order) == "tpf");
}

void addWhole(const SampleFile& samples, VoltageFile& file) {
    const std::size_t count = samples.count() / file.layout.channels / file.layout.polarizations;
    file.blocks.push_back({samples, 0, static_cast<std::int64_t>(count)});
}

VoltageFile openRaw(const std::filesystem::path& path, const Scenario& scenario) {
    const VoltageFields& f = fields().voltage;
    const std::string& named = scenario.word(f.format);
    const std::string name = named == "auto" ? formatOfExtension(path) : named;
    VoltageFile file{path, "Raw samples", layoutOf(scenario, countOr1(scenario, f.polarizations))};
    if (name.empty()) {
        file.refuse("holds no voltages of a known format; for raw samples give voltage.format, "
                    "such as cu8, cs16 or cf32");
    }
    SampleFile samples(path);
    const SampleFormat format = rawFormatNamed(name);
    const std::size_t sampleBytes = format.size() * file.layout.toNextSample;
    if (samples.bytes() % sampleBytes != 0) {
        file.warnings.push_back(fmt::format(
            "{} does not divide into samples of {} bytes. It is cut off, or voltage.format, "
            "voltage.coarse_channels or voltage.polarizations is wrong.",
            path.filename().string(), sampleBytes));
    }
    samples.setLayout({format, {samples.bytes() / sampleBytes * file.layout.toNextSample}, {{}}});
    addWhole(samples, file);
    return file;
}

VoltageFile openCaptures(const std::filesystem::path& path, const Scenario& scenario) {
    const SigmfRecording recording = openSigmf(path);
    const auto streams = static_cast<int>(recording.samples.shape()[1]);
    const int channels = countOr1(scenario, fields().voltage.coarseChannels);
    VoltageFile file{path, "SigMF", layoutOf(scenario, streams / channels)};
    if (streams != channels && streams != 2 * channels) {
        file.refuse(fmt::format("has {} channel(s), which are not one or two polarizations of {}; "
                                "check voltage.coarse_channels",
                                streams, channels));
    }
    file.rate = recording.sampleRate;
    // Recorders write 0 where they do not know.
    file.frequency = recording.frequency > 0 ? recording.frequency : std::nullopt;
    addWhole(recording.samples, file);
    const std::uint64_t count = recording.samples.shape()[0];
    for (const SigmfCapture& capture : recording.captures) {
        const SigmfCapture& first = recording.captures.front();
        if (capture.frequency && capture.frequency != first.frequency) {
            file.refuse(fmt::format("is retuned at sample {}; cut it there", capture.start));
        }
        if (capture.start > first.start && capture.start < count) {
            const auto left = static_cast<std::int64_t>(count - capture.start);
            file.blocks.back().count -= left;
            file.blocks.push_back(
                {recording.samples,
                 static_cast<std::int64_t>(capture.globalIndex - first.globalIndex + first.start),
                 left, capture.start * streams});
        }
    }
    return file;
}

VoltageFile openArray(const std::filesystem::path& path) {
    const SampleFile samples = openNpy(path);
    std::vector<std::size_t> shape = samples.shape();
    VoltageFile file{path, "NumPy array"};
    if (shape.size() == 2 && shape[1] == 2) {
        shape.insert(shape.begin() + 1, 1);
    }
    shape.resize(std::max<std::size_t>(shape.size(), 3), 1);
    if (!samples.format().isComplex || shape.size() > 3 || shape[2] > 2 || samples.count() == 0 ||
        shape[1] > std::min<std::size_t>(shape[0], 65536)) {
        file.refuse(fmt::format("holds {} as [{}]; save complex voltages as [time], [time, "
                                "polarization] or [time, channel, polarization]",
                                inWords(samples.format()), fmt::join(samples.shape(), ", ")));
    }
    file.layout = VoltageLayout::byTime(static_cast<int>(shape[1]), static_cast<int>(shape[2]));
    if (samples.fortranOrder()) {
        file.layout.toNextSample = 1;
        file.layout.toNextChannel = shape[0];
        file.layout.toNextPolarization = shape[0] * shape[1];
    }
    addWhole(samples, file);
    return file;
}

} // namespace

VoltageFile openSampleArray(const std::filesystem::path& path, const Scenario& scenario) {
    const FileType type = typeOf(path);
    if (type == FileType::sigmf) {
        return openCaptures(path, scenario);
    }
    return type == FileType::npy ? openArray(path) : openRaw(path, scenario);
}

} // namespace cw::burst
