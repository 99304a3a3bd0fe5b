#include "core/signal/signal_fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw {

void declarePulse(PulseFields& f, SectionBuilder& s, double power, const char* waveformHelp) {
    s.choice(f.waveform, "waveform", "Waveform",
             {"up-chirp", "down-chirp", "nonlinear-fm", "barker", "gold", "frank", "p4",
              "zadoff-chu", "file"},
             waveformHelp);
    s.add(f.waveformFile, "waveform_file", "File", FieldType::path, std::string(),
          "Baseband samples as CSV, .npy or SigMF. Their 0 Hz goes to the middle of the "
          "transmitter's band.");
    s.quantity(f.waveformRate, "waveform_rate", "File's rate", Unit::hertz, {}, {1, 1e13},
               "The sample rate of the file. Auto is the rate in its SigMF metadata or its column "
               "of times; any other file needs a value.");
    f.waveformFile.when = f.waveformRate.when = {&f.waveform, {"file"}};
    s.quantity(f.power, "power", "Power", Unit::watt, power, {1e-9, 1e9}, "The peak power.");
}

void declareNoise(NoiseFields& f, SectionBuilder& s) {
    s.quantity(f.noiseFigure, "noise_figure", "Noise figure", Unit::decibel, 3, {0, 100},
               "The noise density is k times the temperature times this.");
    s.quantity(f.temperature, "temperature", "Temperature", Unit::kelvin, 290, {1, 1e6},
               "The reference temperature of the noise.");
    s.quantity(f.losses, "losses", "Losses", Unit::decibel, 3, {0, 100},
               "All losses of signal, out and back.");
}

void declareAperture(ApertureFields& f, SectionBuilder& s, double length, double height,
                     const char* lengthHelp) {
    s.quantity(f.length, "length", "Length", Unit::metre, length, {1e-3, 1e3}, lengthHelp);
    s.quantity(f.height, "height", "Height", Unit::metre, height, {1e-3, 1e3},
               "The aperture in elevation.");
    s.quantity(f.efficiency, "efficiency", "Efficiency", Unit::none, 0.7, {0.01, 1},
               "The effective area over the physical one.");
}

} // namespace cw
