#include "core/image/fields.hpp"

#include "core/scenario/section_builder.hpp"
#include "core/signal/coherence.hpp"

namespace cw::image {
namespace {

void declare(Fields& f) {
    f.schema.kind = "image";
    SectionBuilder(f.schema, "input", "Images", {})
        .add(f.files, "files", "Files", FieldType::paths, std::vector<std::string>(),
             "One image to inspect, or two to interfere: SICD, HDF5 or GeoTIFF.");

    SectionBuilder crop(f.schema, "crop", "Crop", {});
    constexpr Span place{-1e9, 1e9};
    constexpr Span size{1, 1e8};
    crop.integer(f.width, "width", "Width", {}, size, "In pixels. Auto keeps them all.");
    crop.integer(f.height, "height", "Height", {}, size, "In pixels. Auto keeps them all.");
    crop.quantity(f.centerX, "center_x", "Centre x", Unit::metre, {}, place,
                  "On the image's x axis. Auto is its middle.");
    crop.quantity(f.centerY, "center_y", "Centre y", Unit::metre, {}, place,
                  "On the image's y axis. Auto is its middle.");

    SectionBuilder(f.schema, "coherence", "Two images", {})
        .integer(f.window, "window", "Coherence window", 7, {3, widestCoherenceWindow},
                 "The side, in pixels, of the square over which two images are compared.");
}

} // namespace

const Fields& fields() {
    // Declared in place, since the schema points at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::image
