#include "core/lunar/products/files.hpp"
#include "core/lunar/products/layers.hpp"

namespace cw::lunar {
namespace {

maps::Layout layoutOf(const Subject& subject) {
    const TrackGrid& grid = subject.grid;
    const bool ofMaps = subject.products.maps;
    const Axis x = ofMaps ? grid.x.cells() : grid.x.pixels;
    const Axis y = ofMaps ? grid.y.cells() : grid.y.pixels;
    maps::Layout layout{x.count,
                        y.count,
                        {},
                        !ofMaps,
                        maps::Placement::onAxes(grid.projection().definition(), x, y)};
    if (ofMaps) {
        for (const Layer& layer : layers) {
            layout.bands.push_back({layer.key, layer.unit()});
        }
    } else {
        layout.bands = {{polarisationKeys[0], "m"}, {polarisationKeys[1], "m"}};
    }
    layout.metadata = {{"TIFFTAG_SOFTWARE", "Chirpwright " CHIRPWRIGHT_VERSION},
                       {"x_label", "Along track x"},
                       {"y_label", "Across track y"},
                       {"program_version", CHIRPWRIGHT_VERSION},
                       {"backend", subject.context.backend->name()},
                       {"calibrated", subject.collect.calibrated() ? "1" : "0"}};
    return layout;
}

} // namespace

void writeGeoTiff(const std::filesystem::path& path, const Subject& subject,
                  const Checkpoint& strips) {
    const maps::Layout layout = layoutOf(subject);
    const auto writer = maps::createGeoTiff(path, layout);
    strips.replay([&](const Strip& strip) {
        const std::size_t size = strip.pixels.size() / polarisations;
        for (std::size_t band = 0; band < layout.bands.size(); ++band) {
            if (layout.isComplex) {
                writer->write(band, subject.grid.pixelsOf(strip.columns),
                              std::span(strip.pixels).subspan(band * size, size));
            } else {
                writer->write(band, subject.grid.cellsOf(strip.columns),
                              layers.at(band).valuesOf(strip.cells));
            }
        }
    });
    writer->commit();
}

} // namespace cw::lunar
