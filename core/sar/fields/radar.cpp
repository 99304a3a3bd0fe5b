#include "core/sar/fields/radar.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::sar {

void declare(RadarFields& f, SectionBuilder s) {
    s.quantity(f.carrier, "carrier", "Carrier", Unit::hertz, 9.6e9, {1e6, 1e12},
               "The middle of the band.");
    s.quantity(f.bandwidth, "bandwidth", "Bandwidth", Unit::hertz, 100e6, {1e3, 1e11},
               "The band that all transmitters occupy together.");
    s.choice(f.bands, "bands", "Bands", {"split", "shared"},
             "Whether each transmitter has its own equal part of the band, or all of it.");
    s.quantity(f.pulseLength, "pulse_length", "Pulse length", Unit::second, 10e-6, {1e-10, 0.1},
               "A sweep lasts this long. A code is the longest of its family that fits. "
               "A file keeps its own length.");
    s.quantity(f.prf, "prf", "Pulse rate", Unit::hertz, 3500, {0.01, 1e6},
               "The pulse repetition frequency.");
    s.integer(f.pulses, "pulses", "Pulses", 2048, {1, 1 << 20}, "The pulses in the aperture.");
    s.quantity(f.sampleRate, "sample_rate", "Sample rate", Unit::hertz, {}, {1e3, 2e11},
               "Complex samples a second. Auto is 1.2 times the bandwidth.");
    s.integer(f.frequencies, "frequencies", "Frequencies", {}, {16, 1 << 20},
              "The samples of each echo. Auto holds the pulse and the whole scene.");
    declareNoise(f, s);
}

void declare(AntennaFields& f, SectionBuilder s) {
    s.choice(f.pointing, "pointing", "Pointing", {"stripmap", "spotlight"},
             "A stripmap beam is fixed to its platform; a spotlight follows the scene's centre.");
    declareAperture(f, s, 4.8, 0.7, "The aperture along the track.");
}

void declareTransmitter(TransmitterFields& f, SectionBuilder s) {
    s.flag(f.transmits, "transmits", "Transmits", true, "Every satellite receives.");
    declarePulse(
        f, s, 3000,
        "Each transmitter gets a different Gold or Zadoff-Chu code. A file gives the samples.");
    f.waveform.when = f.power.when = {&f.transmits, {"true"}};
}

} // namespace cw::sar
