#pragma once

// How platforms see a point on the Earth, as CPHD's ReferenceGeometry and SICD's SCPCOA define it.
// Angles are in degrees, as those formats store them. Positions and velocities are Earth-fixed.

#include "core/base/vec3.hpp"

namespace cw::sar::nga {

/// Of a line of sight, and of the slant plane that its turning sweeps out.
struct SlantAngles {
    double graze = 0;
    /// Clockwise from north, from 0 up to 360, as is `layover`.
    double azimuth = 0;
    double twist = 0;
    double slope = 0;
    double layover = 0;
};

struct PlatformView {
    bool looksLeft = true;
    double slantRange = 0;
    double groundRange = 0;
    double dopplerCone = 90;
    SlantAngles angles{};
};

PlatformView viewFrom(Vec3 position, Vec3 velocity, Vec3 point);

/// Rates are in degrees a second.
struct BistaticView {
    double bistaticAngle = 0;
    double bistaticAngleRate = 0;
    double azimuthRate = 0;
    /// Of the bisector.
    SlantAngles angles{};
};

BistaticView viewFrom(Vec3 txPosition, Vec3 txVelocity, Vec3 rxPosition, Vec3 rxVelocity,
                      Vec3 point);

} // namespace cw::sar::nga
