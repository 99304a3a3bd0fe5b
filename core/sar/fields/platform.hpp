#pragma once

#include "core/sar/fields/radar.hpp"
#include "core/scenario/field.hpp"

#include <string_view>

namespace cw::sar {

struct PlatformFields {
    Field path, altitude, inclination, eccentricity, perigee, pass, height, speed, heading,
        lookAngle, side, squint;
};

enum class PathType { orbit, straight, circle, imported };

struct OrbitFields {
    Field file, name, frame, time, after, side, pass, squint, leastLook, mostLook;
};

struct FormationFields {
    Field shape, spacing, amplitude, phase;
};

struct SatelliteFields : TransmitterFields {
    Field orbitFile, orbitName, offsetAlong, offsetAcross, offsetUp, errorAlong, errorAcross,
        errorUp, errorPeriod, clockOffset, clockDrift, phaseOffset, phaseNoise;
};

inline constexpr std::string_view satelliteSection = "satellite";

void declare(PlatformFields& f, SectionBuilder s);
void declare(OrbitFields& f, SectionBuilder s);
void declare(FormationFields& f, SectionBuilder s);
void declare(SatelliteFields& f, SectionBuilder s, const Condition& imported);

} // namespace cw::sar
