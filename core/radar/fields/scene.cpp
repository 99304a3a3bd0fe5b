#include "core/radar/fields/scene.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::radar {
namespace {

constexpr Span azimuths{-90, 90};
constexpr Span clutterRanges{0.01, 1e6};

void declareGround(LayerFields& f, SectionBuilder& s) {
    s.flag(f.present, "ground", "Ground", false, "Echoes of the ground, around zero velocity.");
    s.quantity(f.strength, "ground_backscatter", "Backscatter", Unit::decibel, -45, {-120, 20},
               "Sigma zero, the cross-section per area, with any loss of the beam towards the "
               "ground.");
    s.quantity(f.nearRange, "ground_near", "Ground from", Unit::metre, 1e3, clutterRanges,
               "Where the beam first meets the ground.");
    s.quantity(f.farRange, "ground_far", "Ground to", Unit::metre, 15e3, clutterRanges,
               "The horizon.");
    s.quantity(f.spread, "ground_spread", "Ground's spread", Unit::metrePerSecond, 0.25, {0, 100},
               "The standard deviation of its velocities. Woods in a wind have about 0.3 m/s.");
}

void declareRain(LayerFields& f, Field& velocity, SectionBuilder& s) {
    s.flag(f.present, "rain", "Rain", false, "Echoes of rain that fills the beams.");
    s.quantity(f.strength, "rain_rate", "Rainfall (mm/h)", Unit::none, 4, {0.01, 500},
               "In millimetres an hour: 1 is light, and 16 is heavy.");
    s.quantity(f.nearRange, "rain_near", "Rain from", Unit::metre, 10e3, clutterRanges,
               "The near edge of the rain.");
    s.quantity(f.farRange, "rain_far", "Rain to", Unit::metre, 20e3, clutterRanges,
               "The far edge of the rain.");
    s.quantity(velocity, "rain_velocity", "Rain's velocity", Unit::metrePerSecond, 15, {-200, 200},
               "The wind along the beam, positive away.");
    s.quantity(f.spread, "rain_spread", "Rain's spread", Unit::metrePerSecond, 3, {0, 100},
               "The standard deviation of its velocities, from shear and turbulence.");
    velocity.when = {&f.present, {"true"}};
}

} // namespace

void declare(TargetFields& f, SectionBuilder s) {
    s.quantity(f.range, "range", "Range", Unit::metre, 15e3, {1e-3, 1e9}, "At time 0.");
    s.quantity(f.velocity, "velocity", "Velocity", Unit::metrePerSecond, 0, {-1e5, 1e5},
               "Along the line of sight at time 0, positive away.");
    s.quantity(f.acceleration, "acceleration", "Acceleration", Unit::metrePerSecondSquared, 0,
               {-1e5, 1e5}, "Along the line of sight, positive away.");
    s.quantity(f.azimuth, "azimuth", "Azimuth", Unit::degree, 0, azimuths,
               "From the middle of the beams.");
    s.quantity(f.rcs, "rcs", "Cross-section", Unit::squareMetre, 1, {0, 1e12},
               "The mean radar cross-section.");
    s.integer(f.swerling, "swerling", "Swerling", 0, {0, 4},
              "0 is steady. 1 and 2 are many equal scatterers, and 3 and 4 have a dominant one. "
              "1 and 3 change with each frame, and 2 and 4 with each burst.");
    s.quantity(f.snr, "snr", "SNR", Unit::decibel, {}, {-100, 120},
               "The mean signal-to-noise ratio of one burst on a beam's axis, after ideal filters. "
               "Auto follows from the radar equation.");
    f.rcs.when = {&f.snr, {"auto"}};
}

void declare(ClutterFields& f, SectionBuilder s) {
    declareGround(f.ground, s);
    declareRain(f.rain, f.rainVelocity, s);
    for (LayerFields* layer : {&f.ground, &f.rain}) {
        layer->strength.when = layer->nearRange.when = layer->farRange.when =
            layer->spread.when = {&layer->present, {"true"}};
    }
}

void declare(JammerFields& f, SectionBuilder s) {
    s.flag(f.active, "active", "Active", false, "Barrage noise from one direction.");
    s.quantity(f.azimuth, "azimuth", "Azimuth", Unit::degree, 5, azimuths,
               "From the middle of the beams.");
    s.quantity(f.range, "range", "Range", Unit::metre, 100e3, {1, 1e9}, "It stands still.");
    s.quantity(f.power, "power", "Radiated power", Unit::watt, 100, {1e-12, 1e9},
               "Its power times its antenna's gain towards the radar.");
    s.quantity(f.bandwidth, "bandwidth", "Bandwidth", Unit::hertz, 100e6, {1e3, 1e11},
               "The band over which it spreads that power. It covers at least the radar's band.");
    s.quantity(f.jnr, "jnr", "JNR", Unit::decibel, {}, {-100, 120},
               "Its power over that of the noise, on a beam's axis. Auto follows from its range, "
               "power and bandwidth.");
    f.azimuth.when = f.jnr.when = {&f.active, {"true"}};
    f.range.when = f.power.when = f.bandwidth.when = {&f.jnr, {"auto"}};
}

} // namespace cw::radar
