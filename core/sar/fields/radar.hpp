#pragma once

#include "core/signal/signal_fields.hpp"

namespace cw::sar {

struct RadarFields : BandFields, NoiseFields { // NOLINT(misc-multiple-inheritance): plain data
    Field bands, prf, pulses, frequencies;
};

struct AntennaFields : ApertureFields {
    Field pointing;
};

/// What each row of [[satellite]] sends.
struct TransmitterFields : PulseFields {
    Field transmits;
};

void declare(RadarFields& f, SectionBuilder s);
void declare(AntennaFields& f, SectionBuilder s);
void declareTransmitter(TransmitterFields& f, SectionBuilder s);

} // namespace cw::sar
