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

/// The simulated converters' counts stay as they are. A float holds those of any other exactly.
hdf5::Element elementFor(const SampleFormat& format) {
    using enum SampleFormat::Number;
    if (format.number == unsignedInteger && format.width == 1) {
        return hdf5::Element::uint8;
    }
    return format.number == signedInteger && format.width == 2 &&
                   format.order == std::endian::native
               ? hdf5::Element::int16
               : hdf5::Element::float32;
}

} // namespace

void writeRecording(hdf5::Writer& writer, const Header& header, Samples& samples,
                    const RunContext& context) {
    writeHeader(writer, header);
    Conversion conversion = samples.conversion();
    conversion.middle /= static_cast<float>(std::exchange(conversion.scale, 1));
    const hdf5::Element element = elementFor(conversion.format);
    const bool asStored = element != hdf5::Element::float32;
    const auto count = static_cast<std::size_t>(header.samples);
    writer.output.reserve(polarisations * count *
                          (asStored ? conversion.format.size() : sizeof(Complex)));
    const hdf5::Dataset dataset =
        writer.file.createDataset(layout::samples, element, {polarisations, count, 2});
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
        values.resize(asStored ? 0 : range.count());
        for (std::size_t p = 0; p < polarisations; ++p) {
            samples.read(p, range, bytes.data());
            convertSamples(conversion, bytes.data(), values);
            dataset.write({{p, static_cast<std::size_t>(first), 0}, {1, range.count(), 2}},
                          asStored ? std::as_bytes(std::span(bytes))
                                   : std::as_bytes(std::span(values)));
        }
    }
}

} // namespace cw::lunar
