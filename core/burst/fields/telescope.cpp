#include "core/burst/fields/telescope.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {
namespace {

constexpr Span frequencies{1e6, 1e12};

} // namespace

void declare(TelescopeFields& f, SectionBuilder s) {
    s.choice(f.preset, "preset", "Preset", {"l-band", "nenufar", "chime"},
             "L band has 1024 channels at 1200-1600 MHz and samples of 256 us. NenuFAR has 768 at "
             "40-85 MHz and 5.24288 ms. CHIME has 16384 at 400-800 MHz and 0.98304 ms.");
    s.quantity(f.bottom, "bottom", "Bottom of band", Unit::hertz, {}, frequencies,
               "The lower edge of the lowest channel. Auto is the preset's.");
    s.quantity(f.top, "top", "Top of band", Unit::hertz, {}, frequencies,
               "The upper edge of the highest channel. Auto is the preset's.");
    s.integer(f.channels, "channels", "Channels", {}, {1, 65536}, "Auto is the preset's.");
    s.quantity(f.sampleTime, "sample_time", "Sample time", Unit::second, {}, {1e-7, 100},
               "From one spectrum to the next. Auto is the preset's.");
    s.quantity(f.duration, "duration", "Duration", Unit::second, {}, {1e-6, 1e7},
               "Auto holds every burst's sweep, 20 whole pulses of each pulsar and at least 16384 "
               "samples.");
    s.quantity(f.coherentDm, "coherent_dm", "Coherent DM", Unit::dispersionMeasure, 0, {0, 1e5},
               "The DM whose sweep the telescope removes within each channel.");
    s.choice(f.sampleType, "sample_type", "Sample type", {"auto", "uint8", "float32"},
             "Auto is 8 bits, unless a pulse would saturate them.");
    s.flag(f.bandpass, "bandpass", "Bandpass", true,
           "Whether the gain slopes, ripples and falls off at the edges, as the preset's does.");
    s.quantity(f.drift, "drift", "Gain drift", Unit::none, 0.005, {0, 0.5},
               "The share by which the gain of all channels wanders up and down.");
    s.quantity(f.driftTime, "drift_time", "Drift time", Unit::second, 60, {1e-3, 1e7},
               "The time between the gain's turns.");
}

void declare(InterferenceFields& f, SectionBuilder s) {
    s.choice(f.type, "type", "Type", {"line", "impulse", "random", "periodic"},
             "A narrow line, one impulse at DM 0, or a random or periodic train of impulses.");
    s.quantity(f.strength, "strength", "Strength", Unit::none, 5, {0, 1e6},
               "What it adds to a sample that it fills, in standard deviations of the noise.");
    s.quantity(f.frequency, "frequency", "Frequency", Unit::hertz, {}, frequencies,
               "The middle of its band at time 0. Auto is the middle of the telescope's.");
    s.quantity(f.bandwidth, "bandwidth", "Bandwidth", Unit::hertz, {}, {1, 1e12},
               "Auto is a pure tone for a line, and the whole band for impulses.");
    s.quantity(f.drift, "drift", "Drift", Unit::hertzPerSecond, 0, {-1e12, 1e12},
               "The change of the line's frequency.");
    s.quantity(f.fluctuation, "fluctuation", "Fluctuation", Unit::none, 0.3, {0, 10},
               "The standard deviation of the line's power from sample to sample, over its mean.");
    s.quantity(f.duty, "duty", "Duty", Unit::none, 1, {0, 1},
               "The chance that the line is on, drawn anew after each period.");
    s.quantity(f.period, "period", "Period", Unit::second, 1, {1e-6, 1e7},
               "From one impulse to the next, on average. For a line, the length of its spells.");
    s.quantity(f.time, "time", "Time", Unit::second, 0.5, {0, 1e7},
               "The centre of the impulse, or of one of the periodic ones.");
    s.quantity(f.width, "width", "Width", Unit::second, 1e-3, {1e-9, 1e4},
               "How long each impulse lasts.");
    f.drift.when = f.fluctuation.when = f.duty.when = {&f.type, {"line"}};
    f.period.when = {&f.type, {"line", "random", "periodic"}};
    f.time.when = {&f.type, {"impulse", "periodic"}};
    f.width.when = {&f.type, {"impulse", "random", "periodic"}};
}

} // namespace cw::burst
