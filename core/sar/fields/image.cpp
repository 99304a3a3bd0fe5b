#include "core/sar/fields/image.hpp"

namespace cw::sar {

void declare(ImageFields& f, SectionBuilder s) {
    const std::initializer_list<const char*> tapers{"none", "taylor", "hamming", "hann",
                                                    "blackman"};
    s.choice(f.method, "method", "Method", {"auto", "exact", "factorized", "omega-k"},
             "Auto takes the fastest backprojection that meets the tolerance. Omega-k needs evenly "
             "spaced antennas on a line or a plane.");
    s.quantity(f.tolerance, "tolerance", "Tolerance", Unit::decibel, -60, {-75, -20},
               "The error allowed against the direct sum, relative to the image's energy.");
    s.quantity(f.spacing, "spacing", "Pixel spacing", Unit::metre, {}, {1e-6, 1e5},
               "Auto samples the finer resolution about one and a half times.");
    s.integer(f.width, "width", "Width", {}, {1, 65536},
              "In pixels. Auto covers the scene, or what recorded data show without ambiguity.");
    s.integer(f.height, "height", "Height", {}, {1, 65536}, "In pixels. Auto is as for the width.");
    s.quantity(f.centerX, "center_x", "Centre x", Unit::metre, {}, {-1e8, 1e8},
               "Auto is the scene's centre.");
    s.quantity(f.centerY, "center_y", "Centre y", Unit::metre, {}, {-1e8, 1e8},
               "Auto is the scene's centre.");
    s.choice(f.rangeWindow, "range_window", "Range window", tapers,
             "Tapers the band. Taylor has sidelobes of -35 dB.");
    s.choice(f.azimuthWindow, "azimuth_window", "Azimuth window", tapers,
             "Tapers the pulses. Taylor has sidelobes of -35 dB.");
    s.flag(f.keepPairs, "keep_pairs", "Keep pairs", false,
           "Also form the image of each transmitter-receiver pair.");
}

} // namespace cw::sar
