#pragma once

#include "core/signal/signal_fields.hpp"

namespace cw::radar {

// NOLINTNEXTLINE(misc-multiple-inheritance): plain data
struct RadarFields : BandFields, PulseFields, NoiseFields {
    Field mode, prf, pulses, frames, framePeriod, nearRange, farRange;
};

struct AntennaFields : ApertureFields {
    Field gain, beamwidth, beams, spacing;
};

void declare(RadarFields& f, SectionBuilder s);
void declare(AntennaFields& f, SectionBuilder s);

} // namespace cw::radar
