#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

inline constexpr std::string_view burstSection = "burst";
inline constexpr std::string_view pulsarSection = "pulsar";
inline constexpr std::size_t mostBursts = 1000;
inline constexpr std::size_t mostPulsars = 32;

struct PulseFields {
    Field time, dm, width, snr, shape, scattering, scatteringFrequency, scatteringIndex,
        spectralIndex, subbandWidth, subbandCenter, smearing;
};

struct PulsarFields : PulseFields {
    Field period, variation, nulling;
};

void declare(PulseFields& f, SectionBuilder s);
void declare(PulsarFields& f, SectionBuilder s);

} // namespace cw::burst
