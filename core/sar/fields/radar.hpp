#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::sar {

struct RadarFields {
    Field carrier, bandwidth, bands, pulseLength, prf, pulses, sampleRate, frequencies, noiseFigure,
        temperature, losses;
};

struct AntennaFields {
    Field pointing, length, height, efficiency;
};

/// What each row of [[satellite]] sends.
struct TransmitterFields {
    Field transmits, waveform, waveformFile, waveformRate, power;
};

void declare(RadarFields& f, SectionBuilder s);
void declare(AntennaFields& f, SectionBuilder s);
void declareTransmitter(TransmitterFields& f, SectionBuilder s);

} // namespace cw::sar
