#pragma once

#include "core/sar/collection.hpp"

namespace cw::sar {

/// A straight track in the local frame that runs through the scene's centre, or low over it. No
/// image can lie there, and the two sides of it look the same.
struct Rail {
    /// On the ground.
    Vec3 middle;
    /// Level, of unit length and across the track. Its larger component is positive.
    Vec3 side;
    double length = 0;
};

/// Nothing for any other collection, and for one that has an image area.
std::optional<Rail> railThroughCentre(const Collection& collection);

} // namespace cw::sar
