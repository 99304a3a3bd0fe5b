#pragma once

// The settings that every kind with a transmitter and a receiver has.

#include "core/scenario/field.hpp"

namespace cw {

class SectionBuilder;

/// Each kind declares these itself, with its own defaults.
struct BandFields {
    Field carrier, bandwidth, pulseLength, sampleRate;
};

struct PulseFields {
    Field waveform, waveformFile, waveformRate, power;
};

struct NoiseFields {
    Field noiseFigure, temperature, losses;
};

struct ApertureFields {
    Field length, height, efficiency;
};

void declarePulse(PulseFields& f, SectionBuilder& s, double power, const char* waveformHelp);
void declareNoise(NoiseFields& f, SectionBuilder& s);
void declareAperture(ApertureFields& f, SectionBuilder& s, double length, double height,
                     const char* lengthHelp);

} // namespace cw
