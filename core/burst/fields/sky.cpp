#include "core/burst/fields/sky.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {
namespace {

constexpr Span frequencies{1e6, 1e12};

void declarePulse(PulseFields& f, SectionBuilder& s, double dm, double width) {
    s.quantity(f.time, "time", "Time", Unit::second, 1, {-1e7, 1e7},
               "When a pulse's centre, before scattering, passes the highest channel.");
    s.quantity(f.dm, "dm", "DM", Unit::dispersionMeasure, dm, {0, 1e5}, "The dispersion measure.");
    s.quantity(f.width, "width", "Width", Unit::second, width, {1e-9, 1e4},
               "The full width at half height, before scattering and smearing.");
    s.quantity(f.snr, "snr", "S/N", Unit::none, 20, {0, 1e6},
               "What the best boxcar gets on one noise-free pulse, dedispersed at its true DM with "
               "equal weights.");
    s.choice(f.shape, "shape", "Shape", {"gaussian", "boxcar"},
             "The profile before scattering and smearing.");
    s.quantity(f.scattering, "scattering", "Scattering", Unit::second, 0, {0, 1e4},
               "The time in which the tail falls to 1/e.");
    s.quantity(f.scatteringFrequency, "scattering_frequency", "Scattering at", Unit::hertz, {},
               frequencies, "Where the scattering time holds. Auto is the middle of the band.");
    s.quantity(f.scatteringIndex, "scattering_index", "Scattering index", Unit::none, -4, {-6, 0},
               "The scattering time goes as the frequency to this power.");
    s.quantity(f.spectralIndex, "spectral_index", "Spectral index", Unit::none, 0, {-20, 20},
               "The fluence over each channel's noise goes as the frequency to this power.");
    s.quantity(f.subbandWidth, "subband_width", "Sub-band width", Unit::hertz, 0, {0, 1e12},
               "The full width at half height of a Gaussian spectrum. 0 fills the band.");
    s.quantity(f.subbandCenter, "subband_center", "Sub-band centre", Unit::hertz, {}, frequencies,
               "The peak of that spectrum. Auto is the middle of the band.");
    s.flag(f.smearing, "smearing", "Smearing", true,
           "Whether the pulse sweeps through each channel, as a real one does.");
}

} // namespace

void declare(PulseFields& f, SectionBuilder s) {
    declarePulse(f, s, 300, 2e-3);
}

void declare(PulsarFields& f, SectionBuilder s) {
    s.quantity(f.period, "period", "Period", Unit::second, 0.7, {1e-4, 1e5},
               "From one pulse to the next.");
    declarePulse(f, s, 30, 10e-3);
    s.quantity(f.variation, "variation", "Variation", Unit::none, 0.3, {0, 10},
               "The standard deviation of the pulses' log-normal strengths, over their mean.");
    s.quantity(f.nulling, "nulling", "Nulling", Unit::none, 0, {0, 1},
               "The share of pulses that are missing.");
}

} // namespace cw::burst
