#pragma once

#include "core/geometry/geodetic.hpp"
#include "core/geometry/instant.hpp"

namespace cw::lunar {

inline constexpr double moonRadius = lunarSphere.equatorial;
/// In m³/s².
inline constexpr double moonGravity = 4.9028e12;
/// About z, in rad/s.
inline constexpr double moonRotationRate = 2.6617e-6;

/// A vector that stands still among the stars, in the Moon's axes of `seconds` later.
Vec3 inLaterAxes(Vec3 vector, double seconds);

/// Where a point that is fixed on the Earth is in the Moon's axes, `time` seconds after `epoch`. It
/// is smooth, and right to about 0.3° and 0.3 %, which serves a simulation but no real collect.
Vec3 seenFromMoon(Vec3 earthFixed, Instant epoch, double time);

} // namespace cw::lunar
