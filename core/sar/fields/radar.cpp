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
    s.quantity(f.noiseFigure, "noise_figure", "Noise figure", Unit::decibel, 3, {0, 100},
               "The noise density is k times the temperature times this.");
    s.quantity(f.temperature, "temperature", "Temperature", Unit::kelvin, 290, {1, 1e6},
               "The reference temperature of the noise.");
    s.quantity(f.losses, "losses", "Losses", Unit::decibel, 3, {0, 100},
               "All losses of signal, out and back.");
}

void declare(AntennaFields& f, SectionBuilder s) {
    s.choice(f.pointing, "pointing", "Pointing", {"stripmap", "spotlight"},
             "A stripmap beam is fixed to its platform; a spotlight follows the scene's centre.");
    s.quantity(f.length, "length", "Length", Unit::metre, 4.8, {1e-3, 1e3},
               "The aperture along the track.");
    s.quantity(f.height, "height", "Height", Unit::metre, 0.7, {1e-3, 1e3},
               "The aperture in elevation.");
    s.quantity(f.efficiency, "efficiency", "Efficiency", Unit::none, 0.7, {0.01, 1},
               "The effective area over the physical one.");
}

void declareTransmitter(TransmitterFields& f, SectionBuilder s) {
    s.flag(f.transmits, "transmits", "Transmits", true, "Every satellite receives.");
    s.choice(
        f.waveform, "waveform", "Waveform",
        {"up-chirp", "down-chirp", "nonlinear-fm", "barker", "gold", "frank", "p4", "zadoff-chu",
         "file"},
        "Each transmitter gets a different Gold or Zadoff-Chu code. A file gives the samples.");
    s.add(f.waveformFile, "waveform_file", "File", FieldType::path, std::string(),
          "Baseband samples as CSV, .npy or SigMF. Their 0 Hz goes to the middle of the "
          "transmitter's band.");
    s.quantity(f.waveformRate, "waveform_rate", "File's rate", Unit::hertz, {}, {1, 1e13},
               "The sample rate of the file. Auto is the rate in its SigMF metadata or its column "
               "of times; any other file needs a value.");
    f.waveformFile.when = f.waveformRate.when = {&f.waveform, {"file"}};
    s.quantity(f.power, "power", "Power", Unit::watt, 3000, {1e-9, 1e9}, "The peak power.");
    f.waveform.when = f.power.when = {&f.transmits, {"true"}};
}

} // namespace cw::sar
