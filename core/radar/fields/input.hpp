#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::radar {

/// What a recording does not say of itself. Each takes the place of what it does say.
struct InputFields {
    Field rate, prf, carrier, waveform, slope, firstRange, samples, pulses, channels, skip,
        framePeriod, azimuths, continuous, conjugate, dataset, axes, format, bigEndian, headerBytes,
        interleave;
};

/// `files` is declared too, as the first of the section.
void declare(InputFields& f, Field& files, SectionBuilder s);

} // namespace cw::radar
