#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

inline constexpr std::string_view interferenceSection = "interference";
inline constexpr std::size_t mostInterference = 200;

struct TelescopeFields {
    Field preset, bottom, top, channels, sampleTime, duration, coherentDm, sampleType, bandpass,
        drift, driftTime;
};

struct InterferenceFields {
    Field type, strength, frequency, bandwidth, drift, fluctuation, duty, period, time, width;
};

void declare(TelescopeFields& f, SectionBuilder s);
void declare(InterferenceFields& f, SectionBuilder s);

} // namespace cw::burst
