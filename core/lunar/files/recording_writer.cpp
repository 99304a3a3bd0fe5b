#include "core/io/hdf5_writer.hpp"
#include "core/lunar/files/layout.hpp"
#include "core/lunar/files/recording.hpp"
#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"

namespace cw::lunar {
namespace {

void writeHeader(hdf5::Writer& writer, const Header& header) {
    const hdf5::Object group = writer.file.createGroup(layout::group);
    const auto set = [&](const char* key, double value) { group.setNumbers(key, {&value, 1}); };
    group.setAttribute("version", layout::version);
    for (const layout::Number& number : layout::numbers) {
        set(number.key, header.*number.member / number.factor);
    }
    group.setAttribute("sweep", header.sweep == Sweep::up ? "up" : "down");
    set("v_phase", header.vPhase / degree);
    if (header.calibration) {
        set("calibration", *header.calibration);
    }
    if (header.start) {
        group.setAttribute("start", formatInstant(*header.start));
    }
    const std::size_t rows = header.states.time.size();
    const hdf5::Dataset times =
        writer.store(layout::time, header.states.time, "s", {{"time", rows}});
    for (const layout::Column& column : layout::columns) {
        if (const std::vector<Vec3>& vectors = header.states.*column.member; !vectors.empty()) {
            writer.store(column.name, vectors, column.units, {{"time", rows, &times}, {"xyz", 3}});
        }
    }
}

} // namespace

// Unsigned bytes stay as they are. A float holds the counts of any other converter exactly.
void writeRecording(hdf5::Writer& writer, const Header& header, Samples& samples,
                    const RunContext& context) {
    writeHeader(writer, header);
    Conversion conversion = samples.conversion();
    conversion.middle /= static_cast<float>(std::exchange(conversion.scale, 1));
    const bool inBytes = conversion.format.width == 1 &&
                         conversion.format.number == SampleFormat::Number::unsignedInteger;
    const auto count = static_cast<std::size_t>(header.samples);
    writer.output.reserve(polarisations * count * (inBytes ? 2 : sizeof(Complex)));
    const hdf5::Dataset dataset = writer.file.createDataset(
        layout::samples, inBytes ? hdf5::Element::uint8 : hdf5::Element::float32,
        {polarisations, count, 2});
    dataset.setAttribute("units", "counts");
    dataset.setLabel(0, "polarisation");
    dataset.setLabel(1, "sample");
    dataset.setLabel(2, "iq");

    constexpr std::int64_t step = 1 << 20;
    const auto share = [&](std::int64_t n) {
        return static_cast<double>(n) / static_cast<double>(count);
    };
    std::vector<char> bytes;
    std::vector<Complex> values;
    for (std::int64_t first = 0; first < header.samples; first += step) {
        throwIfStopped(context);
        const SampleRange range{first, std::min(first + step, header.samples)};
        samples.prepare(range, partOf(context, share(range.first), share(range.end)));
        bytes.resize(range.count() * conversion.format.size());
        values.resize(inBytes ? 0 : range.count());
        for (std::size_t p = 0; p < polarisations; ++p) {
            samples.read(p, range, bytes.data());
            convertSamples(conversion, bytes.data(), values);
            dataset.write({{p, static_cast<std::size_t>(first), 0}, {1, range.count(), 2}},
                          inBytes ? std::as_bytes(std::span(bytes))
                                  : std::as_bytes(std::span(values)));
        }
    }
}

} // namespace cw::lunar
