#include "core/sar/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::sar {
namespace {

void declare(EffectFields& f, SectionBuilder s) {
    s.flag(f.antennaPatterns, "antenna_patterns", "Antenna patterns", true,
           "Off, every direction has the boresight gain.");
    s.flag(f.radarEquation, "radar_equation", "Radar equation", true,
           "Off, echoes do not weaken with range and waveforms have unit mean power.");
    s.flag(f.thermalNoise, "thermal_noise", "Thermal noise", true,
           "White Gaussian noise in each receiver.");
    s.flag(f.motion, "motion", "Motion in flight", true,
           "Off, the receivers stand still until the echo is back.");
    s.flag(f.clockErrors, "clock_errors", "Clock errors", true,
           "Off, each satellite's clock and phase errors are ignored.");
}

void declare(ImageFields& f, SectionBuilder s) {
    const std::initializer_list<const char*> tapers{"none", "taylor", "hamming", "hann",
                                                    "blackman"};
    s.choice(f.method, "method", "Method", {"exact"}, "Backprojection of every pulse and pair.");
    s.quantity(f.spacing, "spacing", "Pixel spacing", Unit::metre, {}, {1e-6, 1e5},
               "Auto samples the finer resolution about one and a half times.");
    s.integer(f.width, "width", "Width", {}, {1, 16384},
              "In pixels. Auto covers the scene, or what recorded data show without ambiguity.");
    s.integer(f.height, "height", "Height", {}, {1, 16384}, "In pixels. Auto is as for the width.");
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

void declare(Fields& f) {
    const Condition simulated{&f.inputFiles, {""}};
    const auto section = [&](std::string_view key, const char* label, const Condition& when) {
        return SectionBuilder(f.schema, key, label, when);
    };
    f.schema.kind = "sar";
    section("", "General", simulated)
        .integer(f.seed, "seed", "Seed", 1, {0, 0x1p53},
                 "Picks the noise and the scene's random phases.");
    declare(f.radar, section("radar", "Radar", simulated));
    declare(f.antenna, section("antenna", "Antenna", simulated));
    declare(f.platform, section("platform", "Platform", simulated));
    const Condition imported{&f.platform.path, {"imported"}};
    declare(f.orbit, section("orbit", "Imported orbit", imported));
    declare(f.formation, section("formation", "Formation", simulated));
    declare(f.satellite, {f.schema, satelliteSection, "Satellite", simulated, 1, 16}, imported);
    declareScene(f.scene, f.point, f.schema, simulated);
    declare(f.effects, section("effects", "Effects", simulated));
    declare(f.image, section("image", "Image", {}));
    section("input", "Recorded data", {})
        .add(f.inputFiles, "files", "Files", FieldType::paths, std::vector<std::string>(),
             "Cubes to focus in place of a simulation, joined along pulses.");
    section("export", "Export", {})
        .choice(f.cubeDomain, "domain", "Cube domain", {"frequency", "time"},
                "Whether a written cube holds each echo's spectrum or its fast-time samples.");
}

} // namespace

const Fields& fields() {
    // Declared in place, since conditions and the schema point at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::sar
