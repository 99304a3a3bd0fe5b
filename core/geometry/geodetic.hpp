#pragma once

#include "core/geometry/surface.hpp"

#include <optional>

namespace cw {

/// Radians, and metres above the ellipsoid.
struct Geodetic {
    double latitude = 0;
    double longitude = 0;
    double height = 0;
};

struct Compass {
    Vec3 east;
    Vec3 north;
    Vec3 up;
};

/// All zero in the local frame.
inline Ellipsoid bodyOf(Frame frame) {
    if (frame == Frame::local) {
        return {};
    }
    return frame == Frame::earth ? wgs84 : lunarSphere;
}

Vec3 toCartesian(const Ellipsoid& body, Geodetic place);
Geodetic toGeodetic(const Ellipsoid& body, Vec3 position);
Compass compassAt(Geodetic place);

/// Where a ray from outside first meets the body, if it does.
std::optional<Vec3> intersect(const Ellipsoid& body, Vec3 from, Vec3 direction);

/// The part of `vector` at right angles to the unit vector `axis`.
inline Vec3 perpendicular(Vec3 vector, Vec3 axis) {
    return vector - dot(vector, axis) * axis;
}

/// In radians from 0 to π, and exact for small angles too.
inline double angleBetween(Vec3 a, Vec3 b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

/// Turns `vector` anticlockwise about the unit vector `axis`.
Vec3 rotate(Vec3 vector, Vec3 axis, double angle);

} // namespace cw
