#include "core/lunar/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::lunar {
namespace {

void declareImage(Fields& all, SectionBuilder s) {
    auto& f = all.image;
    constexpr Span spacings{0.1, 10e3};
    s.choice(f.method, "method", "Method", {"auto", "exact", "factorized"},
             "Auto takes the faster backprojection that meets the tolerance.");
    s.quantity(f.tolerance, "tolerance", "Tolerance", Unit::decibel, -60, {-75, -20},
               "The error allowed against the direct sum, relative to a strip's energy.");
    s.quantity(f.spacing, "spacing", "Pixel spacing", Unit::metre, {}, spacings,
               "Of square pixels. Auto is 4 m along the track and 20 m across it.");
    s.quantity(f.spacingAlong, "spacing_along", "Spacing along", Unit::metre, {}, spacings,
               "Along the track. Auto follows the pixel spacing.");
    s.quantity(f.spacingAcross, "spacing_across", "Spacing across", Unit::metre, {}, spacings,
               "Across the track. Auto follows the pixel spacing.");
    s.integer(f.width, "width", "Width", {}, {1, 0x1p24},
              "In pixels along the track. Auto covers the whole collect.");
    s.integer(f.height, "height", "Height", {}, {1, 65536},
              "In pixels across the track. Auto covers the antenna's half-power beam.");
    s.quantity(f.centerX, "center_x", "Centre x", Unit::metre, {}, {-2e6, 2e6},
               "Along the track, from the middle of the collect.");
    s.quantity(f.centerY, "center_y", "Centre y", Unit::metre, {}, {-500e3, 500e3},
               "To the left of the track. Auto is the middle of the swath.");
    s.choice(f.rangeWindow, "range_window", "Range window",
             {"none", "taylor", "hamming", "hann", "blackman"},
             "Tapers the band. The antenna's weights already taper the pulses.");
    s.quantity(f.leastGain, "least_gain", "Least gain", Unit::decibel, -20, {-40, -1},
               "Pixels whose gain is further below that on the boresight's track have no data.");
}

void declare(Fields& f) {
    f.schema.kind = "lunar";
    declareCollect(f.collect, f.schema);
    declareImage(f, {f.schema, "image", "Image", {}});
    SectionBuilder(f.schema, "map", "Maps", {})
        .quantity(f.mapSpacing, "spacing", "Cell size", Unit::metre, {}, {0.1, 100e3},
                  "Of the cells that looks are averaged over: a whole number of pixels each way. "
                  "Auto is the nearest to 100 m.");
}

} // namespace

const Fields& fields() {
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::lunar
