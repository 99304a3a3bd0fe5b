#pragma once

#include "core/geometry/geodetic.hpp"

#include <vector>

namespace cw {

/// The beam of a uniformly lit rectangle.
struct Beam {
    Vec3 origin;
    /// Unit vectors at right angles: where it points, and along the antenna's length.
    Vec3 boresight;
    Vec3 lengthwise;
    /// The antenna's sides, in wavelengths.
    double length = 0;
    double height = 0;
};

/// The angle between the one-way half-power edges, for a side of this many wavelengths.
double beamwidthOf(double side);
double sideOf(double beamwidth);

/// Points around the one-way half-power contour on the Earth, as an ellipse through its principal
/// widths. Where the beam overshoots, they lie on the horizon.
std::vector<Vec3> footprintOf(const Beam& beam, std::size_t points);

} // namespace cw
