#include "core/radar/fields/radar.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::radar {

void declare(RadarFields& f, SectionBuilder s) {
    s.choice(f.mode, "mode", "Mode", {"pulsed", "fmcw"},
             "A pulsed radar listens between its pulses. An FMCW radar sweeps upwards, and samples "
             "the beat of the echoes with the sweep.");
    s.quantity(f.carrier, "carrier", "Carrier", Unit::hertz, 1.3e9, {1e6, 1e12},
               "The middle of the band.");
    s.quantity(f.bandwidth, "bandwidth", "Bandwidth", Unit::hertz, 5e6, {1e3, 1e11},
               "The band of the pulse or sweep, which sets the resolution in range.");
    s.quantity(f.pulseLength, "pulse_length", "Pulse length", Unit::second, 10e-6, {1e-10, 10},
               "A sweep lasts this long. A code is the longest of its family that fits. "
               "A file keeps its own length.");
    declarePulse(f, s, 100, "The modulation of the pulse. A file gives the samples.");
    s.numbers(f.prf, "prf", "Pulse rates", Unit::hertz, 1, {5000}, {0.01, 1e6},
              "The pulse repetition frequency. With a list of up to 16, a frame holds one burst at "
              "each.");
    s.integer(f.pulses, "pulses", "Pulses", 64, {1, 16384}, "The pulses or sweeps in a burst.");
    s.integer(f.frames, "frames", "Frames", 1, {1, 1e7}, "The frames in a run.");
    s.quantity(f.framePeriod, "frame_period", "Frame period", Unit::second, {}, {1e-6, 1e5},
               "From one frame to the next. Auto leaves no gap.");
    s.quantity(f.nearRange, "near_range", "Nearest range", Unit::metre, {}, {0, 1e9},
               "Where the maps begin. Auto is the first range that the pulse does not eclipse.");
    s.quantity(f.farRange, "far_range", "Farthest range", Unit::metre, {}, {1e-3, 1e9},
               "Where the maps end. Auto is the last range that the next pulse does not eclipse, "
               "or for FMCW what the sample rate holds.");
    s.quantity(f.sampleRate, "sample_rate", "Sample rate", Unit::hertz, {}, {1, 2e11},
               "Complex samples a second. Auto is 1.2 times the bandwidth, or for FMCW the beat "
               "frequency of the farthest range.");
    declareNoise(f, s);
    f.waveform.when = f.nearRange.when = {&f.mode, {"pulsed"}};
}

void declare(AntennaFields& f, SectionBuilder s) {
    declareAperture(f, s, 4, 2, "The aperture in azimuth.");
    s.quantity(f.gain, "gain", "Gain", Unit::decibel, {}, {-30, 90},
               "On a beam's axis. Auto follows from the aperture.");
    s.quantity(f.beamwidth, "beamwidth", "Beamwidth", Unit::degree, {}, {1e-3, 170},
               "In azimuth, between the one-way half-power edges. Auto follows from the length.");
    s.integer(f.beams, "beams", "Beams", 1, {1, 64},
              "Simultaneous beams, side by side around azimuth 0.");
    s.quantity(f.spacing, "spacing", "Beam spacing", Unit::degree, {}, {1e-4, 180},
               "Auto makes neighbours cross where an echo has half its power.");
    f.length.when = {&f.beamwidth, {"auto"}};
    f.efficiency.when = {&f.gain, {"auto"}};
}

} // namespace cw::radar
