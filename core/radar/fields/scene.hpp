#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw {
class SectionBuilder;
}

namespace cw::radar {

inline constexpr std::string_view targetSection = "target";
inline constexpr std::size_t mostTargets = 1000;

struct TargetFields {
    Field range, velocity, acceleration, azimuth, rcs, swerling, snr;
};

/// What ground and rain both have. `strength` is sigma zero, or the rate of rainfall.
struct LayerFields {
    Field present, strength, nearRange, farRange, spread;
};

struct ClutterFields {
    LayerFields ground, rain;
    Field rainVelocity;
};

struct JammerFields {
    Field active, azimuth, range, power, bandwidth, jnr;
};

void declare(TargetFields& f, SectionBuilder s);
void declare(ClutterFields& f, SectionBuilder s);
void declare(JammerFields& f, SectionBuilder s);

} // namespace cw::radar
