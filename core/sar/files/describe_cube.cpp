#include "core/sar/files/cube_files.hpp"
#include "core/sar/files/recording.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

void describeCollection(const Collection& cube, SampleDomain domain, Description& lines) {
    const Axis& band = cube.frequency;
    const std::size_t bytes = cube.pulses * cube.samplesPerPulse() * sizeof(Complex);
    const Vec3 center = cube.sceneCenter;
    lines.insert(
        lines.end(),
        {{"Frame", nameOf(cube.frame)},
         {"Receivers", std::to_string(cube.receivers)},
         {"Transmitters", std::to_string(cube.transmitters)},
         {"Pulses", std::to_string(cube.pulses)},
         {"Frequencies", std::to_string(band.count)},
         {"Band", fmt::format("{} to {} in steps of {}", formatFigure(band.start, "Hz"),
                              formatFigure(band.last(), "Hz"), formatFigure(band.step, "Hz"))},
         {"Samples", fmt::format("{} in {}", formatFigure(static_cast<double>(bytes), "B"),
                                 domain == SampleDomain::time ? "fast time" : "frequency")},
         {"Scene centre", fmt::format("{:.3f}, {:.3f}, {:.3f} m", center.x, center.y, center.z)}});
}

/// A dataset's sizes with the last axis first, as in "width x height"; nothing if it is absent.
std::optional<std::string> sizeOf(const hdf5::File& file, const std::string& name,
                                  std::size_t axes) {
    if (!file.has(name)) {
        return std::nullopt;
    }
    hdf5::Shape shape = file.dataset(name).shape();
    shape.resize(std::min(shape.size(), axes));
    return fmt::format("{}", fmt::join(shape.rbegin(), shape.rend(), " x "));
}

void describeProducts(const hdf5::File& file, Description& lines) {
    if (const auto patches = sizeOf(file, "/scene/position", 1)) {
        lines.emplace_back("Scene", *patches + " patches");
    }
    if (const auto pixels = sizeOf(file, "/image/samples", 2)) {
        lines.emplace_back("Image", *pixels + " pixels");
    }
    if (const auto pairs = sizeOf(file, "/image/pairs", 2)) {
        lines.emplace_back("Pair images", *pairs + " (transmitters x receivers)");
    }
}

} // namespace

Description describeCube(const std::filesystem::path& path) {
    requireReadableFile(path);
    if (isMatFile(path)) {
        Description lines{{"Format", "Gotcha phase history (MAT)"}};
        describeCollection(openGotcha(path).collection, SampleDomain::frequency, lines);
        return lines;
    }

    const hdf5::File file = openDatasetFile(path);
    Description lines{{"Format", "SAR dataset (HDF5)"}};
    const std::optional<SampleDomain> domain = sampleDomainOf(file);
    // A file with none of our products is opened as a cube, which says what it lacks.
    if (domain || !(file.has("/image/samples") || file.has("/scene/position"))) {
        describeCollection(openHdf5Cube(path).collection, domain.value_or(SampleDomain::frequency),
                           lines);
    }
    describeProducts(file, lines);
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
    return lines;
}

} // namespace cw::sar
